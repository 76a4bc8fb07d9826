# shellcheck shell=sh disable=SC2154 # `grade` sets $class
# Fills in the platform's own export, GRADEBOOK. The work is done by the program in gradebook/.

fill() { "$BUILD/course/gradebook" "$GRADEBOOK" "$class/gradebook" "$GRADEBOOK_COLUMN" "$@"; }

# Before the marking, so that a gradebook that will not do is refused at once.
read_gradebook() {
    [ -f "$GRADEBOOK" ] || die "GRADEBOOK=$GRADEBOOK is not a file."
    $COURSE_MAKE -s "$BUILD/course/gradebook" || exit 2
    # Blackboard's export, and a spreadsheet's "Unicode text", are UTF-16 with tabs.
    case $(od -An -tx1 -N2 <"$GRADEBOOK") in
    ' ff fe' | ' fe ff') import=import.txt && recode() { iconv -f "$1" -t "$2"; } ;;
    *) import=import.csv && recode() { cat; } ;;
    esac
    recode UTF-16 UTF-8 <"$GRADEBOOK" >"$class/gradebook" && fill || exit 2
}

# A line of the totals is the marks, the student's name and their keys, with tabs between them.
fill_gradebook() {
    for id in $(students "$class"); do
        if marks_of "$class/$id" | grep -qx -e -; then total=-; else total=$(total_of "$class/$id"); fi
        printf '%s\t%s\t%s\n' "$total" "$(name_of "$class/$id")" "$(cat "$class/$id/keys")"
    done | tr '"\r' "' " >"$class/totals"
    fill "$class/totals" "$(full_marks "$NUMBERS")" "$class/filled" >"$class/said" &&
        recode UTF-8 UTF-16 <"$class/filled" >"$class/$import" && plain_text <"$class/said" >>"$class/notes" || exit 2
}
