# make clean, and the list of built files that it works from.

# Every recipe for a file in BUILD is run through `made`, which adds the file to the list.
$(BUILD)/%: private .SHELLFLAGS = common/make/made recipe $(BUILD) $@ -c

# `make sim` leaves its last program there, for gdb.
LAST_SIMULATED = $(if $(wildcard $(BUILD)/sim/libsim.a),$(BUILD)/sim/program)

.PHONY: clean
clean: ## remove what was built; exercise work, timings and grades stay
	@common/make/programs remove $(LAST_SIMULATED) \
	    $(foreach name,$(WHOLE_PROGRAMS) $(PROGRAMS) $(ANSWERS),$(name) $(name)-sim)
	@for part in /guide /pictures /slides ''; do common/make/made remove '$(BUILD)'$$part || exit; done
	@rmdir '$(HOST)' '$(ON_SIM)' '$(ON_GPU)' '$(BUILD)' 2>/dev/null || true
	@test ! -d '$(BUILD)' || echo '$(BUILD) stays: make has no record of building what is left in it.'
