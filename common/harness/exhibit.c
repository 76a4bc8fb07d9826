// Results shown number by number, for the steps whose lesson is the answer and not the speed.
#include "lesson.h"

#include <inttypes.h>

// Two sizes that fill their blocks, one with a tail, and a block size that is not a power of two.
static const struct trial cases[] = {
    {1, 2048, .block = 1024},
    {1, 3072, .block = 1024},
    {1, 2500, .block = 1024},
    {1, 3000, .block = 1000},
};

// The right partial sum for the elements of one block.
static double block_reference(const struct input *input, size_t first, size_t block)
{
    const size_t left = input->host.cols - first;
    struct sample part = input->host;
    part.cols = left < block ? left : block;
    part.a = (float *)part.a + first;
    part.b = (float *)part.b + first;
    struct expected want = {0, 0};
    input->problem->reference(&part, &want);
    return want.value;
}

static void print_sum(FILE *to, const char *label, double got, double want)
{
    fprintf(to, "    %-12s got %8.8g   want %8.8g%s\n", label, isnan(got) ? NAN : got, want,
            got == want ? "" : "   <- garbage");
}

static void print_sums(FILE *to, const struct input *input, const float *partials, size_t block)
{
    const size_t blocks = (input->host.cols + block - 1) / block;
    for (size_t i = 0; i < blocks; i++) {
        if (i == 1 && blocks > 4) {
            fprintf(to, "    ...\n");
            i = blocks - 2;
        }
        print_sum(to, text_of("block %zu", i).s, partials[i],
                  block_reference(input, i * block, block));
    }
    print_sum(to, "total", input->problem->answer(input->out, 0), input->want[0].value);
}

static bool show_case(const struct lesson *lesson, const struct trial *trial)
{
    const struct step *const step = lesson->self.step;
    const struct job job = job_for(step, trial);
    const struct input input = input_make(step->problem, trial, 0, lesson->options.seed);
    void *partials;
    const struct conditions how = {NAN_POISON, .repeats_faults = true, .scratch = &partials};
    const bool right = call_once(step, &input, how).right;
    const bool lucky = right && step->is_wrong_for != NULL && step->is_wrong_for(&job);

    fprintf(lesson->to, "n = %s with %u threads per block: %s\n", grouped(job.n).s, job.block,
            lucky   ? "right, but only by luck"
            : right ? "right"
                    : "WRONG");
    print_sums(lesson->to, &input, partials, job.block);
    free(partials);
    input_free(&input);
    return right && !lucky;
}

bool show_partials(const struct lesson *lesson)
{
    const struct options *const options = &lesson->options;
    const struct trials shown =
        options->one_shape ? (struct trials){&options->trial, 1} : (struct trials)TRIALS(cases);
    bool right = true;
    for (size_t i = 0; i < shown.count; i++)
        right &= show_case(lesson, &shown.list[i]);
    fprintf(lesson->to, "\n");
    return right;
}

// Prints the error in ulps, and whether it meets the tolerance of the lesson's own problem.
static void print_error(const struct lesson *lesson, const struct step *step,
                        const struct input *input)
{
    call_once(step, input, (struct conditions){NAN_POISON, .quiet = true});
    fprintf(lesson->to, " %14.2f %s", ulps_off(input, answer_of(input, input->out, 0)),
            judge(lesson->self.step, input, input->out).right ? "pass" : "FAIL");
}

void show_errors(const struct lesson *lesson)
{
    const struct problem *const problem = lesson->self.step->problem;
    const struct options *const options = &lesson->options;
    const struct trial trial =
        options->one_shape ? options->trial : launched_as(problem->simulated, &options->trial);

    fprintf(lesson->to, "\nError at n = %s, in ulps of the exact result, and this step's check:\n",
            shape_text(problem, &trial).s);
    fprintf(lesson->to, "%-20s %14s %19s\n", "", lesson->rival.name, lesson->self.name);
    for (unsigned data = 1; data < data_count(problem); data++) {
        const struct input input = input_make(problem, &trial, data, options->seed);
        fprintf(lesson->to, "%-20s", problem->data[data]);
        print_error(lesson, lesson->rival.step, &input);
        print_error(lesson, lesson->self.step, &input);
        fprintf(lesson->to, "\n");
        input_free(&input);
    }
}

static void print_bits(FILE *to, const struct step *step, const struct input *input)
{
    call_once(step, input, (struct conditions){NAN_POISON, .quiet = true});
    fprintf(to, "   0x%08" PRIx32, *(const uint32_t *)input->out);
}

void show_bits(const struct lesson *lesson)
{
    static const struct trial launches[] = {{.block = 0},
                                            {.sms = 1, .blocks_per_sm = 1},
                                            {.sms = 5, .blocks_per_sm = 1},
                                            {.block = 64, .sms = 3},
                                            {.offset_a = 1, .offset_b = 2}};
    const struct step *const step = lesson->self.step, *const rival = lesson->rival.step;
    const struct problem *const problem = step->problem;
    const struct options *const options = &lesson->options;
    const struct trial shape = options->one_shape ? options->trial : problem->simulated;

    fprintf(lesson->to, "\nThe bits of the answer:\n%13s%13s   options\n",
            rival != NULL ? lesson->rival.name : "", lesson->self.name);
    for (size_t i = 0; i < COUNT(launches); i++) {
        struct trial trial = launched_as(launches[i], &options->trial);
        trial.rows = shape.rows;
        trial.cols = shape.cols;
        const struct input input =
            input_make(problem, &trial, data_of(problem, &trial), options->seed);
        if (rival != NULL)
            print_bits(lesson->to, rival, &input);
        else
            fprintf(lesson->to, "%13s", "");
        print_bits(lesson->to, step, &input);
        fprintf(lesson->to, "  %s\n", trial_arguments(step, &trial, options).s);
        input_free(&input);
    }
}
