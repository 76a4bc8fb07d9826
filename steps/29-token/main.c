// Step 29's program: checks a file of the ladder on small seeded models, and on a GPU then times it
// beside the file before. Make names those two in THIS_STEP and RIVAL.
#include "reference.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef RIVAL // the baseline has none
#define RIVAL THIS_STEP
#define RIVAL_NAME THIS_NAME
#endif
extern const struct stage THIS_STEP, RIVAL;

#ifdef SIMULATED
#include "sim/sim.h"
static const bool IS_SIMULATED = true;
#define FAULTS() sim_counts().errors
#else
static const bool IS_SIMULATED = false;
#define FAULTS() 0
#endif

struct named_model {
    const char *name;
    struct reduce_model sizes;
};

// A check fills the cache, so `capacity` is its number of tokens. A large eps cannot go unnoticed.
// The simulator stops after the first two.
#define SIZES(...)                                                                                 \
    {                                                                                              \
        __VA_ARGS__, .embeddings = NULL                                                            \
    }
static const struct named_model checked[] = {
    // layers, width, hidden, heads, key heads, dimension, vocabulary, capacity, eps
    {"a narrow model", SIZES(2, 72, 40, 4, 2, 64, 37, 4, 0.25f)},
    {"a wider one", SIZES(1, 1032, 8, 1, 1, 128, 10, 2, 1e-5f)},
    {"one with a long context", SIZES(3, 200, 520, 6, 2, 64, 1001, 300, 1e-5f)},
    {"one with the longest rows", SIZES(1, 136, 16384, 8, 1, 128, 500, 3, 1e-5f)},
};

static const struct named_model timed[] = {
    {"SmolLM2-135M", SIZES(30, 576, 1536, 9, 3, 64, 49152, 512, 1e-5f)},
    {"Llama-3.2-1B", SIZES(16, 2048, 8192, 32, 8, 64, 128256, 512, 1e-5f)},
};

// The logits are about 1 in size. Every vector on the way to them is rounded to bf16, with 8 bits.
static const double BOUND = 0x1p-4;

static void *allocate(size_t count, size_t size)
{
    void *const memory = calloc(count, size);
    if (memory == NULL)
        errx(2, "the host is out of memory");
    return memory;
}

// Runs one token, fetches its logits, and returns the new length.
static int32_t run_token(const struct stage *stage, struct call *call, size_t token, int32_t length,
                         float *logits)
{
    feed(call, token, length);
    MUST(stage->run(call));
    MUST(cudaMemcpy(logits, call->logits, call->model.vocabulary * sizeof *logits,
                    cudaMemcpyDeviceToHost));
    MUST(cudaMemcpy(&length, call->length, sizeof length, cudaMemcpyDeviceToHost));
    return length;
}

// Ends the program with status 1 if the stage is wrong.
static void check(const struct stage *stage, const struct named_model *named)
{
    const struct reduce_model m = named->sizes;
    const int32_t capacity = (int32_t)m.capacity;
    const struct host_model model = seeded_model(m, 29);
    struct call call = call_with(&model);
    double *const cache =
        allocate(m.layers * m.capacity * 2 * m.key_heads * m.dimension, sizeof *cache);
    double *const want = allocate(m.vocabulary, sizeof *want), worst = 0;
    float *const got = allocate(m.vocabulary, sizeof *got);

    for (int32_t position = 0; position < capacity; position++) {
        const size_t token = m.vocabulary - 1 - (size_t)position * 7 % m.vocabulary;
        reference(&model, token, (size_t)position, cache, want);
        if (run_token(stage, &call, token, position, got) != position + 1)
            errx(1, "WRONG on %s: the length did not grow by 1", named->name);
        if (FAULTS() > 0)
            errx(1, "WRONG on %s: the simulator found the fault above", named->name);
        for (size_t i = 0; i < m.vocabulary; i++) {
            if (!(fabs(got[i] - want[i]) <= BOUND)) // NaN fails too
                errx(1, "WRONG on %s, at position %d: logit %zu is %g, and should be %g within %g",
                     named->name, position, i, got[i], want[i], BOUND);
            worst = fmax(worst, fabs(got[i] - want[i]));
        }
    }
    if (named == checked &&
        (run_token(stage, &call, 0, capacity, got) != capacity || !isnan(got[0]) ||
         run_token(stage, &call, m.vocabulary, 1, got) != 1 || !isnan(got[0])))
        errx(1, "WRONG on %s: a full cache or an unknown token must give NaN", named->name);
    printf("Right on %s, for %d tokens: no logit is off by more than %.2f.\n", named->name,
           capacity, ceil(100 * worst) / 100);
    free(cache);
    free(want);
    free(got);
    close_call(&call);
    free_model(&model);
}

