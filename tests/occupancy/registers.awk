# awk -f registers.awk FILE.ptx... LOG
#
# Prints "architecture kernel registers spills threads" for each kernel in a log of ptxas -v. The
# threads are those of its largest block: 1024, unless its PTX has a bound.

FILENAME ~ /\.ptx$/ {
    if ($1 == ".target")
        target = $2
    if (sub(/.*\.entry /, "") && sub(/\(.*/, ""))
        kernel = $0
    if ($1 == ".maxntid")
        bound[target, kernel] = $2 + 0
    next
}

/Compiling entry/ {
    split($0, quoted, "'")
    kernel = quoted[2]
    target = arch = quoted[4]
    sub(/^sm_8.$/, "sm_80", target) # these share their PTX
    spills = 0
}

sub(/.*stack frame, /, "") { spills += $0 }
sub(/.*Used /, "") { print arch, kernel, $0 + 0, spills, (target, kernel) in bound ? bound[target, kernel] : 1024 }
