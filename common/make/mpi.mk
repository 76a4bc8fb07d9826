# Step 26's dot product over MPI: examples/mpi_dot.cu. Nothing else needs MPI.
# Of the library it needs only step 26, so the rest is not built.

MPICXX := mpicxx
MPIRUN := mpirun
RANKS  := 4
N      := 100000

# Open MPI would refuse to run as root, as in a container, or to start more ranks than there are
# cores. Versions 4 and 5 have different names for the second setting.
MPI_SETTINGS := OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe

$(HOST)/mpi-compiler: FORCE
	@for tool in $(MPICXX) $(firstword $(MPIRUN)); do command -v "$$tool" >/dev/null || { \
	    echo "No $$tool found: sudo apt install openmpi-bin libopenmpi-dev, or load your cluster's MPI" >&2; \
	    exit 2; }; done
	$(call remember,$(shell command -v $(MPICXX)))

$(ON_GPU)/mpi_dot.o: examples/mpi_dot.cu $(HOST)/mpi-compiler $(ON_GPU)/flags
	@$(GPU_COMPILE) -Isteps/shared -ccbin $(MPICXX) $(DEPEND) -c $< -o $@
$(ON_GPU)/mpi_dot: $(ON_GPU)/mpi_dot.o $(ON_GPU)/library/step26.o
	@$(GPU_LINK) -ccbin $(MPICXX)

$(ON_SIM)/mpi_dot.o: examples/mpi_dot.cu $(HOST)/mpi-compiler $(SIM_TOOLS)
	@BUILD='$(BUILD)' CXX='$(MPICXX)' common/sim/compile $< $@ -Icommon -Isteps/shared
$(ON_SIM)/mpi_dot: $(ON_SIM)/mpi_dot.o $(ON_SIM)/library/step26.o $(SIM_LIB)
	@$(MPICXX) $+ $(SIM_LDFLAGS) -o $@

.PHONY: mpi mpi-sim
mpi: $(if $(ARCH),$(ON_GPU),$(ON_SIM))/mpi_dot ## run step 26 over MPI: make mpi RANKS=3 N=2500
mpi-sim: $(ON_SIM)/mpi_dot
mpi mpi-sim:
	@case '$(RANKS)' in '' | 0* | *[!0-9]*) echo 'RANKS is a whole number, from 1 on' >&2; exit 2 ;; esac
	@$(MPI_SETTINGS) $(MPIRUN) -n $(RANKS) $< '$(N)'
