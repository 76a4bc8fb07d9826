// The questions of a worksheet. Their sizes are random, and the simulator works out the answers.
#pragma once

#include "harness/random.h"
#include "words/words.h"

enum { QUESTIONS = 4 };

struct question {
    const char *title;
    const char *given;  // what the student is told
    const char *code;   // the file in shown/ that follows it
    const char *wanted; // the question itself
    const char *answer;
};

void ask(struct random random, struct question questions[QUESTIONS]);
