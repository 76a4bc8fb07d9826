// bench FOLDER COMMIT [--seed=N] [PROBLEM...]: what `make bench` runs.
#include "harness/device.h"
#include "roster.h"
#include "shapes.h"
#include "studies.h"

#include <err.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// The first step of each problem, under the problem's name.
static struct roster all_problems(void)
{
    const struct roster steps = all_steps();
    struct roster problems = {.count = 0};
    for (size_t i = 0; i < steps.count; i++) {
        const struct step *const step = steps.list[i].step;
        if (find(&problems, step->problem->name).step == NULL)
            add_contender(&problems, (struct contender){step->problem->name, step, NULL});
    }
    return problems;
}

static struct roster chosen_problems(char **names, size_t count)
{
    const struct roster all = all_problems();
    struct roster chosen = {.count = 0};
    for (size_t i = 0; i < count && i < MAX_CONTENDERS; i++) {
        const struct contender problem = find(&all, names[i]);
        if (find(&chosen, names[i]).step == NULL)
            chosen.list[chosen.count++] = problem;
        if (problem.step != NULL)
            continue;
        fprintf(stderr, "bench: there is no problem '%s'; PROBLEMS may name", names[i]);
        for (size_t k = 0; k < all.count; k++)
            fprintf(stderr, " %s", all.list[k].name);
        fprintf(stderr, "\n");
        exit(CANNOT_RUN);
    }
    return count > 0 ? chosen : all;
}

static const char SEED_OPTION[] = "--seed=";

static uint64_t parse_seed(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > 18 || text[digits] != '\0')
        errx(CANNOT_RUN, "SHAPE_SEED is '%s'; use a whole number of up to 18 digits", text);
    return strtoull(text, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(CANNOT_RUN, "usage: bench FOLDER COMMIT [--seed=N] [PROBLEM...]");
    struct bench bench = {argv[1], argv[2], USUAL_SHAPE_SEED};
    int first = 3;
    if (argc > first && strncmp(argv[first], SEED_OPTION, strlen(SEED_OPTION)) == 0)
        bench.shape_seed = parse_seed(argv[first++] + strlen(SEED_OPTION));
    const struct roster problems = chosen_problems(argv + first, (size_t)(argc - first));
    // Freed memory is kept for the next size. New pages take longer to get than to fill.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    setvbuf(stdout, NULL, _IOLBF, 0);
    device_open(&(struct options){.seed = DEFAULT_SEED});

    const struct roster dots = contenders_for(&dot_problem);
    printf("On %s, %s cuBLAS and %s CUB.\n", device.name,
           find(&dots, "cublas").step ? "with" : "without",
           find(&dots, "cub").step ? "with" : "without");
    for (size_t i = 0; i < problems.count; i++) {
        const struct problem *const problem = problems.list[i].step->problem;
        printf("\nProblem %zu of %zu\n", i + 1, problems.count);
        time_problem(&bench, problem);
        time_random_shapes(&bench, problem);
        if (problem == &dot_problem) {
            time_grids(&bench);
            time_awkward_inputs(&bench);
            count_cycles(&bench);
        }
        if (problem == &accuracy_problem)
            measure_errors(&bench);
    }
    return ALL_RIGHT;
}
