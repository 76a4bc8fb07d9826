// The parts of an exercise's checker.
#pragma once

#include "exercise.h"
#include "harness/lesson.h"

// stage.c. How far an answer got.
enum stage {
    VOID,   // the GPU's threads did not share the work
    WRONG,  // a wrong answer
    FAULTY, // right answers, but the simulator found a fault
    SLOW,   // right and clean, but not shown to be within the budgets
    PASS
};

// GRADE_TOKEN as the program found it, or "". It has left the environment before any constructor.
const char *grade_token(void);

// Whether `line` is a verdict with that token, and if so which.
bool read_verdict(const char *line, const char *token, enum stage *stage);

// From now on, an exit(0) in the learner's code is no success, and the verdict goes to `to`.
void forbid_early_exit(FILE *to);

// Prints "verdict TOKEN STAGE" if there is a token, and ends the program before any destructor.
_Noreturn void conclude(enum stage stage, enum status status);

// sim/budgets.c. These take the counts of a call at exercise.counted, and print why if they return
// false.
bool shares_the_work(FILE *to, const struct sim_counts *counts);
bool keeps_budgets(FILE *to, const struct sim_counts *counts);
void print_budgets(FILE *to, const struct sim_counts *counts);

// sim/call.c. One call of the answer, and what the simulator counted in it.
struct verdict call_answer(const struct step *step, const struct input *input,
                           struct conditions how, struct sim_counts *counts);
void print_remarks(FILE *to); // what the calls did that costs no marks, though the steps avoid it
