// One call of an answer, in which a shuffle from an absent lane is a fault only if its value is
// used.
#include "call.h"

#include "harness/sim/settings.h"

#include <string.h>

// As floats these bytes are 3e38 and -2e38. NaN alone is not enough: fminf and fmaxf ignore it.
static const uint8_t OTHER_VALUES[] = {0x7F, 0xFE};
enum { REPORT_IT = 0 };

static bool had_one_fence, had_absent_lane;

static struct call call_with(const struct step *step, const struct input *input,
                             struct conditions how, uint8_t absent_byte)
{
    mark_with(absent_byte);
    const struct outcome outcome = call_once(step, input, how);
    return (struct call){outcome, sim_counts()};
}

// Whether the answer or its faults change with the value that an absent lane gives.
static bool uses_absent_lane(const struct step *step, const struct input *input,
                             struct conditions how, const struct call *first)
{
    bool used = false;
    how.quiet = true;
    for (size_t i = 0; i < sizeof OTHER_VALUES && !used; i++) {
        const struct call other = call_with(step, input, how, OTHER_VALUES[i]);
        used = other.outcome.verdict.faulted != first->outcome.verdict.faulted ||
               memcmp(other.outcome.out, first->outcome.out, input->layout.out_bytes) != 0;
        outcome_free(&other.outcome);
    }
    return used;
}

struct call call_answer(const struct step *step, const struct input *input, struct conditions how)
{
    static uint8_t absent_byte = NAN_POISON;
    const struct call call = call_with(step, input, how, absent_byte);
    had_one_fence |= call.counts.one_fence_accesses > 0;
    had_absent_lane |= call.counts.absent_shuffles > 0;
    if (call.counts.absent_shuffles == 0 || call.counts.stopped ||
        !uses_absent_lane(step, input, how, &call))
        return call;

    outcome_free(&call.outcome);
    absent_byte = REPORT_IT;
    return call_with(step, input, how, absent_byte);
}

void print_remarks(FILE *to)
{
    if (had_one_fence)
        fputs(
            "Remark, which costs no marks: no fence follows the last ticket. With volatile reads,\n"
            "NVIDIA's Programming Guide does the same. Step 07 explains why it adds that fence.\n",
            to);
    if (had_absent_lane)
        fputs("Remark, which costs no marks: a shuffle reads from a lane that is absent. The value "
              "is\n"
              "undefined, and your kernel does not use it. The steps never ask for such a value.\n",
              to);
}
