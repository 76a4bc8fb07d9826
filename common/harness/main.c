// The main of a step's program. Make names the records: THIS_STEP, RIVAL if it has one, and on a
// ladder its BASELINE.
#include "lesson.h"

extern const struct step THIS_STEP;

#ifdef RIVAL
extern const struct step RIVAL;
static const struct contender rival = {RIVAL_NAME, &RIVAL, NULL};
#else
static const struct contender rival = {.name = ""};
#endif

#ifdef BASELINE
extern const struct step BASELINE;
static const struct contender baseline = {"baseline", &BASELINE, NULL};
#else
static const struct contender baseline = {.name = ""};
#endif

int main(int argc, char **argv)
{
    const struct contender self = {THIS_NAME, &THIS_STEP, NULL};
    return (int)run_lesson(self, rival, baseline, argc, argv);
}
