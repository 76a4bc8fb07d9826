// timings KIND REQUEST FILE.csv...
//
// The kinds `figure`, `table` and `pivot` print Markdown for the guide. The other two are for
// plots/draw: `gpu` prints the name of the GPU, and `plot` prints a table for gnuplot.
#include "timings.h"

// A plot's "shape" is for people to read, and its "sides" are for gnuplot to take apart.
static const char *columns_for(const char *axis)
{
    if (!is_among(axis, "shape sides"))
        return axis;
    need_column("rows");
    need_column("cols");
    return same(axis, "shape") && table.kinds.count > 1 ? "shape,data" : "shape";
}

static const char *label(const char *axis, const char *key)
{
    if (same(axis, "shape")) {
        const struct record *const record = record_with(columns_for(axis), key, false);
        const char *const cols = grouped(cell(record, "cols"));
        key = table.has_matrix ? words("%s x %s", grouped(cell(record, "rows")), cols)
                               : words("n = %s", cols);
        if (table.kinds.count > 1)
            key = words("%s, %s", key, cell(record, "data"));
    }
    // Gnuplot's strings have no way to hold a quotation mark.
    return is_digits(key) ? key : words("\"%s\"", replaced(key, "\"", ""));
}

// The request is "DOWN ACROSS VALUE [DATA]", as for a pivot. The columns "down" and "bytes" come
// first, and what was not measured is NaN. DATA keeps only the records whose kind of data has that
// word in it. With no records, nothing is printed.
static void print_plot(void)
{
    if (request.asked.count != 3 && request.asked.count != 4)
        die("a plot takes three column names: down, across and the value");
    const char *const *const asked = request.asked.items;
    need_column(asked[2]);
    size_t kept = table.count;
    for (size_t i = 0; request.asked.count == 4 && i < table.count; i++)
        kept -= table.records[i].is_left_out = !strstr(cell(&table.records[i], "data"), asked[3]);
    if (kept == 0)
        return;

    const char *const down = columns_for(asked[0]), *const across = columns_for(asked[1]);
    const struct list rows = keys_of(down), columns = keys_of(across);
    printf("down bytes");
    for (size_t i = 0; i < columns.count; i++)
        printf(" %s", label(asked[1], columns.items[i]));
    for (size_t r = 0; r < rows.count; r++) {
        printf("\n%s %.0f", label(asked[0], rows.items[r]),
               number_in(record_with(down, rows.items[r], false), "bytes"));
        for (size_t i = 0; i < columns.count; i++) {
            const struct record *const record =
                record_with(words("%s,%s", down, across),
                            words("%s\t%s", rows.items[r], columns.items[i]), false);
            printf(" %s", record == NULL ? "NaN" : cell(record, asked[2]));
        }
    }
    puts("");
}

int main(int argc, char **argv)
{
    if (argc < 4 || !is_among(argv[1], "figure table pivot plot gpu"))
        die("give a kind, a request and at least one file");
    const char *const kind = argv[1];
    for (int i = 3; i < argc; i++)
        read_table(argv[i]);
    if (!same(kind, "gpu")) {
        read_request(argv[2]);
    } else if (table.count > 0) {
        need_column("gpu");
        puts(cell(&table.records[0], "gpu"));
    }
    if (same(kind, "figure"))
        print_figure();
    else if (same(kind, "table"))
        print_table();
    else if (same(kind, "pivot"))
        print_pivot();
    else if (same(kind, "plot"))
        print_plot();
    if (ferror(stdout) || fclose(stdout) != 0)
        die("cannot write the result: is the disk full?");
    return 0;
}
