// The questions of a worksheet. Their sizes are random, and the simulator works out the answers.
#include "questions.h"

#include "kernels.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const question_titles[QUESTIONS] = {"Garbage", "Bank conflicts", "A wrong partial sum",
                                                "Sectors"};

static unsigned between(struct random *random, unsigned least, unsigned most)
{
    return least + (unsigned)random_below(random, most - least + 1);
}

static void ask_garbage(struct random *random, struct question *q)
{
    const unsigned block = 32 * between(random, 2, 8), full = between(random, 1, 3);
    const unsigned n = full * block + between(random, 1, block - 2);
    float slots[MOST_THREADS];
    run_guarded_load(n, block, slots);
    unsigned first = 0;
    while (first < block && !isnan(slots[first]))
        first++;
    q->given = words(
        "There are n = %u elements, and just enough blocks of %u threads to cover them.", n, block);
    q->code = "guarded-load.inc";
    q->wanted = "Which block has garbage in its slots after this, and in which slots?";
    q->answer = words("block %u: slots %u to %u", full, first, block - 1);
}

static void describe_read(struct question *q, const char *memory, unsigned lanes, unsigned first,
                          unsigned stride)
{
    q->given = words("One warp reads floats from %s.\nlanes = %u, first = %u, stride = %u", memory,
                     lanes, first, stride);
    q->code = "strided-read.inc";
}

static void ask_conflicts(struct random *random, struct question *q)
{
    const unsigned lanes = between(random, 17, 32), first = between(random, 1, 31);
    const unsigned stride = 2 * between(random, 1, 14);
    describe_read(q, "shared memory, which has 32 banks", lanes, first, stride);
    q->wanted = "How many bank conflicts are there? Count the passes beyond the first.";
    q->answer = words("%" PRIu64, run_read(true, lanes, first, stride).bank_conflicts);
}

enum { MOST_SLOTS = 12 };

struct tree {
    unsigned block, wrong; // the size of the blocks, and the one whose sum is wrong
    float a[TREE_BLOCKS * MOST_SLOTS], got[TREE_BLOCKS], want[TREE_BLOCKS];
};

// Many elements are 0, so that a block can lose some and still be right. Returns how many are not.
static unsigned try_tree(struct random *random, struct tree *tree)
{
    memset(tree->want, 0, sizeof tree->want);
    for (unsigned i = 0; i < TREE_BLOCKS * tree->block; i++) {
        tree->a[i] = between(random, 0, 2) == 0 ? 0.0f : (float)between(random, 1, 9);
        tree->want[i / tree->block] += tree->a[i];
    }
    run_halving_tree(tree->a, tree->block, tree->got);
    unsigned count = 0;
    for (unsigned b = 0; b < TREE_BLOCKS; b++)
        if (tree->got[b] != tree->want[b]) {
            tree->wrong = b;
            count++;
        }
    return count;
}

static void ask_partial_sum(struct random *random, struct question *q)
{
    static const unsigned blocks[] = {5, 6, 9, 10};
    struct tree tree = {.block = blocks[between(random, 0, 3)]};
    while (try_tree(random, &tree) != 1)
        continue;
    struct words rows = {""};
    for (unsigned i = 0; i < TREE_BLOCKS * tree.block; i++) {
        if (i % tree.block == 0)
            rows = words("%s\nblock %u:", rows.s, i / tree.block);
        rows = words("%s %.0f", rows.s, tree.a[i]);
    }
    q->given =
        words("Three blocks of %u threads add up these slots. Each then writes slots[0] as its "
              "partial sum.%s",
              tree.block, rows.s);
    q->code = "halving-tree.inc";
    q->wanted = "Which partial sum is wrong? What is it, and what should it be?";
    q->answer = words("block %u: %.0f instead of %.0f", tree.wrong, tree.got[tree.wrong],
                      tree.want[tree.wrong]);
}

static void ask_sectors(struct random *random, struct question *q)
{
    const unsigned lanes = between(random, 17, 32), first = between(random, 1, 31);
    const unsigned stride = between(random, 1, 7);
    describe_read(q, "global memory, where a[0] starts a 32-byte sector", lanes, first, stride);
    q->wanted = "How many sectors does the warp fetch?";
    q->answer = words("%" PRIu64, run_read(false, lanes, first, stride).sectors);
}

void ask(struct random *random, struct question questions[QUESTIONS])
{
    ask_garbage(random, &questions[0]);
    ask_conflicts(random, &questions[1]);
    ask_partial_sum(random, &questions[2]);
    ask_sectors(random, &questions[3]);
}
