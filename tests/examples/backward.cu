// backward ROWS COLS OFFSET: the norms' backward pass of examples/pytorch, against double.
#include "../../examples/pytorch/backward.cu" // NOLINT(bugprone-suspicious-include)

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const float EPS = 0.25f;

// Exactly `count` elements, after `offset` that are not written, so that a stray access is seen.
template <class T> static T *random_array(size_t count, size_t offset)
{
    T *array = NULL;
    cudaMallocManaged(&array, (offset + count) * sizeof *array);
    for (size_t i = 0; i < count; i++)
        array[offset + i] = (T)(float)(2 * drand48() - 0.5);
    return array + offset;
}

// One rounding to T, and float's error in a sum whose terms add up to at most `terms`.
template <class T> static bool is_near(T got, double want, double terms)
{
    return fabs((float)got - want) <= (sizeof(T) == 2 ? fabs(want) / 256 : 0) + terms / 100000;
}

// The rows of x have gaps between them. RMSNorm gets weights, and so does LayerNorm in float.
template <class T> static size_t count_wrong(size_t rows, size_t cols, size_t offset, bool centred)
{
    const size_t stride = cols + 8;
    const T *dy = random_array<T>(rows * cols, 0), *x = random_array<T>(rows * stride - 8, offset);
    const T *w = centred && sizeof(T) == 2 ? NULL : random_array<T>(cols, 0);
    T *dx = random_array<T>(rows * cols, 0), *dw = random_array<T>(cols, 0);
    float *partials = NULL;
    cudaMalloc(&partials, partial_rows(rows) * cols * sizeof *partials);
    size_t wrong = norm_backward(dy, x, stride, w, dx, dw, partials, rows, cols, EPS, centred, 0) !=
                   cudaSuccess;
    wrong += cudaDeviceSynchronize() != cudaSuccess;

    double *sums = (double *)calloc(cols, sizeof *sums);
    for (size_t row = 0; row < rows; row++, dy += cols, x += stride, dx += cols) {
        double mean = 0, mean_g = 0, squares = 0, dot = 0;
        for (size_t i = 0; i < cols && centred; i++)
            mean += (float)x[i] / (double)cols;
        for (size_t i = 0; i < cols; i++) {
            const double g = (double)(float)dy[i] * (w != NULL ? (float)w[i] : 1) / cols;
            squares += pow((float)x[i] - mean, 2) / cols;
            dot += g * ((float)x[i] - mean);
            mean_g += centred ? g : 0;
        }
        const double scale = 1 / sqrt(squares + EPS);
        for (size_t i = 0; i < cols; i++) {
            const double g = (double)(float)dy[i] * (w != NULL ? (float)w[i] : 1) - mean_g;
            wrong += !is_near(dx[i], scale * g - ((float)x[i] - mean) * pow(scale, 3) * dot, 2);
            sums[i] += scale * (float)dy[i] * ((float)x[i] - mean);
        }
    }
    for (size_t col = 0; col < cols; col++)
        wrong += !is_near(dw[col], sums[col], 2.0 * rows);
    free(sums);
    return wrong;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const size_t rows = atol(argv[1]), cols = atol(argv[2]), offset = atol(argv[3]);
    const size_t wrong = count_wrong<bf16>(rows, cols, offset, false) +
                         count_wrong<__half>(rows, cols, offset, true) +
                         count_wrong<float>(rows, cols, offset, true);
    printf("%zu wrong\n", wrong);
    return wrong != 0;
}
