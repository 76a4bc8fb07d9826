// The error of each way to add up a dot product, against n.
#include "harness/check.h"
#include "harness/trial.h"
#include "roster.h"
#include "studies.h"

#include <err.h>
#include <math.h>

// The loop that everyone writes first, on the host.
static double serial_dot(const struct sample *sample)
{
    const float *const a = sample->a, *const b = sample->b;
    float sum = 0.0f;
    for (size_t i = 0; i < sample->cols; i++)
        sum += a[i] * b[i];
    return sum;
}

// The answer, however far off it is.
static double device_dot(const struct contender *contender, const struct input *input)
{
    const struct outcome outcome =
        call_once(contender->step, input, (struct conditions){.poison = NAN_POISON});
    if (outcome.verdict.faulted)
        errx(FOUND_WRONG, "%s failed: %s", contender->name, outcome.verdict.why);
    const double answer = input->problem->answer(outcome.out, 0);
    outcome_free(&outcome);
    return answer;
}

static void print_row(FILE *to, const struct bench *bench, const char *name,
                      const struct input *input, double got)
{
    const double want = input->want[0].value;
    fprintf(to, "%s,1,%zu,%s,%.9g,%.17g,%.4g,%s,%s,%s,%s\n", name, input->host.cols,
            input->problem->data[input->host.data], got, want, fabs(got - want) / ulp(want),
            device.name, device.driver, device.toolkit, bench->commit);
}

void measure_errors(const struct bench *bench)
{
    const struct problem *const problem = &accuracy_problem;
    const struct roster steps = all_steps(), dots = contenders_for(&dot_problem);
    const struct contender rivals[] = {find(&steps, "step10"), find(&steps, "step09"),
                                       find(&steps, "step10-atomics"), find(&dots, "cublas")};
    const struct sheet sheet = sheet_open(bench, problem->name, "-error");
    fprintf(sheet.file, "name,rows,cols,data,got,want,error_ulps,gpu,driver,toolkit,commit\n");

    // Skips the first kind of data, which is exact, and the last, which is for timing.
    for (unsigned data = 1; data + 1 < data_count(problem); data++)
        for (struct trial trial = {1, 1 << 10, .block = 0}; trial.cols <= 1 << 28;
             trial.cols *= 4) {
            if (obstacle(rivals[0].step, &trial).s[0] != '\0')
                break;
            printf("%-16s %20s  %s\n", "errors", grouped(trial.cols).s, problem->data[data]);
            const struct input input = input_make(problem, &trial, data, DEFAULT_SEED);
            print_row(sheet.file, bench, "serial", &input, serial_dot(&input.host));
            for (size_t i = 0; i < sizeof rivals / sizeof rivals[0]; i++)
                if (rivals[i].step != NULL)
                    print_row(sheet.file, bench, rivals[i].name, &input,
                              device_dot(&rivals[i], &input));
            input_free(&input);
        }
    sheet_close(&sheet);
}
