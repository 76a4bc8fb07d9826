// launches THREADS_PER_SM BLOCKS_PER_SM [KERNEL REGISTERS]...
//
// Runs a step's host code with no GPU, by standing in for the CUDA runtime. The arguments describe
// an SM, and what ptxas says of each kernel. It fails if a grid that follows the number of SMs has
// more blocks than fit on them at once.
//
// Some grids are meant to fill the GPU several times. For those, AIM in the environment says how
// many blocks per SM are allowed, before the grid is rounded up to the same number for each row.
#include "harness/device.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const struct step THIS_STEP;

// An SM has four register files. A warp takes its registers from one of them, 256 at a time.
enum { REGISTER_FILES = 4, REGISTERS_PER_FILE = 16384, REGISTER_UNIT = 256 };
enum { SMS = 50, MAX_KERNELS = 32, MAX_LAUNCHES = 8 };

struct dim3 {
    unsigned x, y, z;
};

struct kernel {
    const void *function;
    const char *name;
};

struct launch {
    const struct kernel *kernel;
    struct dim3 grid, block;
};

struct call {
    struct launch launches[MAX_LAUNCHES];
    size_t count;
};

struct device device;

static char **arguments;
static struct kernel kernels[MAX_KERNELS];
static size_t kernel_count;
static struct launch pending;
static struct call this_call;

static size_t number(const char *text)
{
    return strtoul(text, NULL, 10);
}

static size_t least(size_t x, size_t y)
{
    return x < y ? x : y;
}

static size_t volume(struct dim3 size)
{
    return (size_t)size.x * size.y * size.z;
}

static const struct kernel *kernel_of(const void *function)
{
    for (size_t i = 0; i < kernel_count; i++)
        if (kernels[i].function == function)
            return &kernels[i];
    errx(2, "a kernel was never registered");
}

static size_t registers_of(const struct kernel *kernel)
{
    for (char **pair = arguments + 3; pair[0] != NULL && pair[1] != NULL; pair += 2)
        if (strcmp(pair[0], kernel->name) == 0)
            return number(pair[1]);
    errx(2, "ptxas said nothing of %s", kernel->name);
}

static size_t blocks_with_threads(size_t block)
{
    return least(device.threads_per_sm / WARP / ((block + WARP - 1) / WARP), device.blocks_per_sm);
}

static size_t blocks_that_fit(const struct kernel *kernel, size_t block)
{
    const size_t units = (registers_of(kernel) * WARP + REGISTER_UNIT - 1) / REGISTER_UNIT;
    const size_t warps = REGISTERS_PER_FILE / (units * REGISTER_UNIT) * REGISTER_FILES;
    return least(warps / ((block + WARP - 1) / WARP), blocks_with_threads(block));
}

// What a step calls, and what nvcc's own code calls for it in CUDA 12 and 13.
// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

void __cudaRegisterFunction(void **module, const void *function, const char *name)
{
    (void)module;
    if (kernel_count == MAX_KERNELS)
        errx(2, "too many kernels");
    kernels[kernel_count++] = (struct kernel){function, name};
}

int __cudaPushCallConfiguration(struct dim3 grid, struct dim3 block)
{
    pending = (struct launch){NULL, grid, block};
    return 0;
}

int __cudaGetKernel(const void **kernel, const void *function)
{
    *kernel = function;
    return 0;
}

int __cudaLaunchKernel(const void *function)
{
    pending.kernel = kernel_of(function);
    if (this_call.count < MAX_LAUNCHES)
        this_call.launches[this_call.count++] = pending;
    return 0;
}

int cudaLaunchKernel(const void *function)
{
    return __cudaLaunchKernel(function);
}

int cudaLaunchCooperativeKernel(const void *function, struct dim3 grid, struct dim3 block)
{
    __cudaPushCallConfiguration(grid, block);
    return __cudaLaunchKernel(function);
}

// A cudaLaunchConfig_t starts with the grid and the block.
int cudaLaunchKernelExC(const struct dim3 *config, const void *function)
{
    return cudaLaunchCooperativeKernel(function, config[0], config[1]);
}

