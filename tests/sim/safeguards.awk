# Picks the mistakes that take a barrier, a fence or a bounds check out of device code. A bounds
# check is a condition that has < or <= with a length on its right.
#
#   awk -f common/course/mutate.awk FILE | awk -f safeguards.awk FILE -
#
# It prints the number of each such mistake, and then the mistake as mutate.awk lists it.

BEGIN {
    lengths = "(n|end|count|rows|cols|vectors|head|warps|readers|channels|(block|grid)Dim)"
    bound = " <=? ([^?&|,;<]*[^A-Za-z_])?" lengths
}

NR == FNR {
    if (/^[a-z].*(__device__|__global__)/)
        on_device = 1
    if (/^#(if|else|endif)/)
        needs_nvcc = /__NVCC__/ # the simulator never compiles that branch
    if (on_device && !needs_nvcc)
        original[FNR] = $0
    if (/^}/)
        on_device = 0
    next
}

($1 + 0) in original {
    if (/[{][}]$/ ? original[$1 + 0] ~ /sync|fence|__cluster_barrier/ : \
        $0 ~ ("true [|][|].*" bound "[^A-Za-z_]") || $0 ~ (bound "([^A-Za-z_?][^?]*)?[|][|] true"))
        print FNR, $0
}
