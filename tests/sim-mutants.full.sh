#!/bin/sh
# Takes each barrier, fence and bounds check out of steps 02 on, and out of their headers, one at a
# time. A step's own simulated run must then fail. tests/sim/spare-checks lists the few that it
# does not need.
. tests/sim/lib.sh

mutate() { awk -v chosen="$2" -f common/course/mutate.awk "$1"; }

# run_mutant PROGRAM FILE N runs that .cu file of a step, with the Nth mistake in FILE. If N is -1,
# there is none.
run_mutant() {
    rm -rf "$tmp/shared" "$tmp/99-changed"
    cp -R steps/shared "$tmp/shared" && cp -R "${1%/*}" "$tmp/99-changed" || return 9
    sed -i "/ void prefetch(/ { n; s/\$/$in_prefetch/; }" "$tmp/shared/prefetch.cuh"
    case $2 in steps/shared/*) copy=$tmp/shared ;; *) copy=$tmp/99-changed ;; esac
    mutate "$2" "$3" >"$copy/${2##*/}" && mv "$tmp/99-changed/${1##*/}" "$tmp/program.cu" &&
        mv "$tmp/program.cu" "$tmp/99-changed/kernel.cu" && make_changed "$tmp/99-changed/kernel.cu" || return 9

    # The trial that caught the mutant before often catches this one, and it may be the last of many.
    if [ "$1" = "$caught_in" ]; then
        # shellcheck disable=SC2086 # several options
        timeout 300 "$changed" --check $caught_by
        [ $? -ne 1 ] || return 1
    fi
    timeout 300 "$changed" --check >"$tmp/printed" 2>&1
    ended=$?
    cat "$tmp/printed"
    caught_by=$(sed -n 's/^To repeat it: .*step99 //p' "$tmp/printed")
    caught_in=${caught_by:+$1}
    return $ended
}
caught_in='' in_prefetch=''

# is_needed FILE N PROGRAM...: one of those fails without that safeguard.
is_needed() {
    mutated=$1 mistake=$2
    shift 2
    for step; do
        run_mutant "$step" "$mutated" "$mistake"
        case $? in 0) ;; 1) return 0 ;; *) return 1 ;; esac
    done
    return 1
}

# The simulator ignores a prefetch. To test its guard, it becomes a load, which must stay in bounds.
guards_a_prefetch() (
    in_prefetch=' const char byte = *(const char *)address; (void)byte;'
    run_mutant "$3" "$1" -1 && is_needed "$@"
)

# check_file FILE PROGRAM... adds the file's safeguards to $tmp/taken.
check_file() {
    file=$1
    shift
    mutate "$file" '' | awk -f tests/sim/safeguards.awk "$file" - | tee -a "$tmp/taken" >"$tmp/list"
    while read -r n line mutant; do
        if grep -Fq "${file#steps/}|$(sed -n "${line%:}s/^ *//p" "$file")|" tests/sim/spare-checks; then
            check "$file does not need line $line $mutant" run_mutant "$1" "$file" "$n"
        elif sed -n "$((${line%:} + 1))p" "$file" | grep -q '^ *prefetch[a-z_]*('; then
            check "$file prefetches out of bounds with line $line $mutant" guards_a_prefetch "$file" "$n" "$@"
        else
            check "$file fails with line $line $mutant" is_needed "$file" "$n" "$@"
        fi </dev/null
    done <"$tmp/list"
}

# steps.full.sh shows that every step passes as it is, and these that a copy does too.
aside=$(echo steps/27-*/whole-row.cu)
for program in steps/07-*/kernel.cu "$aside"; do
    check "$program passes with nothing taken out" run_mutant "$program" "$program" -1
done

# Each line of $tmp/uses is a file, and a program that runs it. token.full.sh has step 29.
for program in $(kernels) "$aside"; do
    case $program in steps/01-*) continue ;; esac
    $CXX -MM -MG -x c++ -DTHIS_STEP "$program" | tr ' ' '\n' | sed -n "s|.*/shared/|steps/shared/|; s|\.cuh\?$|& $program|p" | sort -u
done >"$tmp/uses"

for source in $(cut -d ' ' -f 1 "$tmp/uses" | grep -v /shared/ | sort -u) steps/shared/*.cuh; do
    # shellcheck disable=SC2046 # a list of programs
    check_file "$source" $(awk -v name="$source" '$1 == name { print $2 }' "$tmp/uses")
done
check 'there were over 100 to take out' test "$(wc -l <"$tmp/taken")" -gt 100

# The ticket of this aside needs both halves of its order, and the scope of the whole device.
rm -rf "$tmp/shared"
for change in s/order_acq_rel/order_acquire/ s/order_acq_rel/order_release/ s/scope_device/scope_block/; do
    build_changed sed $change steps/07-*/ordered.cu >/dev/null
    expect "step07-ordered fails after $change" 1 'error: race-global' "$changed" --check
done
