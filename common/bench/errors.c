// The error of each way to add up a dot product, against n.
#include "bench.h"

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
    const struct verdict verdict =
        call_once(contender->step, input, (struct conditions){.poison = NAN_POISON});
    if (verdict.faulted)
        errx(FOUND_WRONG, "%s failed: %s", contender->name, verdict.why);
    return answer_of(input, input->out, 0);
}

static void print_row(FILE *to, const char *name, const struct input *input, double got)
{
    fprintf(to, "%s,1,%zu,%s,%.9g,%.17g,%.4g,%s,%s,%s,%s\n", name, input->host.cols,
            input->problem->data[input->host.data], got, input->want[0].value, ulps_off(input, got),
            device.name, device.driver, device.toolkit, commit);
}

void measure_errors(void)
{
    const struct problem *const problem = &accuracy_problem;
    const struct contender rivals[] = {find_program("step10"), find_program("step09"),
                                       find_program("step10-atomics"), find_dot("cublas")};
    FILE *const sheet = open_sheet(problem->name, "-error");
    fprintf(sheet, "name,rows,cols,data,got,want,error_ulps,gpu,driver,toolkit,commit\n");

    // Skips the first kind of data, which is exact, and the last, which is for timing.
    for (unsigned data = 1; data + 1 < data_count(problem); data++)
        for (struct trial trial = {1, 1 << 10, .block = 0}; trial.cols <= 1 << 28;
             trial.cols *= 4) {
            if (obstacle(rivals[0].step, &trial).s[0] != '\0')
                break;
            printf("%-16s %20s  %s\n", "errors", grouped(trial.cols).s, problem->data[data]);
            const struct input input = input_make(problem, &trial, data, DEFAULT_SEED);
            print_row(sheet, "serial", &input, serial_dot(&input.host));
            for (size_t i = 0; i < COUNT(rivals); i++)
                if (rivals[i].step != NULL)
                    print_row(sheet, rivals[i].name, &input, device_dot(&rivals[i], &input));
            input_free(&input);
        }
    close_sheet(sheet);
}
