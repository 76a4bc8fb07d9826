// The main of a step's program. Make names the two records: THIS_STEP, and RIVAL if it has one.
#include "lesson.h"

extern const struct step THIS_STEP;

#ifdef RIVAL
extern const struct step RIVAL;
static const struct contender rival = {RIVAL_NAME, &RIVAL, NULL};
#else
static const struct contender rival = {.name = ""};
#endif

int main(int argc, char **argv)
{
    return (int)run_lesson((struct contender){THIS_NAME, &THIS_STEP, NULL}, rival, argc, argv);
}
