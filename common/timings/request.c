#include "request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void refuse(const struct request *request, struct words message)
{
    die("%s (%s)", message.s, request->table->path);
}

// 2^20 becomes 1048576. Any other text stays as it is.
static struct words without_power(const char *text)
{
    const char *const sign = strchr(text, '^');
    if (sign == NULL)
        return words("%s", text);
    return words("%.0f", pow(strtod(text, NULL), strtod(sign + 1, NULL)));
}

// A shape with one number is a vector.
static struct words as_shape(const char *text)
{
    const char *const times = strchr(text, 'x');
    if (times == NULL)
        return words("1x%s", without_power(text).s);
    return words("%sx%s", without_power(first_part(text, (size_t)(times - text)).s).s,
                 without_power(times + 1).s);
}

// A value as the CSV spells it. In a request, an underscore stands for a space.
static const char *spelt(const struct request *request, const char *column, const char *text)
{
    const struct table *const table = request->table;
    need_column(table, column);
    struct words wanted = strcmp(column, "shape") == 0 ? as_shape(text) : without_power(text);
    for (char *c = wanted.s; (c = strchr(c, '_')) != NULL;)
        *c = ' ';
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(cell(&table->records[i], column), wanted.s) == 0)
            return cell(&table->records[i], column);
    refuse(request, words("no %s %s", column, wanted.s));
}

static void choose(struct request *request, const char *column, const char *list)
{
    struct strings values = strings_split(list, ",");
    for (size_t i = 0; i < values.count; i++) {
        const char *const value = spelt(request, column, values.list[i]);
        strings_add(&request->chosen[strings_find(&request->table->columns, column)], value);
    }
    strings_free(&values);
}

static double side_in(const struct request *request, const char *text)
{
    if (*text == '\0' || text[strspn(text, "0123456789")] != '\0')
        refuse(request, words("min_side must be a whole number, not \"%s\"", text));
    return strtod(text, NULL);
}

static enum summary summary_named(const char *word)
{
    return strcmp(word, "mean") == 0  ? MEAN
           : strcmp(word, "min") == 0 ? LEAST
           : strcmp(word, "max") == 0 ? GREATEST
                                      : NO_SUMMARY;
}

struct request request_read(const struct table *table, const char *text)
{
    struct request request = {.table = table};
    request.chosen = allocated(calloc(table->columns.count, sizeof *request.chosen));
    struct strings given = strings_split(text, " ");
    bool is_past_at = false;
    for (size_t i = 0; i < given.count; i++) {
        const char *const word = given.list[i];
        const size_t name_length = strspn(word, "abcdefghijklmnopqrstuvwxyz_");
        if (strcmp(word, "at") == 0)
            is_past_at = true;
        else if (summary_named(word) != NO_SUMMARY)
            request.summary = summary_named(word);
        else if (strncmp(word, "min_side=", strlen("min_side=")) == 0)
            request.min_side = side_in(&request, word + name_length + 1);
        else if (word[name_length] == '=')
            choose(&request, first_part(word, name_length).s, word + name_length + 1);
        else if (is_past_at)
            choose(&request, "shape", word);
        else
            strings_add(&request.asked, word);
    }
    strings_free(&given);
    if (request.asked.count == 0)
        refuse(&request, words("nothing is asked for"));
    return request;
}

bool is_kept(const struct request *request, const struct record *record)
{
    const struct strings *const columns = &request->table->columns;
    for (size_t i = 0; i < columns->count; i++) {
        const struct strings *const chosen = &request->chosen[i];
        if (chosen->count > 0 &&
            strings_find(chosen, cell(record, columns->list[i])) == chosen->count)
            return false;
    }
    return fmin(number_in(record, "rows"), number_in(record, "cols")) >= request->min_side;
}

struct words key_of(const struct request *request, const struct record *record, const char *columns)
{
    struct strings names = strings_split(columns, ",");
    struct words key = {{0}};
    for (size_t i = 0; i < names.count; i++) {
        need_column(request->table, names.list[i]);
        key = words("%s%s%s", key.s, i > 0 ? "," : "", cell(record, names.list[i]));
    }
    strings_free(&names);
    return key;
}

struct strings keys_of(const struct request *request, const char *columns)
{
    const struct table *const table = request->table;
    const size_t column = strings_find(&table->columns, columns);
    struct strings keys = {NULL, 0};
    for (size_t i = 0; column < table->columns.count && i < request->chosen[column].count; i++)
        strings_add(&keys, request->chosen[column].list[i]);
    if (keys.count > 0)
        return keys;
    for (size_t i = 0; i < table->count; i++)
        if (is_kept(request, &table->records[i]))
            strings_add_once(&keys, key_of(request, &table->records[i], columns).s);
    if (keys.count == 0)
        refuse(request, words("no record is left"));
    return keys;
}

const char *row_columns(const struct request *request)
{
    if (!has_several_kinds_of_data(request->table))
        return "shape";
    struct strings kinds = keys_of(request, "data");
    const bool are_several = kinds.count > 1;
    strings_free(&kinds);
    return are_several ? "shape,data" : "shape";
}

const struct record *record_of(const struct request *request, const char *name, const char *row)
{
    const char *const columns = row_columns(request);
    struct strings parts = strings_split(name, "@=");
    if (parts.count != 1 && parts.count != 3)
        refuse(request, words("no name %s", name));
    const char *const program = spelt(request, "name", parts.list[0]);
    const char *const column = parts.count == 3 ? parts.list[1] : "name";
    const char *const value = parts.count == 3 ? spelt(request, column, parts.list[2]) : program;

    const struct record *found = NULL;
    for (size_t i = 0; i < request->table->count; i++) {
        const struct record *const record = &request->table->records[i];
        if (strcmp(cell(record, "name"), program) != 0 ||
            strcmp(key_of(request, record, columns).s, row) != 0 ||
            strcmp(cell(record, column), value) != 0 || !is_kept(request, record))
            continue;
        if (found != NULL)
            refuse(request,
                   words("%s has several records there; choose one with COLUMN=VALUE", program));
        found = record;
    }
    strings_free(&parts);
    return found;
}
