// Turns CUDA's declarations and launches into C++ that calls the simulator.
// No edit adds a line, so the compiler and the debugger see the user's own line numbers.
#include "rewrite.h"

// The runtime copies these references to the program's checked twin: see common/sim/compile.
#define IN_SECTION "__attribute__((used, no_reorder, section(\"sim_references\")))"
#define OF_THIS_FILE "__attribute__((abi_tag(\"sim_own\")))" // ../compile makes such names local

// No other function has this alignment, so assembly.c can tell device functions by it.
#define MARK_OF_DEVICE_CODE "__attribute__((aligned(64)))"

// The names of the kernels and of the device functions defined so far, and of the kernels that
// were declared with __cluster_dims__ ahead of their definitions.
static struct list kernels, functions, clustered;

static bool has_static_locals;

bool opens_launch(const struct token *t)
{
    return is(t, "< < <") && !is(t - 1, "operator");
}

static bool is_identifier(const struct token *t)
{
    return is(t, "NAME") && !is(t, "else|do|return");
}

// Walks back from <<< over an expression such as ns::k<T, 4>, table[i] or (*pointer).
static struct token *start_of_kernel(struct token *t)
{
    t--;
    if (is(t, ")") && !is_identifier(partner(t) - 1))
        return partner(t);
    if (is(t, "]|)|>") && !is(t - 1, "- >"))
        return start_of_kernel(partner(t));
    if (is(t - 1, "::") && !is_identifier(t - 2) && !is(t - 2, ">"))
        return t - 1;
    return is(t - 1, "::|.")  ? start_of_kernel(t - 1)
           : is(t - 2, "- >") ? start_of_kernel(t - 2)
                              : t;
}

// k<<<shape>>>(arguments) becomes sim::launch(three ways to reach k, shape)(arguments).
static void rewrite_launch(struct token *open)
{
    struct token *close = until(open + 3, "> > > (");
    if (close >= until(open + 3, ";"))
        return; // the compiler will say what is wrong with it
    struct token *first = start_of_kernel(open);
    const char *k = spell(first, open);
    for (struct token *t = first; t < open + 3; t++)
        t->instead = "";
    open->instead =
        words(" sim::launch([&](auto sim_0) -> decltype(sim::address_of(sim_0, %s)) "
              "{ return %s; }, [&](auto sim_p) -> decltype(*sim_p = %s) { return *sim_p = %s; }, "
              "[=](auto... sim_a) { %s(sim::moved(sim_a)...); }, sim::shape(",
              k, k, k, k, k);
    close[0].instead = close[1].instead = ")";
    close[2].instead = "";
}

// (void *)kernel would lose the parameter types that cudaLaunchCooperativeKernel needs.
static void rewrite_cast(struct token *star)
{
    struct token *operand = star + (is(star + 1, ">") ? 3 : 2), *name = operand;
    while (is(name, "(|&|::") || is(name + 1, "::"))
        name++;
    const struct token *call = star - (is(star - 2, "const") ? 5 : 4);
    if (has(kernels, name->text) || is(call, "cudaLaunchCooperativeKernel|cudaLaunchKernel"))
        operand->before = "(void *)(sim::kernel)";
}

struct token *start_of_declaration(struct token *t)
{
    while (*t[-1].text && !is(t - 1, ";|{|}|:") &&
           (!is(t - 1, ")") || is(partner(t - 1) - 1, ATTRIBUTES)))
        t = is(t - 1, ")") ? partner(t - 1) : t - 1;
    return t;
}

// Takes these words out, and an attribute's arguments with it.
static void drop(struct token *first, const struct token *end, const char *pattern)
{
    for (struct token *t = first; (t = among(t, end, pattern)); t++)
        for (struct token *last = is(t, ATTRIBUTES) ? skip(t + 1) - 1 : t; last >= t; last--)
            last->instead = "";
}

// The name that the declarator at or after `t` declares.
static struct token *declared_name(struct token *t)
{
    t = find(t, ";|,|=|[|(");
    if (is(t, "( *"))
        return t + 2;
    if (is(t - 1, "}")) // its initial value
        t = partner(t - 1);
    while (is(t - 1, ")"))
        t = partner(t - 1) - 1;
    return t - 1;
}

