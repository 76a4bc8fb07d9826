// timings KIND REQUEST FILE.csv...
//
// The one reader of recorded timings. The kinds `figure`, `table` and `pivot` print Markdown for
// the guide, and docs/writing.md describes their requests. `gpu` and `plot` are for plots/draw.
#include "print.h"

#include <stdio.h>
#include <string.h>

static void print_markdown(const struct table *table, const char *kind, const char *text)
{
    const struct request request = request_read(table, text);
    if (strcmp(kind, "figure") == 0)
        print_figure(&request);
    else if (strcmp(kind, "table") == 0)
        print_table(&request);
    else if (strcmp(kind, "pivot") == 0)
        print_pivot(&request);
    else
        die("there is no kind %s", kind);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        die("give a kind, a request and at least one file");
    const char *const kind = argv[1], *const request = argv[2];
    struct table table = {.count = 0};
    for (int i = 3; i < argc; i++)
        table_read(&table, argv[i]);

    if (strcmp(kind, "gpu") == 0)
        print_gpu(&table);
    else if (strcmp(kind, "plot") == 0)
        print_plot_data(&table, request);
    else
        print_markdown(&table, kind, request);
    if (ferror(stdout) || fclose(stdout) != 0)
        die("cannot write the result: is the disk full?");
    return 0;
}
