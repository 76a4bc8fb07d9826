// One CSV of the benchmark. It is always a new file: plots/record moves it into its set.
#include "sheet.h"

#include "harness/status.h"

#include <err.h>

struct sheet sheet_open(const struct bench *bench, const char *name, const char *suffix)
{
    struct sheet sheet;
    snprintf(sheet.path, sizeof sheet.path, "%s/%s%s.csv", bench->folder, name, suffix);
    sheet.file = fopen(sheet.path, "wx");
    if (sheet.file == NULL)
        err(CANNOT_RUN, "cannot write %s", sheet.path);
    return sheet;
}

void sheet_close(const struct sheet *sheet)
{
    if (ferror(sheet->file) || fclose(sheet->file) != 0)
        err(CANNOT_RUN, "cannot write %s", sheet->path);
}
