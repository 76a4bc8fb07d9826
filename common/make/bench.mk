# Timing every step beside its peers, and drawing the plots.

# The folder under plots/data/ that `make bench` writes, the problems that it times, and the seed of
# its random shapes if not the usual one.
DATA       := mine
PROBLEMS   :=
SHAPE_SEED :=

# A copy of CCCL to take CUB from, in place of the toolkit's: a clone, or a folder of its headers.
CCCL :=
CCCL_FOLDERS = $(if $(wildcard $(CCCL)/libcudacxx),cub thrust libcudacxx/include,\
    $(patsubst $(CCCL)/%/cub/version.cuh,%,$(firstword $(wildcard \
        $(foreach below,. include include/cccl,$(CCCL)/$(below)/cub/version.cuh)))))
CCCL_FLAGS = $(if $(CCCL),$(or $(strip $(CCCL_FOLDERS:%=-I$(CCCL)/%)),\
    $(error CCCL=$(CCCL) has no cub/version.cuh; name a copy of CCCL, on a path with no spaces)))

# cuBLAS and CUB are timed where nvcc finds them. PEERS= leaves them out.
has_header = $(shell $(NVCC) $(CCCL_FLAGS) -M -x cu -include $(1) /dev/null >/dev/null 2>&1 && echo $(2))
ifneq ($(filter bench %/bench,$(MAKECMDGOALS)),)
PEERS := $(call has_header,cublas_v2.h,cublas) $(call has_header,cub/version.cuh,cub)
endif
PEER_SOURCES := $(foreach peer,$(PEERS),$(wildcard common/peers/$(peer).cu common/peers/$(peer)_*.cu))

# For common/bench/roster.c: X(record, "program", "label", "kernel beside it", "rival") and X(peers).
bench_step = X($(call record,$(1)), \"$(call program,$(1))\", \"$(call label,$(1))\", \
    \"step$(call number,$(1))\", \"$(foreach cu,$(call rival,$(1)),$(call program,$(cu)))\")
BENCH_LISTS = -DSTEPS="$(foreach cu,$(STEP_SOURCES),$(call bench_step,$(cu)))" \
    -DPEERS="$(patsubst common/peers/%.cu,X(%_peers),$(PEER_SOURCES))"
CUDA_HOME_DIR = $(dir $(realpath $(shell command -v $(NVCC))))..
CUBLAS_FLAGS = -lcublas -Xlinker -rpath=$(CUDA_HOME_DIR)/lib64:$(CUDA_HOME_DIR)/lib

$(HOST)/bench-lists: FORCE
	$(call remember,$(PROGRAMS) $(LADDERS) $(PEER_SOURCES))

$(HOST)/common/bench/roster.o: common/bench/roster.c $(HOST)/flags $(HOST)/bench-lists \
    common/make/steps.mk
	@mkdir -p $(@D)
	@$(HOST_COMPILE) $(DEPEND) $(BENCH_LISTS) -c $< -o $@

$(ON_GPU)/cccl: FORCE
	$(call remember,$(CCCL_FLAGS))

$(PEER_SOURCES:%.cu=$(ON_GPU)/%.o): $(ON_GPU)/%.o: %.cu $(ON_GPU)/flags $(ON_GPU)/cccl
	@mkdir -p $(@D)
	@$(GPU_COMPILE) $(CCCL_FLAGS) $(DEPEND) -c $< -o $@

$(ON_GPU)/bench: $(patsubst %.c,$(HOST)/%.o,$(wildcard common/bench/*.c)) \
    $(patsubst %.cu,$(ON_GPU)/%.o,$(wildcard common/bench/*.cu) $(PEER_SOURCES)) \
    $(PROGRAMS:%=$(ON_GPU)/%.o) $(GPU_HARNESS)
	@$(GPU_LINK) $(if $(filter cublas,$(PEERS)),$(CUBLAS_FLAGS))

COMMIT = $(shell git describe --always --dirty 2>/dev/null)

# DATA is the user's own text: it reaches the shell as typed, through the environment.
unexport DATA
bench plots: export DATA_SET := $(value DATA)

.PHONY: bench plots
bench: $(ON_GPU)/bench ## time every step and library on this GPU, into plots/data/mine/
	@plots/record "$$DATA_SET" $< '$(COMMIT)' $(SHAPE_SEED:%=--seed=%) $(PROBLEMS)

# The program that reads recorded timings, for the plots and for the guide's tables.
$(HOST)/timings: $(patsubst %.c,$(HOST)/%.o,$(wildcard common/timings/*.c common/csv/*.c common/words/*.c))
	@$(CC) $^ -lm -o $@

plots: export TIMINGS := $(HOST)/timings
plots: $(HOST)/timings ## draw each set of timings in plots/data/, with gnuplot
	@plots/draw $(if $(filter command line,$(origin DATA)),$(if $(value DATA),"$$DATA_SET"))
