# shellcheck shell=sh disable=SC2016,SC2154 # $ is JavaScript's; guide.full.sh sources this
# The tree that the reader can change: it shows what the simulator finds for the same n and block.

make -s BUILD="$BUILD" "$BUILD/on-sim/step01" "$BUILD/on-sim/step02" "$BUILD/on-sim/step03"

choose() {
    holds "\$('[name=n]').value = $1, \$('[name=block]').value = $2,
        \$\$('.explorer [type=number]').forEach(box => box.dispatchEvent(new Event('input'))), true"
}

# same_garbage N BLOCK, for up to four blocks of step 01
same_garbage() {
    want=$("$BUILD/on-sim/step01" --n "$1" --block "$2" 2>&1 |
        awk '$1 == "block" { printf "%s ", /garbage/ ? "wrong" : "right" }')
    [ -n "$want" ] && choose "$1" "$2" &&
        holds "\$\$('.blocks button').map(button => button.className + ' ').join('') == '$want'"
}
visit "$site/steps-01-tail-bug.html"
for case in 32:16 27:16 24:12 1:1 1:2 700:256 300:100; do
    check "step 01's garbage, at n:block = $case" same_garbage "${case%:*}" "${case#*:}"
done
choose 27 16
check 'garbage is drawn in the last block' holds '$$(`.explorer rect.garbage`).length == 5 + 3 + 2 + 1 + 1'
check 'and not in the first' holds '$(`.blocks button`).click(), $$(`.explorer rect.garbage`).length == 0'
for typed in "''" 0 -5 1e9 2.5; do
    choose "$typed" "$typed"
    check "n and block of $typed still give a tree" holds '$$(`.explorer rect`).length > 0 && !/NaN|undefined/.test($(`.explorer`).textContent)'
done

# same_warps STEP BLOCK: the warps that write at each level of the tree.
same_warps() {
    rm -f "$tmp/trace" && "$BUILD/on-sim/step$1" --n "$2" --block "$2" --trace "$tmp/trace" >/dev/null || return
    want=$(awk '$1 == 1 && $4 > 0 && $6 == "write" && $7 == "shared" { warps[$4]++ }
        END { for (level = 1; level in warps; level++) printf "%d ", warps[level] }' "$tmp/trace")
    [ -n "$want" ] && holds "\$('[name=step]').value = '$1', true" && choose "$2" "$2" &&
        holds "\$\$('.explorer text.faint').slice(1).map(label => parseInt(label.textContent) + ' ').join('') == '$want'"
}
visit "$site/steps-03-sequential-addressing.html"
for case in 02:256 02:100 03:256 03:64; do
    check "the working warps, at step:block = $case" same_warps "${case%:*}" "${case#*:}"
done
choose 48 48
check 'halving 48 slots loses some' holds '/should be 240.*not a power of two/.test($(`.explorer output`).textContent)'
