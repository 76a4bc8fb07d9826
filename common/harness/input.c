// One set of inputs, on the host and on the device, with its right answer.
#include "input.h"

#include "device.h"

#include <stdlib.h>

static struct buffer upload(const void *host, size_t count, size_t offset, size_t element,
                            const char *name)
{
    const struct buffer buffer = buffer_alloc(count * element, offset * element, element, name);
    device_write(buffer.data, host, buffer.bytes);
    return buffer;
}

struct input input_make(const struct problem *problem, const struct trial *trial, unsigned data,
                        uint64_t seed)
{
    struct trial with_data = *trial;
    with_data.data = problem->data[data];
    const struct layout layout = layout_of(problem, &with_data);
    const struct sample host = {
        .shape = shape_of(problem, &with_data),
        .data = data,
        .a = host_alloc(layout.a * problem->element),
        .b = host_alloc(layout.b * element_of_b(problem)),
    };

    struct random random = random_for_shape(seed, trial->rows, trial->cols);
    problem->fill(&host, &random);

    struct expected *const want = host_alloc(layout.answers * sizeof *want);
    problem->reference(&host, want);
    return (struct input){
        .problem = problem,
        .trial = with_data,
        .layout = layout,
        .host = host,
        .a = upload(host.a, layout.a, trial->offset_a, problem->element, "a"),
        .b = upload(host.b, layout.b, trial->offset_b, element_of_b(problem), "b"),
        .want = want,
    };
}

void input_free(const struct input *input)
{
    buffer_free(&input->a);
    buffer_free(&input->b);
    free(input->host.a);
    free(input->host.b);
    free(input->want);
}

double answer_of(const struct input *input, const void *out, size_t i)
{
    const struct problem *const problem = input->problem;
    return problem->answer_for_k != NULL ? problem->answer_for_k(out, i, input->host.k)
                                         : problem->answer(out, i);
}
