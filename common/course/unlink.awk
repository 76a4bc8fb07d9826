# awk -v page=PAGE -f markdown.awk -f unlink.awk PATHS PAGE
#
# Prints a Markdown page with each link that leads to none of PATHS (one per line) turned into its
# text, and without comments. Code is left alone. With -v list=1 it prints only where those links led.

FILENAME == ARGV[1] { present[$0] = 1; next }

# A page is a list of pieces: runs of prose, and the lines of fenced code between them.
{
    sub(/\r$/, "")
    if (is_code($0, state)) {
        code[++pieces] = $0 "\n"
    } else if (!defines_dead_label($0)) {
        if (!(pieces in prose)) pieces++
        prose[pieces] = prose[pieces] $0 "\n"
    }
}

END {
    for (i = 1; i <= pieces; i++) {
        text = i in prose ? mend(prose[i]) : code[i]
        if (i in prose) gsub(/\n( *\n)+/, "\n\n", text) # where a comment stood
        if (!list) printf "%s", text
    }
}

# The path from the root that a link on this page stands for.
function resolve(target,    base, count, part, kept, depth, i, path) {
    base = page
    sub(/[^\/]*$/, "", base)
    count = split((target ~ /^\// ? "" : base) target, part, "/")
    for (i = 1; i <= count; i++) {
        if (part[i] == ".." && depth > 0 && kept[depth] != "..") depth--
        else if (part[i] != "" && part[i] != ".") kept[++depth] = part[i]
    }
    path = "."
    for (i = 1; i <= depth; i++) path = path "/" kept[i]
    return path
}

function is_dead(target,    anchored, path) {
    sub(/^[ \n<]+/, "", target)
    sub(/[ \n>].*/, "", target)
    if (target ~ /^(#|[A-Za-z]+:)/) return 0
    anchored = sub(/#.*/, "", target)
    path = resolve(target)
    if (anchored && path == "./README.md") return 1 # the handout has a front page of its own
    if (path in present) return 0
    if (list) print path
    return 1
}

function defines_dead_label(line,    at) {
    at = index(line, "]:")
    if (line !~ /^ *\[[^]^]+\]: / || !is_dead(substr(line, at + 2))) return 0
    line = substr(line, 1, at - 1)
    sub(/^ *\[/, "", line)
    return dead_label[tolower(line)] = 1
}

# The length of the bracketed text that `text` starts with, or 0.
function bracketed(text, opening, closing,    i, c, depth) {
    if (substr(text, 1, 1) != opening) return 0
    for (i = 1; (c = substr(text, i, 1)) != "" && substr(text, i, 2) != "\n\n"; i++) {
        if (c == "\\") i++
        else if (c == opening) depth++
        else if (c == closing && --depth == 0) return i
    }
    return 0
}

# Each take_ function reads one construct from the start of `text`, returns what is to stand for
# it, and sets `taken` to its length.
function take_code(text,    ticks, end) {
    match(text, /^`+/)
    ticks = RLENGTH
    end = index(substr(text, ticks + 1), substr(text, 1, ticks))
    taken = end ? end + 2 * ticks - 1 : ticks
    return substr(text, 1, taken)
}

function take_link(text,    bang, size, label, rest, tail, dead) {
    bang = text ~ /^!/
    size = bracketed(substr(text, bang + 1), "[", "]")
    if (!size) return substr(text, 1, taken = bang + 1)
    label = substr(text, bang + 2, size - 2)
    rest = substr(text, bang + size + 1)
    if ((tail = bracketed(rest, "(", ")"))) dead = is_dead(substr(rest, 2, tail - 2))
    else if ((tail = bracketed(rest, "[", "]")) > 2) dead = tolower(substr(rest, 2, tail - 2)) in dead_label
    else dead = tolower(label) in dead_label
    label = mend(label)
    taken = bang + size + tail
    return dead ? label : (bang ? "![" : "[") label "]" substr(rest, 1, tail)
}

function take_html(text,    tag, target, end) {
    if (text ~ /^<!--/ && (end = index(text, "-->"))) {
        taken = end + 2
        return ""
    }
    taken = match(text, /^<(a|img|source)[ \n][^>]*>/) ? RLENGTH : 1
    tag = substr(text, 1, taken)
    if (!match(tag, /(href|src|srcset)="[^"]*/)) return tag
    target = substr(tag, RSTART, RLENGTH)
    if (!is_dead(substr(target, index(target, "\"") + 1))) return tag
    return tag ~ /^<a/ ? "<a>" : ""
}

function mend(text,    out, first) {
    while (match(text, /[`<\\]|!?\[/)) {
        out = out substr(text, 1, RSTART - 1)
        text = substr(text, RSTART)
        first = substr(text, 1, 1)
        if (first == "\\") out = out substr(text, 1, taken = 2)
        else if (first == "`") out = out take_code(text)
        else if (first == "<") out = out take_html(text)
        else out = out take_link(text)
        text = substr(text, taken + 1)
    }
    return out text
}