// Each variable becomes a reference to memory that the runtime owns, and so can watch:
//     __shared__ T a[N];    typedef T sim_a[N]; static sim_a &a = sim::declared<...>("a");
//     __device__ T x = 1;   static T sim_x = 1; static auto &x = sim::variable("x", ..., sim_x);
void rewrite_variables(struct token *keyword)
{
    struct token *first = start_of_declaration(keyword), *name = declared_name(keyword), *end;
    const bool shared = among(first, name, "__shared__"), external = among(first, name, "extern");
    const char *space = among(first, name, "__managed__")    ? "SIM_MANAGED"
                        : among(first, name, "__constant__") ? "SIM_CONSTANT"
                                                             : "SIM_GLOBAL";
    drop(first, name, SPACES);
    if (!shared &&
        (among(first, name, "constexpr") ||
         (among(first, name, "const") && !among(first, name, "*") && !is(name + 1, "["))))
        return; // it may be needed as a constant expression
    if (!shared && external)
        lacks(name, "__device__ or __constant__ variables that are extern: pass a pointer instead");
    drop(first, name, "static|extern|inline");
    has_static_locals |= !shared && keyword->side != OUTSIDE;
    keyword->instead = shared ? "typedef" : "static";
    const char *references = "";
    for (;; name = declared_name(end + 1)) {
        end = until(name - is(name + 1, ")") * 2, ";|,");
        const char *n = name->text, *ours = name->instead = words("sim_v_%s", n);
        if (shared && (among(name, end, "=") || is(name + 1, "{")))
            lacks(name, "initial values for __shared__ variables, nor has CUDA: let one thread "
                        "set it, and then call __syncthreads()");
        const char *start =
            !shared    ? words("sim::variable(\"%s\", %s, %s)", n, space, ours)
            : external ? words("*(%s *)sim_dynamic_shared(\"%s\"); const int sim_n_%s = "
                               "sim_name_dynamic_shared(\"%s\", sim::element<%s>)",
                               ours, n, n, n, ours)
                       : words("sim::declared<sizeof(%s), %s>(\"%s\", [] {})", ours, ours, n);
        references = words("%s static %s &%s %s = %s;", references, shared ? ours : "auto", n,
                           keyword->side == OUTSIDE ? IN_SECTION : OF_THIS_FILE, start);
        if (!is(end, ","))
            break;
    }
    if (shared)
        drop(first, end, "__attribute__|alignas"); // every array gets the strictest alignment
    end->after = references;
}

static bool calls_itself(const struct token *name, struct token *body)
{
    for (const struct token *t = body, *end = partner(body); t < end; t++)
        if (same(t->text, name->text) && is(t + 1, "(") && !is(t - 1, ".|>|::"))
            return !has(functions, name->text); // otherwise, presumably, it calls an overload
    return false;
}

// The brace that opens a function's body, past any member initialisers, or else its semicolon.
static struct token *find_body(struct token *t)
{
    t = until(t, ";|{|:");
    if (is(t, ":"))
        for (t = until(t, ";|{"); is(t - 1, "NAME {");)
            t = until(skip(t), ";|{");
    return t;
}

// From __launch_bounds__(a, b > c ? b : c), the call "sim::launch_bounds<(a), (b > c ? b : c)>();".
static const char *announced(struct token *attribute, const char *function)
{
    if (!attribute)
        return "";
    const char *text = "";
    for (struct token *t = attribute + 2; t < partner(attribute + 1); t = until(t, ",|)") + 1)
        text = words("%s%s(%s)", text, *text ? ", " : "", spell(t, until(t, ",|)")));
    return words(" sim::%s<%s>();", function, text);
}

