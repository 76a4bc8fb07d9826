# shellcheck shell=sh
# What the scripts behind make's targets share.

# die LINE...
die() {
    printf '%s\n' "$@" >&2
    exit 2
}

# make_tmp [TEMPLATE] sets $tmp to a private folder that goes when the script ends.
# shellcheck disable=SC2120 # most callers take mktemp's own template
make_tmp() {
    tmp=$(mktemp -d "$@") || exit 2
    trap 'chmod -R u+rwx "$tmp"; rm -rf "$tmp"' EXIT
    trap 'exit 2' HUP INT TERM
}

# Make leaves the ~ of FILE=~/my.cu alone, and so do some shells.
at_home() { case $1 in \~/*) printf '%s\n' "$HOME/${1#??}" ;; *) printf '%s\n' "$1" ;; esac }

# more_files NAMES FILE prints each of the NAMES but FILE on a line. They are split as a shell would
# split them, unless together they are the name of one file.
more_files() {
    (
        main=$(realpath -- "$2")
        if [ -f "$1" ]; then set -- "$1"; else eval "set -- $1" || exit; fi
        for more; do [ "$(realpath -m -- "$more")" = "$main" ] || printf '%s\n' "$more"; done
    ) 2>/dev/null || die 'MORE_FILES cannot be split into names: put quotes around each name that has a space, a quote or a bracket'
}
