// What the parts of the rewriter share.
#ifndef REWRITE_H
#define REWRITE_H

#include "tokens.h"

#define SPACES " __global__ __device__ __shared__ __constant__ __managed__ "

// No other function has this alignment, so assembly.c can tell device functions by it.
#define MARK_OF_DEVICE_CODE "__attribute__((aligned(64)))"

// main.c
extern struct options {
    bool fast;    // leave out the checks of local variables
    bool relaxed; // as with nvcc's --expt-relaxed-constexpr
} options;
void refuse(const struct token *at, const char *why);
void lacks(const struct token *at, const char *feature);

// rewrite.c: edits the tokens, and returns the text that must follow them.
const char *rewrite(const struct source *source);
void rewrite_variables(struct token *first, struct token *keyword);
bool opens_launch(const struct token *t);
struct token *start_of_declaration(struct token *t);
struct token *end_of_declarator(struct token *t);
struct token *find(struct token *t, const char *stops);
struct token *word_among(struct token *first, const struct token *end, const char *words);

// body.c: a struct or union; and a device function, from its parameters to the end of its body.
extern bool has_own_atomic_add, has_bit_fields; // in the program so far
extern const char *guarded_updates;             // calls that announce them
void note_member_arrays(struct token *keyword);
void rewrite_body(struct token *parameters, struct token *body, enum side side, bool check_locals);

// assembly.c. `fast` may be NULL.
void inspect_assembly(const struct source *tokens, const char *checked, const char *fast);

#endif
