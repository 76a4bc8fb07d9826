# awk -f cause.awk STUDENT/NN...    prints "exNN: CAUSE" for each result that is not a pass.

FNR == 1 {
    exercise = "ex" substr(FILENAME, length(FILENAME) - 1)
    stage = $2
    done = stage == "pass" || stage == "missing"
    next
}
done || /^Result: / { next }

{ done = 1 }
stage == "uncompiled" { cause = /main function/ ? "a leftover main" : "does not compile" }
stage == "void" { cause = "the GPU's threads do not share the work" }
stage == "stopped" { cause = "crashed, or passed a limit of the grader's" }
stage ~ /unreadable|empty|too-large|ambiguous|refused/ { cause = "the file could not be used" }
stage ~ /wrong|faulty|slow/ {
    if (match($0, /: error: [a-z-]+:/)) {
        cause = substr($0, RSTART + 9, RLENGTH - 10)
    } else if (match($0, /: [a-z ]+ [0-9,]+ [(]budget/)) {
        cause = substr($0, RSTART + 2, RLENGTH - 2)
        sub(/ [0-9].*/, "", cause)
        cause = "outside the budget for " cause
    } else if (/^STOPPED/) {
        cause = "more work than the checker allows"
    } else if (match($0, /^WRONG at [^:]* with/)) {
        cause = "a wrong answer, first at " substr($0, 10, RLENGTH - 14)
    } else {
        cause = stage
    }
}
{ print exercise ": " cause }