// A kernel announces itself. A device function is inlined, or gcc would hide from the hooks the
// structs that it takes and returns.
static void rewrite_function(struct token *keyword, struct token *open)
{
    struct token *first = start_of_declaration(keyword), *body = find_body(open);
    struct token *name =
        is(open - 1, ">") && !is(open - 2, "operator") ? partner(open - 1) - 1 : open - 1;
    struct token *cluster = among(first, body, "__cluster_dims__");
    const bool kernel = among(first, open, "__global__");
    drop(first, open, SPACES "|__launch_bounds__|__cluster_dims__");
    for (struct token *t = first; (t = among(t, open, "__noinline__")); t++)
        t->instead = is(t - 1, "(") ? NULL : "";
    if (kernel)
        append(&kernels, name->text);
    has_own_atomic_add |= is(name, "atomicAdd");
    keyword->instead = MARK_OF_DEVICE_CODE;
    if (cluster && !is(body, "{"))
        append(&clustered, name->text);
    if (!is(body, "{"))
        return;
    if (kernel && !cluster && has(clustered, name->text))
        lacks(name, "__cluster_dims__ on a declaration alone: repeat it on the definition");
    rewrite_body(open, body, among(first, open, "__host__") ? BOTH : DEVICE,
                 !among(first, open, "constexpr"));
    if (kernel) {
        keyword->instead = MARK_OF_DEVICE_CODE " __attribute__((used, noinline, noipa))";
        body->after = words(" sim_enter_kernel(__func__);%s%s",
                            announced(among(first, body, "__launch_bounds__"), "launch_bounds"),
                            announced(cluster, "cluster_dims"));
        partner(body)->before = is_fast ? "" : "sim_reach_end();";
    } else if (!among(first, open, "__noinline__|noinline|virtual") && !calls_itself(name, body)) {
        keyword->instead = MARK_OF_DEVICE_CODE " __attribute__((always_inline))";
        append(&functions, name->text);
    }
}

static void rewrite_declaration(struct token *keyword)
{
    const bool on_host_too = is(keyword - 1, "__host__");
    if (is(keyword - 1 - on_host_too, "]")) { // a lambda
        keyword->instead = "";
        if (is(find_body(keyword), "{"))
            rewrite_body(keyword, find_body(keyword), on_host_too ? BOTH : DEVICE, false);
        return;
    }
    struct token *stop = find(keyword, ";|,|=|[|(|operator");
    if (is(stop, "operator"))
        stop = until(stop + 2, "(");
    if (is(stop, "(") && !is(stop, "( *"))
        rewrite_function(keyword, stop);
    else
        rewrite_variables(keyword);
}

const char *rewrite(void)
{
    bool wide = false; // for runtime/access.c: whether the file names a vector of 16 bytes or more
    for (struct token *t = tokens; *t->text; t++) {
        wide |= is(t, "float4|int4|uint4|double2|double4|long2|ulong2|longlong2|ulonglong2") ||
                is(t, "aligned|alignas ( 16");
        if (t->instead)
            continue;
        if (is(t, SPACES))
            rewrite_declaration(t);
        else if (is(t, "struct|class|union"))
            note_member_arrays(t);
        else if (is(t, "__host__"))
            t->instead = "";
        else if (opens_launch(t))
            rewrite_launch(t);
        else if (is(t - 1, "void * )") || is(t - 1, "void * > ("))
            rewrite_cast(t);
        else if (is(t, "cudaTextureObject_t|tex1Dfetch|tex1D|tex2D|tex3D|cudaBindTexture"))
            lacks(t, "textures");
        else if (is(t, "__shfl|__shfl_up|__shfl_down|__shfl_xor|__ballot|__any|__all"))
            refuse(t,
                   words("unsupported: no GPU since Volta has %s: write %s_sync(0xffffffff, "
                         "...), whose new first argument is the mask of the lanes that take part",
                         t->text, t->text));
    }
    const char *ending = words(
        "%s%s\nstatic const int sim_announced = 0%s",
        has_static_locals ? "\nstruct sim_has_static_locals;" : "",
        wide ? "\nextern \"C\" __attribute__((weak)) const char sim_has_wide_vectors = 1;" : "",
        guarded_updates);
    for (size_t i = users_files.count; i-- > 0;)
        ending = words("%s + sim_source(%s)", ending, users_files.items[i]);
    return words("%s;", ending);
}
