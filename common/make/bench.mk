# Timing every step beside its peers, and drawing the plots.

# The folder under plots/data/ that `make bench` writes, and the problems that it times.
DATA     := mine
PROBLEMS :=

# cuBLAS and CUB join in where nvcc finds them. PEERS= leaves them out.
has_header = $(shell $(NVCC) -M -x cu -include $(1) /dev/null >/dev/null 2>&1 && echo $(2))
ifneq ($(filter bench %/bench,$(MAKECMDGOALS)),)
PEERS := $(call has_header,cublas_v2.h,cublas) $(call has_header,cub/version.cuh,cub)
endif

BENCH_LISTS = \
    -DSTEPS="$(foreach cu,$(STEP_SOURCES),X($(call record,$(cu)), \"$(call program,$(cu))\"))" \
    -DPEERS="$(foreach peer,$(PEERS),X($(peer)_steps, \"$(peer)\"))"
CUDA_HOME_DIR = $(dir $(realpath $(shell command -v $(NVCC))))..
CUBLAS_FLAGS = -lcublas -Xlinker -rpath=$(CUDA_HOME_DIR)/lib64:$(CUDA_HOME_DIR)/lib

$(HOST)/bench-lists: FORCE
	$(call remember,$(PROGRAMS) $(PEERS))

$(HOST)/common/bench/roster.o: common/bench/roster.c $(HOST)/flags $(HOST)/bench-lists
	@mkdir -p $(@D)
	@$(HOST_COMPILE) $(DEPEND) $(BENCH_LISTS) -c $< -o $@

$(ON_GPU)/bench: $(patsubst %.c,$(HOST)/%.o,$(wildcard common/bench/*.c)) \
    $(patsubst %.cu,$(ON_GPU)/%.o,$(wildcard common/bench/*.cu) $(PEERS:%=common/peers/%.cu)) \
    $(PROGRAMS:%=$(ON_GPU)/%.o) $(GPU_HARNESS)
	@$(GPU_LINK) $(if $(filter cublas,$(PEERS)),$(CUBLAS_FLAGS))

COMMIT = $(shell git describe --always --dirty 2>/dev/null)

# DATA is the user's own text: it reaches the shell as typed, through the environment.
unexport DATA
bench plots: export DATA_SET := $(value DATA)

.PHONY: bench plots
bench: $(ON_GPU)/bench ## time every step and library on this GPU, into plots/data/mine/
	@plots/record "$$DATA_SET" $< '$(COMMIT)' $(PROBLEMS)

plots: ## draw each set of timings in plots/data/, with gnuplot
	@plots/draw $(if $(filter command line,$(origin DATA)),$(if $(value DATA),"$$DATA_SET"))
