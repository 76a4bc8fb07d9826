// bench FOLDER COMMIT [--seed=N] [PROBLEM...]: what `make bench` runs.
#include "bench.h"

#include <malloc.h>
#include <unistd.h>

static const char *folder;
const char *commit;

FILE *open_sheet(const char *name, const char *suffix)
{
    const struct text file = text_of("%s%s.csv", name, suffix);
    FILE *const sheet = fopen(file.s, "wx");
    if (sheet == NULL)
        err(CANNOT_RUN, "cannot write %s/%s", folder, file.s);
    return sheet;
}

void close_sheet(FILE *sheet)
{
    if (ferror(sheet) || fclose(sheet) != 0)
        err(CANNOT_RUN, "cannot write the timings in %s", folder);
}

// Moves the problems that are named to the front, in that order. Returns how many there are.
static size_t choose(const struct problem **problems, size_t count, char **names)
{
    size_t chosen = 0;
    for (; *names != NULL; names++) {
        size_t i = 0;
        while (i < count && strcmp(problems[i]->name, *names) != 0)
            i++;
        if (i == count) {
            fprintf(stderr, "bench: there is no problem '%s'; PROBLEMS may name", *names);
            for (i = 0; i < count; i++)
                fprintf(stderr, " %s%s", problems[i]->name, i + 1 < count ? "" : "\n");
            exit(CANNOT_RUN);
        }
        const struct problem *const named = problems[i];
        if (i >= chosen)
            problems[i] = problems[chosen], problems[chosen++] = named;
    }
    return chosen > 0 ? chosen : count;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(CANNOT_RUN, "usage: bench FOLDER COMMIT [--seed=N] [PROBLEM...]");
    folder = argv[1];
    commit = argv[2];
    const bool has_seed = argc > 3 && strncmp(argv[3], "--seed=", strlen("--seed=")) == 0;
    const uint64_t seed = has_seed
                              ? read_number("SHAPE_SEED=", strchr(argv[3], '=') + 1, 0, UINT64_MAX)
                              : USUAL_SHAPE_SEED;
    const struct problem *problems[MAX_CONTENDERS];
    const size_t count = choose(problems, list_problems(problems), argv + 3 + has_seed);
    // Freed memory is kept for the next size. New pages take longer to get than to fill.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    device_open(&(struct options){.seed = DEFAULT_SEED});
    if (chdir(folder) != 0)
        err(CANNOT_RUN, "cannot write in %s", folder);

    printf("On %s, %s cuBLAS and %s CUB.\n", device.name,
           find_dot("cublas").step ? "with" : "without", find_dot("cub").step ? "with" : "without");
    for (size_t i = 0; i < count; i++) {
        printf("\nProblem %zu of %zu\n", i + 1, count);
        time_problem(problems[i]);
        time_random_shapes(problems[i], seed);
        if (problems[i] == &dot_problem) {
            time_grids();
            time_awkward_inputs();
            count_cycles();
        }
        if (problems[i] == &accuracy_problem)
            measure_errors();
    }
    return ALL_RIGHT;
}
