# shellcheck shell=sh
# What plots/record and plots/draw share. A set of timings is a folder under plots/data/, and its
# plots go in the folder of the same name under plots/.

stop() {
    echo "$1" >&2
    exit 2
}

# choose_set TEXT: sets $set from what was typed, such as h100, h100/ or plots/data/h100.
choose_set() {
    set=$(printf '%s\n' "$1" | sed -E 's,/+,/,g; s,^(\./)+,,; s,^plots/data/,,; s,(.)/$,\1,')
    case /$set/ in
    //* | */./* | */../*)
        stop "DATA='$1' is not a folder inside plots/data/; use a name, as in DATA=my-t4"
        ;;
    esac
    has_room_for_plots || stop "The plots of DATA='$1' cannot go in plots/${set%%/*}; use another name"
}

has_room_for_plots() {
    [ "${set%%/*}" != data ] && { [ -d "plots/${set%%/*}" ] || [ ! -e "plots/${set%%/*}" ]; }
}
