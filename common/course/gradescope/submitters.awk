# awk -f submitters.awk submission_metadata.yml
#
# Prints a line like those of layouts.awk for each submitter of each submission in an export from
# Gradescope. The members of a group each get one. A second key follows the first after a tab.

function flush(    id) {
    id = field["sid"] != "" ? field["sid"] : field["email"]
    if (id field["name"] != "")
        printf "%s/%s/%s/%s//\n", submission,
            id == "" ? "folder:" field["name"] : "login:" id "\tlogin:" field["email"],
            field["name"] (id == "" ? "" : "_" id), substr(submission, length("submission_") + 1)
    split("", field)
}

{ sub(/\r$/, "") }
/^submission_[0-9]+:/ { flush(); submission = substr($0, 1, index($0, ":") - 1); inside = 0 }
/^  :/ { flush(); inside = $1 == ":submitters:" }
inside && /^ *- / { flush(); sub(/- /, "  ") }
inside && $1 ~ /^:(name|sid|email):$/ {
    key = substr($1, 2, length($1) - 2)
    sub(/^ *[^ ]+ */, "")
    if (sub(/^'/, "") && sub(/'$/, ""))
        gsub(/''/, "'")
    else if (sub(/^"/, "") && sub(/"$/, ""))
        gsub(/\\"/, "\"")
    gsub(/[\/\t]/, " ")
    field[key] = $0
}
END { flush() }
