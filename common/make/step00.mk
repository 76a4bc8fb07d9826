# Step 00's files are whole programs. Each has its own main, and is built without the harness.

# $(call whole_program_rules,NAME,SOURCE,KERNEL_BESIDE_IT)
define whole_program_rules
$(ON_GPU)/$(1).o: $(2) $(ON_GPU)/flags
	@$$(GPU_COMPILE) -c $$< -o $$@
$(ON_SIM)/$(1).o: $(2) $(SIM_TOOLS)
	@$$(call sim_compile)
$(ON_GPU)/$(1): $(ON_GPU)/$(1).o
	@$$(GPU_LINK)
$(ON_SIM)/$(1): $(ON_SIM)/$(1).o $(SIM_LIB)
	@$$(SIM_LINK)
$(1:step%=diff%): FORCE
	@$$(call show_diff,$(filter-out $(2),$(3)),$(2))
endef

$(foreach cu,$(WHOLE_SOURCES),\
    $(eval $(call whole_program_rules,$(call program,$(cu)),$(cu),$(dir $(cu))kernel.cu)))

all: $(filter step00,$(WHOLE_PROGRAMS))
