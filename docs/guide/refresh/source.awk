# Prints the top-level definitions of a C or CUDA file that `names` lists, in the file's order and
# with their comments. With `list` set it prints the name of every definition instead.

{
    sub(/\r$/, "")
    if ($0 == "" && depth == 0) {
        text = head = ""
        next
    }
    text = text $0 "\n"
    gsub(/"([^"\\]|\\.)*"|'[{}]'/, "")
    sub(/ *\/\/.*/, "")
    head = head " " $0
    depth += gsub(/[{]/, "{") - gsub(/[}]/, "}")
    if (depth == 0 && (/[;}]$/ || (head ~ /^ *#/ && !/\\$/)))
        finish()
}

# The names that a definition gives: one, or those of an enum's constants too.
function defined(head,    constants) {
    gsub(/__launch_bounds__\([^)]*\)|__align__\([^{]*\)|alignas\([^)]*\)|template *<[^>]*>|#define/, "", head)
    if (head ~ /^[^(]*void +[A-Z_]+\([^)]*\) +[A-Za-z_]/) # a macro before a kernel's name
        sub(/\([^)]*\)/, "", head)
    if (head ~ /^ *enum[^(]*[{]/) {
        constants = head
        gsub(/^[^{]*[{]|=[^,}]*|[},;]/, " ", constants)
    }
    sub(/ *[[({=;].*/, "", head)
    sub(/.*[^A-Za-z0-9_]/, "", head)
    return head " " constants
}

function finish(    own, count, i) {
    count = split(defined(head), own, " ")
    for (i = 1; i <= count; i++)
        if (list) {
            print own[i]
        } else if (index(" " names " ", " " own[i] " ")) {
            printf "%s%s", (shown++ ? "\n" : ""), text
            break
        }
    text = head = ""
}
