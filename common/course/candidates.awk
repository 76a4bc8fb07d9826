# awk -v number=NN -v folder=NN-name -v only=1|0 -f candidates.awk
#
# Reads the paths of a student's files, each under its part (see class.sh). For each that may be the
# answer to the exercise it prints "GROUP UPLOAD RANK PATH". The best has the lowest group, then the
# highest upload, then the lowest rank. A file that belongs to no exercise is printed as "- - - PATH".
# `only` says that no other exercise is being graded.

function named_in(text) {
    text = tolower(text)
    if (!match(text, /(^|[^a-z])(ex|exercise)[ _.#-]*[0-9]+|^[0-9][0-9](-[a-z]|[.]cu)/))
        return 0
    text = substr(text, RSTART, RLENGTH)
    gsub(/[^0-9]/, "", text)
    return text + 0
}

function first_line(path,    line) {
    getline line <("./" path)
    close("./" path)
    return line
}

function named_by_folder(    i) {
    for (i = NF - 1; i > 1; i--)
        if (named_in($i))
            return named_in($i)
    return 0
}

function offer(group, rank) { print group, upload, rank, $0 }

BEGIN { FS = "/" }

{
    upload = $1
    sub(/[.].*/, "", upload)
    name = tolower($NF)
    gsub(/ *[(][0-9]+[)]/, "", name)
    is_source = name ~ /[.]cu([.]txt)*$/
}

tolower($NF) == "ex" number ".cu" || tolower($(NF - 1) "/" $NF) == folder "/kernel.cu" { offer(1, 1); next }

# The rest of the handout, what make leaves in it, and archives, which have been opened.
/\/(steps|common|docs|tests|examples|plots|build|[.][^\/]*)\// || name ~ /^[.]|[.](zip|tgz|gz)$/ { next }
name ~ /^(kernel[.]cu[.][0-9]+|exercise[.]c|hints[.]md|readme[.]md|makefile|license)$/ { next }
NF > 2 && name ~ /^(ex|sol|step)[0-9][0-9](-sim)?$/ { next }

# Some students work in the starting file itself.
name == "start.cu" {
    if ((named_by_folder() ? named_by_folder() : named_in(first_line($0))) == number + 0)
        offer(5, 5)
    next
}

name ~ /[.](cu|txt|c|cc|cpp|cuh)$/ && named_in(name) {
    if (named_in(name) == number + 0)
        offer(is_source ? 1 : 3, 2)
    next
}
is_source {
    said = named_in(first_line($0))
    if ((said ? said : named_by_folder()) == number + 0)
        offer(1, 3)
    else if (only && !named_by_folder())
        offer(said ? 4 : 2, 4)
    else if (!said && !named_by_folder())
        print "- - -", $0
    next
}
{ print "- - -", $0 }