static int by_value(const void *x, const void *y)
{
    return (*(const float *)x > *(const float *)y) - (*(const float *)x < *(const float *)y);
}

// The median microseconds per token, for the last tokens that fit in the cache. Unlike the other
// steps' clock, this one counts the time that the GPU waits for the host.
static double time_tokens(const struct stage *stage, struct call call)
{
    enum { ROUNDS = 11, TOKENS = 16 };
    float milliseconds[ROUNDS];
    cudaEvent_t start, stop;
    MUST(cudaEventCreate(&start));
    MUST(cudaEventCreate(&stop));
    for (int round = 0; round < ROUNDS; round++) {
        feed(&call, 0, (int32_t)call.model.capacity - TOKENS - 1);
        MUST(stage->run(&call)); // to warm up
        MUST(cudaEventRecord(start, call.stream));
        for (int i = 0; i < TOKENS; i++)
            MUST(stage->run(&call));
        MUST(cudaEventRecord(stop, call.stream));
        MUST(cudaEventSynchronize(stop));
        MUST(cudaEventElapsedTime(&milliseconds[round], start, stop));
    }
    if (call.graph != NULL)
        MUST(cudaGraphExecDestroy(call.graph));
    MUST(cudaEventDestroy(start));
    MUST(cudaEventDestroy(stop));
    qsort(milliseconds, ROUNDS, sizeof milliseconds[0], by_value);
    return 1000.0 * milliseconds[ROUNDS / 2] / TOKENS;
}

// `rival` may be NULL.
static void print_times(const struct stage *stage, const char *name, const struct stage *rival)
{
    printf(
        "\nMedian microseconds per token, with random weights and about 500 tokens before it.\n");
    printf("%14s %9s %9s %7s%s\n", "shape of", rival ? RIVAL_NAME : "", name, "GB/s",
           rival ? "  speedup" : "");
    for (size_t i = 0; i < sizeof timed / sizeof timed[0]; i++) {
        const struct reduce_model m = timed[i].sizes;
        const size_t bytes = (weight_count(m) + m.vocabulary * m.width) * sizeof(uint16_t);
        size_t available, total;
        MUST(cudaMemGetInfo(&available, &total));
        if (available < bytes / 3 * 4) { // the embeddings and the cache need room too
            printf("%14s left out: the GPU has too little free memory\n", timed[i].name);
            continue;
        }
        const struct call call = call_to_time(m);
        const double time = time_tokens(stage, call), before = rival ? time_tokens(rival, call) : 0;
        if (rival != NULL)
            printf("%14s %9.1f %9.1f %7.0f  %.2fx\n", timed[i].name, before, time,
                   (double)bytes / time / 1000, before / time);
        else
            printf("%14s %9s %9.1f %7.0f\n", timed[i].name, "", time, (double)bytes / time / 1000);
        close_call(&call);
    }
}

static bool can_run(const struct stage *stage)
{
    return stage->can_run == NULL || stage->can_run();
}

int main(int argc, char **argv)
{
    const bool check_only =
        argc == 2 && (strcmp(argv[1], "--check") == 0 || strcmp(argv[1], "--sanitize") == 0);
    if (argc > 1 && !check_only) {
        const bool wants_help = strcmp(argv[1], "--help") == 0;
        fprintf(wants_help ? stdout : stderr,
                "Usage: %s [--check]\n%s. Checks itself, then times itself on a GPU.\n\n"
                "  --check      check, and measure nothing\n"
                "  --sanitize   the same, for compute-sanitizer. This step has no other option.\n\n"
                "Exit status: 0 right, 1 a wrong answer or a fault, 2 could not run.\n",
                argv[0], THIS_STEP.title);
        return wants_help ? 0 : 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct cudaDeviceProp gpu;
    MUST(cudaGetDeviceProperties(&gpu, 0));

    const struct stage *stage = &THIS_STEP, *rival = &RIVAL;
    const char *name = THIS_NAME;
    if (!can_run(stage) && can_run(rival)) {
        printf("%s needs sm_90 and CUDA 12 for dependent launch, so only %s runs here.\n", name,
               RIVAL_NAME);
        stage = rival;
        name = RIVAL_NAME;
    }
    printf("%s: %s\nOn %s.\n\n", name, stage->title, IS_SIMULATED ? "the CPU simulator" : gpu.name);
    for (size_t i = 0; i < (IS_SIMULATED ? 2 : sizeof checked / sizeof checked[0]); i++)
        check(stage, &checked[i]);
    if (!check_only && !IS_SIMULATED)
        print_times(stage, name, rival != stage ? rival : NULL);
    return 0;
}
