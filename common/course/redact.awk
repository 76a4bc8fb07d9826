# awk -v page=PAGE -f markdown.awk -f redact.awk WITHHELD PAGE
#
# Prints a page less what would give an exercise away: each generated part and each fold that draws
# on an answer's file, and every fold on a page about exercises. A chapter's own questions keep theirs.
# WITHHELD lists the other files that give one away. What shows their code is replaced by a note.

BEGIN { ANSWER = "solutions/|tests/exercises|[ /]sol[0-9][0-9]" }

FILENAME == ARGV[1] { withheld[$0]; next }

# By the file's path, or by a command that prints lines of its step.
function shows_withheld(directive,    file, step) {
    for (file in withheld) {
        step = file ~ /^steps\/[0-9]/ ? substr(file, 7, 2) : "none"
        if (index(directive, file) || directive ~ "diff" step "|step" step ".*--lines")
            return 1
    }
    return 0
}

{
    sub(/\r$/, "")
    prose = is_code($0, state) ? "" : without_spans($0)
    if (prose ~ /^ *<!-- *(listing|diff|run) /) {
        generated = prose ~ ANSWER
        if (shows_withheld(prose) && !generated++)
            held = held "*This listing is left out, because it would give away an exercise.*\n"
    }
    folds += gsub(/<details/, "&", prose)
    telling = telling || folds && (page ~ /exercises/ || $0 ~ ANSWER)

    if (!generated)
        held = held $0 "\n"
    if (prose ~ /^ *<!-- end -->/)
        generated = 0
    if (folds)
        folds -= gsub(/<\/details>/, "&", prose)
    if (!folds) {
        printf "%s", telling ? "" : held
        held = telling = ""
    }
}

END {
    if (folds || generated) {
        complain(page, FNR, folds ? "a <details> is never closed" : "a generated part has no end: run make refresh")
        exit 2
    }
}
