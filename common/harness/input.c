// One set of inputs, on the host and on the device, with its right answer.
#include "check.h"

static void fill(const struct input *input, uint64_t seed)
{
    struct random random = random_for_shape(seed, input->trial.rows, input->trial.cols);
    input->problem->fill(&input->host, &random);
    input->problem->reference(&input->host, input->want);
    device_write(input->a.data, input->host.a, input->a.bytes);
    device_write(input->b.data, input->host.b, input->b.bytes);
}

struct input input_make(const struct problem *problem, const struct trial *trial, unsigned data,
                        uint64_t seed)
{
    struct trial with_data = *trial;
    with_data.data = problem->data[data];
    const struct layout layout = layout_of(problem, &with_data);
    const size_t size_a = problem->element, size_b = element_of_b(problem);
    struct input input = {
        .problem = problem,
        .trial = with_data,
        .layout = layout,
        .host = shape_of(problem, &with_data),
        .a = buffer_alloc(layout.a * size_a, trial->offset_a * size_a, size_a, "a"),
        .b = buffer_alloc(layout.b * size_b, trial->offset_b * size_b, size_b, "b"),
        .want = host_alloc(layout.answers * sizeof(struct expected)),
        .out = host_alloc(layout.out_bytes),
    };
    input.host.data = data;
    input.host.a = host_alloc(input.a.bytes);
    input.host.b = host_alloc(input.b.bytes);
    fill(&input, seed);
    return input;
}

void input_refill(const struct input *input, uint64_t seed)
{
    memset(input->host.a, 0, input->a.bytes);
    memset(input->host.b, 0, input->b.bytes);
    memset(input->want, 0, input->layout.answers * sizeof *input->want);
    fill(input, seed);
}

void input_free(const struct input *input)
{
    buffer_free(&input->a);
    buffer_free(&input->b);
    free(input->host.a);
    free(input->host.b);
    free(input->want);
    free(input->out);
}

struct input with_own_output(const struct input *input)
{
    struct input other = *input;
    other.out = host_alloc(input->layout.out_bytes);
    return other;
}

double answer_of(const struct input *input, const void *out, size_t i)
{
    const struct problem *const problem = input->problem;
    return problem->answer_for_k != NULL ? problem->answer_for_k(out, i, input->host.k)
                                         : problem->answer(out, i);
}
