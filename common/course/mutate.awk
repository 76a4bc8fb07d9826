# Makes one small mistake in a solution: in a bound, a guard, a barrier or an identity.
#
#   awk -f mutate.awk kernel.cu               lists the mistakes: "LINE: the line with the mistake"
#   awk -v chosen=N -f mutate.awk kernel.cu   prints the file with the Nth

# Each match of `pattern` in the line is one mistake, in which `old` within it becomes `new`.
function mutate(pattern, old, new,    at, found, mutant) {
    for (at = 1; match(substr(code, at), pattern); at += size) {
        at += RSTART - 1
        found = substr(code, at, size = RLENGTH)
        sub(old, new, found)
        mutant = substr(code, 1, at - 1) found substr(code, at + size)
        if (++count == chosen)
            $0 = mutant
        sub(/^[ \t]+/, "", mutant)
        if (!chosen)
            print FNR ": " mutant
    }
}

{
    code = $0
    sub(/[ \t\r]*(\/\/.*)?$/, "", code)
}

code !~ /^[ \t]*#|template|static_assert|_cast *</ {
    mutate(code ~ /(if|for|while) *[(]|[?]/ ? "[^<]<[^<=]" : " < ", "<", "<=")
    mutate("[^<]<=", "<=", "<")
    mutate("[^>]>=", ">=", ">")
    mutate(" > ", ">", "> 1 +")
    if (code ~ /for *[(]/)
        mutate(" < ", "<", "+ 1 <")

    mutate("if *[(]", "[(]", "(true || ")
    mutate(" [?] ", "[?]", "|| true ?")

    mutate("(__syncthreads|__syncwarp|__threadfence|cudaMemset(Async)?)[(][^;]*[)];", ".*", "{}")
    mutate("([a-z_:]+([(][)])?[.]sync|__cluster_barrier_[a-z_]+)[(][)];", ".*", "{}")

    mutate("INFINITY", ".*", "1e30f")
    mutate("[ ({]0[.]0?f", "0", "1")
    if (code !~ /for *[(]/)
        mutate("[A-Za-z_] = 0[;,]", "0", "1")
}

chosen { print }