int cudaOccupancyMaxPotentialClusterSize(int *blocks)
{
    *blocks = 8;
    return 0;
}

int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *function,
                                                           int block)
{
    *blocks = (int)blocks_that_fit(kernel_of(function), (size_t)block);
    return 0;
}

#define DOES_NOTHING(name)                                                                         \
    long name(void)                                                                                \
    {                                                                                              \
        return 0;                                                                                  \
    }
DOES_NOTHING(__cudaRegisterFatBinary)
DOES_NOTHING(__cudaRegisterFatBinaryEnd)
DOES_NOTHING(__cudaUnregisterFatBinary)
DOES_NOTHING(__cudaRegisterVar)
DOES_NOTHING(__cudaInitModule)
DOES_NOTHING(__cudaPopCallConfiguration)
DOES_NOTHING(cudaMemsetAsync)
DOES_NOTHING(cudaMemcpy)
DOES_NOTHING(cudaFuncSetAttribute)
DOES_NOTHING(cudaFuncGetAttributes)
DOES_NOTHING(cudaGetDevice)
DOES_NOTHING(cudaGetLastError)
DOES_NOTHING(cudaDeviceGetAttribute)
// NOLINTEND(bugprone-reserved-identifier)

// The harness calls these two only when it makes inputs. The real ones would need a device linked.
void *host_alloc(size_t bytes)
{
    return malloc(bytes);
}

size_t device_free_bytes(void)
{
    return 0;
}

static struct call call_step(const struct trial *trial, unsigned sms)
{
    static _Alignas(256) float memory[4]; // only kernels would look at it
    device.sms = sms;
    struct job job = job_for(&THIS_STEP, trial);
    job.a = memory + trial->offset_a;
    job.b = memory + trial->offset_b;
    job.out = job.scratch = job.state = memory;
    this_call.count = 0;
    THIS_STEP.run(&job);
    return this_call;
}

static size_t most_blocks(const struct launch *launch, size_t rows)
{
    const char *const aim = getenv("AIM");
    if (aim != NULL)
        return (SMS * number(aim) + rows - 1) / rows * rows;
    return SMS * blocks_that_fit(launch->kernel, volume(launch->block));
}

// Returns how many launches are too large. A grid that is the same on twice the SMs follows only
// the size of the input, and is meant to run in waves.
static unsigned check_trial(const struct trial *trial)
{
    const struct call call = call_step(trial, SMS), doubled = call_step(trial, 2 * SMS);
    unsigned too_large = 0;
    for (size_t i = 0; i < least(call.count, doubled.count); i++) {
        const struct launch *const launch = &call.launches[i];
        const size_t blocks = volume(launch->grid);
        if (blocks == volume(doubled.launches[i].grid) ||
            (launch->grid.y == 1 && doubled.launches[i].grid.y > 1))
            continue; // or else the step chose not to share out its work on the smaller GPU
        const size_t fit = most_blocks(launch, trial->rows);
        printf("%s: %zu blocks, and %zu fit: %s at %zu x %zu\n", blocks > fit ? "too many" : "fits",
               blocks, fit, launch->kernel->name, trial->rows, trial->cols);
        too_large += blocks > fit;
    }
    return too_large;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        errx(2, "usage: launches THREADS_PER_SM BLOCKS_PER_SM [KERNEL REGISTERS]...");
    arguments = argv;
    device.threads_per_sm = (unsigned)number(argv[1]);
    device.blocks_per_sm = (unsigned)number(argv[2]);
    const struct trials benched = THIS_STEP.problem->benched;
    unsigned too_large = 0;
    for (size_t i = 0; i < benched.count; i++) {
        struct trial trial = benched.list[i];
        if (THIS_STEP.max_rows != 0 && trial.rows > THIS_STEP.max_rows)
            continue;
        too_large += check_trial(&trial);
        trial.offset_b = 1; // a step may have another kernel for that
        too_large += check_trial(&trial);
    }
    return too_large > 0;
}
