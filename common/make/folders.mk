# A step or an exercise is known by the number that its folder's name starts with.

number_in = $(firstword $(subst -, ,$(notdir $(1))))

CLASH := $(shell common/make/folders clash)
ifneq ($(CLASH),)
$(error $(CLASH) have the same number. Rename yours to a free number from 50 to 99)
endif

# An older build may remember a source that has since moved. What was made from it is made again.
steps/%.cu: ;
exercises/%.cu: ;
solutions/%.cu: ;
tests/%.cu: ;
