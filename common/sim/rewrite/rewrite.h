// What the parts of the rewriter share.
#define _GNU_SOURCE
#include "../../words/words.h"

#include <ctype.h>

// Where a token is: in a function that runs only on the device, on both sides, or in neither.
enum side { OUTSIDE, DEVICE, BOTH };

// tokens.c: the user's part of preprocessed C++, as tokens that can be edited without moving any
// line. Punctuation is one token per character, except "::". Empty tokens stand at both ends.
struct token {
    const char *gap; // what comes before it: spaces, directives and system headers
    const char *text;
    const char *file; // as a string literal
    long line;
    enum side side;
    bool is_declared;                     // it is the name of a local, in its declaration
    const char *before, *instead, *after; // the edits; `instead` is NULL if the text stays
};

extern struct token *tokens;
extern struct list users_files; // neither system headers nor the simulator's; the main one first

char *read_all(FILE *from);
void read_tokens(char *text);
void write_tokens(void);
char *spell(const struct token *first, const struct token *end);
bool starts(const char *text, const char *prefix);

// Whether the tokens from `t` on fit a pattern, such as "void * )" or "if|for (". A space leads to
// the next token, and a bar to another choice for the same token. NAME is any identifier.
bool is(const struct token *t, const char *pattern);
struct token *among(struct token *first, const struct token *end, const char *pattern); // or NULL

struct token *partner(struct token *bracket); // in either direction; angle brackets count too
struct token *skip(struct token *t);          // the next token, past a whole (), [] or {}
struct token *until(struct token *t, const char *pattern); // skips to it, or else to the end

// The same, but it skips template arguments and attributes too.
struct token *find(struct token *t, const char *pattern);

#define SPACES "__global__|__device__|__shared__|__constant__|__managed__"
#define ATTRIBUTES "__attribute__|alignas|__launch_bounds__|__cluster_dims__|decltype|noexcept"

// main.c. `is_fast` leaves out the checks of locals. `is_relaxed` is --expt-relaxed-constexpr.
extern bool is_fast, is_relaxed;
void refuse(const struct token *at, const char *why);
void lacks(const struct token *at, const char *feature);

// rewrite.c: edits the tokens, and returns the text that must follow them.
const char *rewrite(void);
void rewrite_variables(struct token *keyword);
bool opens_launch(const struct token *t);
struct token *start_of_declaration(struct token *t);

// body.c: a struct or union; and a device function, from its parameters to the end of its body.
extern bool has_own_atomic_add, has_bit_fields; // in the program so far
extern const char *guarded_updates;             // calls that announce them
void note_member_arrays(struct token *keyword);
void rewrite_body(struct token *parameters, struct token *body, enum side side, bool check_locals);

// assembly.c. `fast` may be NULL.
void inspect_assembly(const char *checked, const char *fast);
