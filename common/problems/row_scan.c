// Prefix sums of each row. a, out: rows x cols floats. out[r][c] = a[r][0] + ... + a[r][c].
#include "scan.h"

void scan_fill(const struct sample *sample, struct random *random)
{
    float *const a = sample->a;
    fill_terms(a, sample->rows * sample->cols, sample->cols, sample->data, random);
    // A huge value must not disturb the sums that come before it.
    for (size_t row = 0; sample->data == SPIKED && sample->cols > 0 && row < sample->rows; row++)
        a[row * sample->cols + random_below(random, sample->cols)] *= 0x1p24f;
}

void scan_reference(const struct sample *sample, struct expected *want)
{
    const float *a = sample->a;
    for (size_t row = 0; row < sample->rows; row++) {
        struct expected so_far = {0, 0};
        for (size_t col = 0; col < sample->cols; col++) {
            add_term(&so_far, *a++);
            *want++ = so_far;
        }
    }
}

// The last few have rows that end at, inside and far beyond the tiles of step 22's aside.
static const struct trial checked[] = {{.rows = 3, .cols = 2048},
                                       {.rows = 2, .cols = 6151},
                                       {.rows = 7, .cols = 512, .block = 32},
                                       {.rows = 2, .cols = 19001, .block = 32}};
static const struct trial shown[] = {{.rows = 256, .cols = 2048}, {.rows = 8192, .cols = 2048}};
static const struct trial benched[] = {
    {.rows = 256, .cols = 2048}, {.rows = 8192, .cols = 2048}, {.rows = 131072, .cols = 2048}};

const struct problem row_scan_problem = {
    .name = "row-scan",
    .matrix = true,
    .element = sizeof(float),
    .data = {"small integers", "positive floats", "floats with a spike", "signed floats"},
    .layout = float_for_each_element,
    .fill = scan_fill,
    .reference = scan_reference,
    .answer = float_answer,
    .tolerance = row_rounding,
    .large_output = true,
    .checked = TRIALS(checked),
    .shown = TRIALS(shown),
    .simulated = {.rows = 32, .cols = 2048},
    .benched = TRIALS(benched),
    .on_random_shapes = {"step16", "step22-rows"},
};
