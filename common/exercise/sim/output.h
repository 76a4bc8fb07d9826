// Keeps what an answer prints from burying what the checker says.
#ifndef OUTPUT_H
#define OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

// The program's standard output, for the checker's own use. If GRADE_OUTPUT names a file, what the
// answer prints goes there from now on.
FILE *open_report(void);

// While it is hidden, what the answer prints is thrown away.
void hide_answer_output(bool hidden);

#endif
