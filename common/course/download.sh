# shellcheck shell=sh disable=SC2154 # `grade` sets $class and $submissions
# Enrols a class (see class.sh) from what the instructor has: a platform's download, packed or
# unpacked, or a folder for each student.

note() { printf '%s\n' "$*" | plain_text >>"$class/notes"; }

# Prints a line for each entry of the folder that a platform has named (see layouts.awk).
recognise() {
    if [ -f "$1/submission_metadata.yml" ]; then
        awk -f "$course/gradescope/submitters.awk" <"$1/submission_metadata.yml"
    else
        find "$1/" -mindepth 1 -maxdepth 1 ! -name '*
*' -printf '%y/%f\n' | sort -t / -k 2 | FOLDER=$1 awk -f "$course/layouts.awk"
    fi
}

only_entry() {
    set -- "$1" "$(find "$1/" -mindepth 1 -maxdepth 1 ! -name '.*' ! -name __MACOSX -printf '%f\n')"
    [ -n "$2" ] && [ -d "$1/$2" ] && printf '%s\n' "$1/$2"
}

# A download may have a folder around it. So may a folder of students that has been packed.
is_wrapper() {
    [ -n "$(recognise "$1")" ] && return
    [ "$submissions" != "$root" ] && [ -z "$(find "$1/" -maxdepth 1 \( -iname '*.cu' -o -name exercises -o -name '[0-9][0-9]-*' \))" ]
}

find_root() {
    root=$submissions
    if [ ! -d "$root" ]; then
        root=$class/download
        mkdir "$root" || exit 2
        why=$("$course/unpack" "$submissions" "$root" 4096 200000) ||
            die "Nothing was graded: SUBMISSIONS=$SUBMISSIONS ${why:-could not be unpacked}."
    fi
    while [ -z "$(recognise "$root")" ] && inner=$(only_entry "$root") && is_wrapper "$inner"; do root=$inner; done
}

# find_student KEYS NAME sets $student to that student's folder, and enrols them if need be.
find_student() {
    student=$class/by-name/_$2
    [ ! -e "$student" ] || return 0
    enrol "$class" "$2"
    ln -s "../$enrolled" "$student" && printf '%s' "$1" >"$student/keys" || exit 2
}

enrol_recognised() {
    mkdir "$class/by-name" && recognise "$root" >"$class/recognised" || exit 2
    while IFS=/ read -r entry keys name upload file late; do
        find_student "$keys" "$name"
        [ -z "$late" ] || [ -e "$student/late" ] || { : >"$student/late" && note "$name: the platform says that it is late; no marks are taken off."; }
        if [ -d "$root/$entry" ]; then
            ln -s "$root/$entry" "$student/parts/$upload.0$(find "$student/parts" -maxdepth 1 | wc -l)" || exit 2
        else
            mkdir -p "$student/parts/$upload" || exit 2
            [ -z "$file" ] || cp -T -- "$root/$entry" "$student/parts/$upload/$file" || : >"$student/unreadable"
        fi
    done <"$class/recognised"
}

enrol_folders() {
    { cut -d / -f 1 "$class/recognised" && printf '%s\n' __MACOSX submission_metadata.yml; } >"$class/taken"
    for folder in "$root"/*; do
        name=${folder##*/}
        if grep -Fqx -e "$name" "$class/taken"; then
            continue
        elif [ -d "$folder" ]; then
            enrol "$class" "$name" "$folder"
            printf '%s' "$name" | tr '\t\n' '  ' | sed 's/.*/folder:&\tgroup:&/' >"$class/$enrolled/keys"
        elif [ -e "$folder" ]; then
            note "Not graded: $name is not a folder, and its name is not a platform's. Move it into its student's folder."
        fi
    done
}

enrol_all() {
    : >"$class/notes"
    find_root
    enrol_recognised
    enrol_folders
    [ -n "${enrolled:-}" ] ||
        die "$SUBMISSIONS holds no folders and no download that is known here; it needs a folder for each student."
    [ "$(students "$class" | wc -l)" -gt 1 ] || [ -s "$class/recognised" ] ||
        note "$(name_of "$class/$enrolled") was taken for one student. If it holds the class, add it to the path in SUBMISSIONS."
    for id in $(students "$class"); do "$course/open-archives" "$class/$id" || exit 2; done
}
