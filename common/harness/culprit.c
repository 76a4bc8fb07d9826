// Which element of the input a wrong answer comes from.
//
// An input of zeros gives the right answer, and the real one does not. A binary search between
// the two finds an element that makes the answer wrong. More calls show what happens to it.
#include "culprit.h"

#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 1 << 17 };

// An element that is filled with one of these bytes is 0, or about 10^7 or -10^7 as a float. They
// leave a sum, a minimum and a maximum unchanged.
static const int NEUTRAL[] = {0x00, 0x4b, 0xcb};
static const int EXTREME[] = {0x4c, 0xcc};

struct search {
    const struct step *step;
    struct input input; // whose first array changes from call to call
    const char *real;
    size_t size;
};

// The input becomes the real elements from `first` up to `end`, among elements filled with `byte`.
static void keep(const struct search *s, size_t first, size_t end, int byte)
{
    char *const a = s->input.host.a;
    memset(a, byte, s->input.a.bytes);
    memcpy(a + first * s->size, s->real + first * s->size, (end - first) * s->size);
}

static void fill(const struct search *s, size_t element, int byte)
{
    memset((char *)s->input.host.a + element * s->size, byte, s->size);
}

static void work_out_answer(const struct search *s)
{
    memset(s->input.want, 0, s->input.layout.answers * sizeof *s->input.want);
    s->input.problem->reference(&s->input.host, s->input.want);
}

static struct outcome call(const struct search *s)
{
    work_out_answer(s);
    device_write(s->input.a.data, s->input.host.a, s->input.a.bytes);
    return call_once(s->step, &s->input, (struct conditions){NAN_POISON, .quiet = true});
}

static bool is_right(const struct search *s)
{
    const struct outcome outcome = call(s);
    outcome_free(&outcome);
    return outcome.verdict.right;
}

// Whether the answer stays the same, whatever the elements from `first` up to `end` are.
static bool is_ignored(const struct search *s, size_t first, size_t end, int byte)
{
    keep(s, 0, first + 1, byte);
    const struct outcome real = call(s);
    bool same = !real.verdict.faulted;
    for (size_t i = 0; i < sizeof EXTREME / sizeof *EXTREME && same; i++) {
        for (size_t element = first; element < end; element++)
            fill(s, element, EXTREME[i]);
        const struct outcome changed = call(s);
        same = memcmp(changed.out, real.out, s->input.layout.out_bytes) == 0;
        outcome_free(&changed);
    }
    outcome_free(&real);
    return same;
}

static double total_wanted(const struct search *s)
{
    double total = 0;
    work_out_answer(s);
    for (size_t i = 0; i < s->input.layout.answers; i++)
        total += s->input.want[i].value;
    return total;
}

// An index or a maximum has no terms, even where its values happen to add up.
static bool has_terms(const struct search *s)
{
    bool any = false;
    for (size_t i = 0; i < s->input.layout.answers; i++)
        any |= s->input.want[i].magnitude > 0;
    return any;
}

static bool is_sum(const struct search *s, size_t element)
{
    keep(s, element, element + 1, 0);
    const double alone = total_wanted(s);
    if (!has_terms(s))
        return false;
    keep(s, 0, s->input.layout.a, 0);
    const double all = total_wanted(s);
    fill(s, element, 0);
    return fabs(all - total_wanted(s) - alone) <= 1e-6 * fabs(alone);
}

// By how much the element, alone among zeros, is multiplied in the first wrong answer.
static double times_counted(const struct search *s, size_t element)
{
    keep(s, element, element + 1, 0);
    const struct outcome outcome = call(s);
    double times = 1;
    for (size_t i = 0; i < s->input.layout.answers && times == 1 && !outcome.verdict.faulted; i++)
        if (s->input.want[i].value != 0)
            times = answer_of(&s->input, outcome.out, i) / s->input.want[i].value;
    outcome_free(&outcome);
    return times;
}

// The last of the ignored elements that follow `first` in its row.
static size_t last_ignored(const struct search *s, size_t first, int byte)
{
    size_t last = first, beyond = (first / s->input.trial.cols + 1) * s->input.trial.cols;
    while (beyond - last > 1) {
        const size_t middle = last == first ? first + 1 : last + (beyond - last) / 2;
        *(is_ignored(s, first, middle + 1, byte) ? &last : &beyond) = middle;
    }
    return last;
}

static struct text describe(const struct search *s, size_t element, int byte)
{
    const size_t cols = s->input.trial.cols;
    struct text text = {""};
    char name[64];
    if (s->input.problem->matrix && cols > 0)
        snprintf(name, sizeof name, "the element in row %zu, column %zu", element / cols,
                 element % cols);
    else
        snprintf(name, sizeof name, "element %zu", element);

    const bool ignored = is_ignored(s, element, element + 1, byte), sum = is_sum(s, element);
    const double times = sum && !ignored ? times_counted(s, element) : 1;
    const size_t last = ignored && cols > 0 ? last_ignored(s, element, byte) : element;
    if (last > element && s->input.problem->matrix)
        snprintf(text.s, sizeof text.s, "columns %zu to %zu of row %zu are missing from the %s",
                 element % cols, last % cols, element / cols, sum ? "sum" : "result");
    else if (last > element)
        snprintf(text.s, sizeof text.s, "elements %zu to %zu are missing from the %s", element,
                 last, sum ? "sum" : "result");
    else if (ignored)
        snprintf(text.s, sizeof text.s, "%s is missing from the %s", name, sum ? "sum" : "result");
    else if (times == 2)
        snprintf(text.s, sizeof text.s, "%s is counted twice", name);
    else if (times > 2 && times < (double)MOST_ELEMENTS && times == round(times))
        snprintf(text.s, sizeof text.s, "%s is counted %d times", name, (int)times);
    return text;
}

static struct text search_among(const struct search *s, int byte)
{
    size_t right = 0, wrong = s->input.layout.a; // how many real elements there are
    keep(s, 0, 0, byte);
    if (!is_right(s))
        return (struct text){""};
    while (wrong - right > 1) {
        const size_t middle = right + (wrong - right) / 2;
        keep(s, 0, middle, byte);
        *(is_right(s) ? &right : &wrong) = middle;
    }
    return describe(s, right, byte);
}

struct text find_culprit(const struct step *step, const struct trial *trial, unsigned data,
                         uint64_t seed)
{
    const size_t elements = layout_of(step->problem, trial).a;
    struct text text = {""};
    if (elements == 0 || elements > MOST_ELEMENTS)
        return text;
    struct search s = {step, input_make(step->problem, trial, data, seed), NULL,
                       step->problem->element};
    char *const real = memcpy(host_alloc(s.input.a.bytes), s.input.host.a, s.input.a.bytes);
    s.real = real;
    const struct outcome outcome = call(&s);
    const bool plainly_wrong = !outcome.verdict.right && !outcome.verdict.faulted;
    for (size_t i = 0; plainly_wrong && i < sizeof NEUTRAL / sizeof *NEUTRAL && !text.s[0]; i++)
        text = search_among(&s, NEUTRAL[i]);
    outcome_free(&outcome);
    free(real);
    input_free(&s.input);
    return text;
}
