// The students who get a worksheet.
#ifndef ROSTER_H
#define ROSTER_H

#include <stddef.h>

struct student {
    char name[256]; // with an ID after it, if the roster has one. No two are the same
};

// From a platform's gradebook, or a name on each line. Messages call the file `name`.
struct student *read_roster(const char *path, const char *name, size_t *count);

#endif
