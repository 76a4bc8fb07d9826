// Which element of the input a wrong answer comes from.
//
// An input of zeros gives the right answer, and the real one does not. A binary search between
// the two finds an element that makes the answer wrong. More calls show what happens to it.
#include "check.h"

enum { MOST_ELEMENTS = 1 << 17 };

// An element that is filled with one of these bytes is 0, or about 10^7 or -10^7 as a float. They
// leave a sum, a minimum and a maximum unchanged.
static const int NEUTRAL[] = {0x00, 0x4b, 0xcb};
static const int EXTREME[] = {0x4c, 0xcc};

struct search {
    const struct step *step;
    struct input input; // whose first array changes from call to call
    char *real;
    size_t size;
};

// The input becomes the real elements from `first` up to `end`, among elements filled with `byte`.
static void keep(const struct search *s, size_t first, size_t end, int byte)
{
    char *const a = s->input.host.a;
    memset(a, byte, s->input.a.bytes);
    memcpy(a + first * s->size, s->real + first * s->size, (end - first) * s->size);
}

static void fill(const struct search *s, size_t first, size_t end, int byte)
{
    memset((char *)s->input.host.a + first * s->size, byte, (end - first) * s->size);
}

static void work_out_answer(const struct search *s)
{
    memset(s->input.want, 0, s->input.layout.answers * sizeof *s->input.want);
    s->input.problem->reference(&s->input.host, s->input.want);
}

static struct verdict call(const struct search *s)
{
    work_out_answer(s);
    device_write(s->input.a.data, s->input.host.a, s->input.a.bytes);
    return call_once(s->step, &s->input, (struct conditions){NAN_POISON, .quiet = true});
}

// Whether the answer stays the same, whatever the elements from `first` up to `end` are.
static bool is_ignored(const struct search *s, size_t first, size_t end, int byte)
{
    const struct search changed = {s->step, with_own_output(&s->input), s->real, s->size};
    keep(s, 0, first + 1, byte);
    bool same = !call(s).faulted;
    for (size_t i = 0; i < COUNT(EXTREME) && same; i++) {
        fill(s, first, end, EXTREME[i]);
        call(&changed);
        same = memcmp(changed.input.out, s->input.out, s->input.layout.out_bytes) == 0;
    }
    free(changed.input.out);
    return same;
}

static struct expected total_wanted(const struct search *s)
{
    struct expected total = {0, 0};
    work_out_answer(s);
    for (size_t i = 0; i < s->input.layout.answers; i++) {
        total.value += s->input.want[i].value;
        total.magnitude = fmax(total.magnitude, s->input.want[i].magnitude);
    }
    return total;
}

// An index or a maximum has no terms, and so no magnitude, even where its values happen to add up.
static bool is_sum(const struct search *s, size_t element)
{
    keep(s, element, element + 1, 0);
    const struct expected alone = total_wanted(s);
    keep(s, 0, s->input.layout.a, 0);
    const double all = total_wanted(s).value;
    fill(s, element, element + 1, 0);
    return alone.magnitude > 0 &&
           fabs(all - total_wanted(s).value - alone.value) <= 1e-6 * fabs(alone.value);
}

// By how much the element, alone among zeros, is multiplied in the first wrong answer.
static double times_counted(const struct search *s, size_t element)
{
    keep(s, element, element + 1, 0);
    const bool faulted = call(s).faulted;
    double times = 1;
    for (size_t i = 0; i < s->input.layout.answers && times == 1 && !faulted; i++)
        if (s->input.want[i].value != 0)
            times = answer_of(&s->input, s->input.out, i) / s->input.want[i].value;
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
    const bool by_rows = s->input.problem->matrix && cols > 0;
    const struct text name =
        by_rows ? text_of("the element in row %zu, column %zu", element / cols, element % cols)
                : text_of("element %zu", element);
    const bool ignored = is_ignored(s, element, element + 1, byte), sum = is_sum(s, element);
    const char *const whole = sum ? "sum" : "result";
    const double times = sum && !ignored ? times_counted(s, element) : 1;
    const size_t last = ignored && cols > 0 ? last_ignored(s, element, byte) : element;
    if (last > element && by_rows)
        return text_of("columns %zu to %zu of row %zu are missing from the %s", element % cols,
                       last % cols, element / cols, whole);
    if (last > element)
        return text_of("elements %zu to %zu are missing from the %s", element, last, whole);
    if (ignored)
        return text_of("%s is missing from the %s", name.s, whole);
    if (times >= 2 && times < (double)MOST_ELEMENTS && times == round(times))
        return text_of(times == 2 ? "%s is counted twice" : "%s is counted %d times", name.s,
                       (int)times);
    return (struct text){""};
}

static struct text search_among(const struct search *s, int byte)
{
    size_t right = 0, wrong = s->input.layout.a; // how many real elements there are
    keep(s, 0, 0, byte);
    if (!call(s).right)
        return (struct text){""};
    while (wrong - right > 1) {
        const size_t middle = right + (wrong - right) / 2;
        keep(s, 0, middle, byte);
        *(call(s).right ? &right : &wrong) = middle;
    }
    return describe(s, right, byte);
}

struct text find_culprit(const struct step *step, const struct trial *trial, unsigned data,
                         uint64_t seed)
{
    const size_t elements = layout_of(step->problem, trial).a;
    struct text text = {""};
    if (elements == 0 || elements > MOST_ELEMENTS || step->problem->usual_heads.keys != 0)
        return text;
    struct search s = {step, input_make(step->problem, trial, data, seed), NULL,
                       step->problem->element};
    s.real = memcpy(host_alloc(s.input.a.bytes), s.input.host.a, s.input.a.bytes);
    const struct verdict verdict = call(&s);
    for (size_t i = 0; !verdict.right && !verdict.faulted && i < COUNT(NEUTRAL) && !text.s[0]; i++)
        text = search_among(&s, NEUTRAL[i]);
    free(s.real);
    input_free(&s.input);
    return text;
}
