#include "timings.h"

#include <math.h>

struct request request = {.summary = ""};

// For each column of the table, the values to keep; none means all. A last, empty list stands for
// whatever is no column.
static struct list *chosen;

void refuse(const char *message)
{
    die("%s (%s)", message, table.path);
}

void need_column(const char *column)
{
    if (!has_column(column))
        refuse(words("no column %s", column));
}

// 2^20 becomes 1048576. Any other text stays as it is.
static const char *without_power(const char *text)
{
    const char *const sign = strchr(text, '^');
    return sign == NULL ? text : words("%.0f", pow(strtod(text, NULL), strtod(sign + 1, NULL)));
}

// A shape with one number is a vector, and an underscore stands for a space.
const char *spelt(const char *column, const char *text)
{
    need_column(column);
    const char *value = replaced(without_power(text), "_", " ");
    if (same(column, "shape")) {
        const struct list sides = split(strchr(text, 'x') ? text : words("1x%s", text), "x");
        if (sides.count == 2)
            value = words("%sx%s", without_power(sides.items[0]), without_power(sides.items[1]));
    }
    for (size_t i = 0; i < table.count; i++)
        if (same(cell(&table.records[i], column), value))
            return value;
    refuse(words("no %s %s", column, value));
}

static void choose(const char *column, const char *list)
{
    const struct list values = split(list, ",");
    for (size_t i = 0; i < values.count; i++)
        append(&chosen[position(table.columns, column)], spelt(column, values.items[i]));
}

static void leave_out_the_rest(const char *min_side)
{
    if (!is_digits(min_side))
        refuse(words("min_side must be a whole number, not \"%s\"", min_side));
    for (struct record *record = table.records; record != table.records + table.count; record++) {
        record->is_left_out =
            fmin(number_in(record, "rows"), number_in(record, "cols")) < strtod(min_side, NULL);
        for (size_t i = 0; i < table.columns.count; i++)
            record->is_left_out |=
                chosen[i].count > 0 && !has(chosen[i], cell(record, table.columns.items[i]));
    }
}

void read_request(const char *text)
{
    chosen = zeroed(table.columns.count + 1, sizeof *chosen);
    const char *min_side = "0";
    bool is_past_at = false;
    for (char *word = strtok(words("%s", text), " "); word != NULL; word = strtok(NULL, " ")) {
        const char *const name = first_part(word, strspn(word, "abcdefghijklmnopqrstuvwxyz_"));
        const char *const rest = word + strlen(name);
        if (same(word, "at"))
            is_past_at = true;
        else if (is_among(word, "mean min max"))
            request.summary = word;
        else if (*rest == '=' && same(name, "min_side"))
            min_side = rest + 1;
        else if (*rest == '=')
            choose(name, rest + 1);
        else if (is_past_at)
            choose("shape", word);
        else
            append(&request.asked, word);
    }
    if (request.asked.count == 0)
        refuse("nothing is asked for");
    leave_out_the_rest(min_side);
}

struct list keys_of(const char *columns)
{
    const struct list names = split(columns, ",");
    struct list keys = chosen[position(table.columns, columns)];
    if (keys.count > 0)
        return keys;
    for (size_t i = 0; i < table.count; i++) {
        const char *key = "";
        for (size_t k = 0; k < names.count; k++) {
            need_column(names.items[k]);
            key = words("%s\t%s", key, cell(&table.records[i], names.items[k]));
        }
        if (!table.records[i].is_left_out)
            append_once(&keys, key + 1);
    }
    if (keys.count == 0)
        refuse("no record is left");
    return keys;
}

const struct record *record_with(const char *columns, const char *key, bool must_be_alone)
{
    const struct list names = split(columns, ","), values = split(key, "\t");
    const struct record *found = NULL;
    for (size_t i = 0; i < table.count; i++) {
        bool fits = !table.records[i].is_left_out;
        for (size_t k = 0; fits && k < names.count; k++)
            fits = same(cell(&table.records[i], names.items[k]), values.items[k]);
        if (fits && found != NULL && must_be_alone)
            refuse(words("there are several records of %s; choose one with COLUMN=VALUE",
                         replaced(key, "\t", ", ")));
        if (fits)
            found = &table.records[i];
    }
    return found;
}

const char *row_columns(void)
{
    return table.kinds.count > 1 && keys_of("data").count > 1 ? "shape,data" : "shape";
}
