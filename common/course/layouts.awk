# find FOLDER -printf '%y/%f\n' | FOLDER=... awk -f layouts.awk
#
# Recognises the names in a download from Canvas, Moodle or Blackboard. For each it prints
# "ENTRY/KEYS/STUDENT/UPLOAD/FILE/LATE". KEYS, with tabs between them, are what a gradebook may know
# the student or the group by. UPLOAD is higher for a later attempt, in its part before any point.
# FILE is the student's own name for it, or empty for a folder or a receipt.

function emit(keys, student, upload, file, late) {
    print entry "/" keys "/" student "/" upload "/" file "/" late
}

# A group has its own name and number. Those who are in no group share a folder with no number.
function moodle(    student, id, file) {
    student = substr(entry, 1, RSTART - 1)
    id = substr(entry, RSTART + 1) + 0
    file = type == "f" ? substr(entry, RSTART + RLENGTH) : ""
    emit("group:" student (id ? "\tmoodle:" id : ""), student (id ? "_" id : ""), 0, file)
}

# The entry is NAME, the match, and FILE. The match holds the user's id, and an attachment's. Canvas
# exports only the latest attempt, so an attachment's id just keeps two files of one name apart.
function canvas(    student, file, ids, late) {
    student = substr(entry, 1, RSTART - 1)
    file = substr(entry, RSTART + RLENGTH)
    split(substr(entry, RSTART + 1, RLENGTH - 1), ids, "_")
    late = sub(/_(LATE|late)$|^LATE_/, "", student)
    emit("group:" student "\tcanvas:" ids[1], student "_" ids[1], "0.0" (ids[2] ~ /^[0-9]+$/ ? ids[2] : ""),
        file == "" ? ids[2] : file, late ? "late" : "")
}

# Both the assignment and the username may hold a "_". The receipt says which is which. Without one,
# the assignment is what all the names have in common.
function blackboard(    stem, stamp, receipt, line) {
    stem = substr(entry, 1, RSTART - 1)
    stamp = substr(entry, RSTART + length("_attempt_"), RLENGTH - length("_attempt_"))
    stems[++count] = stem
    entries[count] = entry
    files[count] = substr(entry, RSTART + RLENGTH, 1) == "_" ? substr(entry, RSTART + RLENGTH + 1) : ""
    gsub(/-/, "", stamp)
    stamps[count] = stamp
    if (count == 1)
        shared = stem
    while (shared != "" && (index(stem, shared) != 1 || shared !~ /_$/))
        shared = substr(shared, 1, length(shared) - 1)

    receipt = ENVIRON["FOLDER"] "/" entry
    if (files[count] == "" && (getline line <receipt) > 0 && match(line, /[(][^()\/]+[)]\r?$/)) {
        line = substr(line, RSTART + 1)
        sub(/[)].*/, "", line)
        if (substr(stem, length(stem) - length(line)) == "_" line)
            username[stem] = line
    }
    close(receipt)
}

{
    type = substr($0, 1, 1)
    entry = substr($0, 3)
}
type !~ /[fd]/ || entry ~ /^[.]/ { next }
match(entry, /(_[0-9]+)?_assignsubmission_[a-z]+_?/) { moodle(); next }
type == "d" { next }
match(entry, /_attempt_[0-9][0-9][0-9][0-9](-[0-9][0-9])+/) { blackboard(); next }
entry ~ /^(LATE_)?anon_/ && match(entry, /_[A-Za-z0-9]+_([0-9]+_|(text|link)[.]html$)/) { canvas(); next }
match(entry, /_[0-9]+_([0-9]+_|(text|link)[.]html$)/) { canvas() }

END {
    for (i = 1; i <= count; i++) {
        entry = entries[i]
        user = stems[i] in username ? username[stems[i]] : substr(stems[i], length(shared) + 1)
        emit("login:" user "\tgroup:" user, user, stamps[i], files[i])
    }
}
