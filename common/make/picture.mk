# Pictures of what one block does, from the simulator's trace.

.PHONY: picture

PICTURE := $(HOST)/picture

$(PICTURE): $(patsubst %.c,$(HOST)/%.o,$(wildcard common/picture/*.c common/words/*.c))
	@$(CC) $^ -lm -o $@

# As for `make sim`, the user's own text reaches the shell through the environment.
unexport TRACE
picture: export PICTURE_FILE := $(value FILE)
picture: export PICTURE_TRACE := $(value TRACE)
picture: export SIM_ARGS := $(value ARGS)
picture: export SIM_OPTIONS := $(value SIMFLAGS)
picture: $(PICTURE) $(SIM_LIB) $(SIM_TOOLS) ## draw what a block of your own program does: make picture FILE=my.cu
	@BUILD='$(BUILD)' CC='$(CC)' CXX='$(CXX)' common/picture/draw $(CPPFLAGS) -idirafter steps/shared
