// How far an answer got, and the line that tells a grader so.
#ifndef STAGE_H
#define STAGE_H

#include "harness/status.h"

#include <stdbool.h>
#include <stdio.h>

enum stage {
    VOID,   // the GPU's threads did not share the work
    WRONG,  // a wrong answer
    FAULTY, // right answers, but the simulator found a fault
    SLOW,   // right and clean, but not shown to be within the budgets
    PASS
};

#define TOKEN_PREFIX "GRADE_TOKEN="

// GRADE_TOKEN as the program found it, or "". It has left the environment before any constructor.
const char *grade_token(void);

// Whether `line` is a verdict with that token; if it is, sets *stage.
bool read_verdict(const char *line, const char *token, enum stage *stage);

// From now on, an exit(0) in the learner's code is no success, and the verdict goes to `to`.
void forbid_early_exit(FILE *to);

// Prints "verdict TOKEN STAGE" if there is a token, and ends the program before any destructor.
_Noreturn void conclude(enum stage stage, enum status status);

#endif
