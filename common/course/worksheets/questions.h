// The questions of a worksheet. Their sizes are random, and the simulator works out the answers.
#ifndef QUESTIONS_H
#define QUESTIONS_H

#include "harness/random.h"

enum { QUESTIONS = 4 };

struct question {
    char html[1024];
    char answer[128];
};

extern const char *const question_titles[QUESTIONS];

void ask(struct random *random, struct question questions[QUESTIONS]);

#endif
