# The program that reads recorded timings, for the plots and for the guide's tables.

$(HOST)/timings: $(patsubst %.c,$(HOST)/%.o,$(wildcard common/timings/*.c common/words/*.c))
	@$(CC) $^ -lm -o $@

plots: $(HOST)/timings
plots: export TIMINGS := $(HOST)/timings
