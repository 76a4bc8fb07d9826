// The SVG around the panels: its size, its background and its style sheet.
#ifndef PICTURE_FRAME_H
#define PICTURE_FRAME_H

#include <stdio.h>

void begin_frame(FILE *to, int height);
void end_frame(FILE *to);

#endif
