#include "example.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool takes_maximum(const struct options *options)
{
    if (option(options, "combine") != NULL && !option_is(options, "combine", "max"))
        die("combine=%s is not known: use max, or leave it out for a sum",
            option(options, "combine"));
    return option_is(options, "combine", "max");
}

// The list is repeated as often as it takes.
static double value_for_column(const char *list, unsigned column)
{
    const char *at = list;
    for (;;) {
        char *end;
        const double value = strtod(at, &end);
        if (end == at || (*end != ',' && *end != '\0'))
            die("values=%s is not a list of numbers, such as 3,1,4", list);
        if (column-- == 0)
            return value;
        at = *end == ',' ? end + 1 : list;
    }
}

static double value_of(const struct node *node, const char *list, bool is_maximum)
{
    if (node->sources.count == 0 && !is_padding(node))
        return value_for_column(list, node->column);
    double value = is_maximum ? -INFINITY : 0;
    for (size_t i = 0; i < node->sources.count; i++) {
        const struct node *const source = node->sources.list[i].node;
        if (source != NULL)
            value = is_maximum ? fmax(value, source->value) : value + source->value;
    }
    return value;
}

bool example_work_out(struct flow *flow, const struct options *options)
{
    const char *const list = option(options, "values");
    if (list == NULL)
        return false;
    const bool is_maximum = takes_maximum(options);
    for (struct row *row = flow->rows; row < flow->rows + flow->count; row++)
        for (size_t i = 0; i < row->count; i++)
            row->nodes[i].value = value_of(&row->nodes[i], list, is_maximum);
    return true;
}

struct words example_text(double value)
{
    return value == -INFINITY ? words("-∞") : words("%g", value);
}

struct words example_sentence(const struct row *row, const struct options *options)
{
    for (const struct node *node = row->nodes; node < row->nodes + row->count; node++) {
        const struct place *const sources = node->sources.list;
        if (node->sources.count != 2 || node->is_garbage || !sources[0].node || !sources[1].node)
            continue;
        const struct words a = example_text(sources[0].node->value);
        const struct words b = example_text(sources[1].node->value);
        if (takes_maximum(options))
            return words(" Thread %u keeps the larger of %s and %s.", node->thread, a.s, b.s);
        return words(" Thread %u adds %s + %s = %g.", node->thread, a.s, b.s, node->value);
    }
    return words("%s", "");
}
