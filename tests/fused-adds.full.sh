#!/bin/sh
# A row of a softmax or a norm gets the same bits in any batch and at any address, though those run
# different forms of the kernel. The compiler may fuse a * b + c in one form and not in another, which
# rounds differently. So these files must leave it no such choice: they have as many fused
# instructions with -fmad=false as without.
. tests/lib.sh
for tool in "$NVCC" nvdisasm; do
    have "$tool" || { skip 'the row kernels leave no addition for the compiler to fuse' "no $tool" && exit; }
done

# fused_in FILE true|false
fused_in() {
    "$NVCC" -O3 -arch=sm_90 -cubin -fmad="$2" -Icommon -DTHIS_STEP=step "$1" -o "$tmp/cubin" &&
        nvdisasm -c "$tmp/cubin" | grep -c FFMA
}

leaves_no_choice() {
    with=$(fused_in "$1" true) && without=$(fused_in "$1" false) || return 2
    echo "$with with fusing, and $without without"
    [ "$with" -eq "$without" ]
}

for file in 19-softmax/kernel.cu 20-rms-norm/kernel.cu 20-rms-norm/layer-norm.cu 21-long-softmax/kernel.cu; do
    check "$file leaves no addition for the compiler to fuse" leaves_no_choice "steps/$file"
done

cp -R steps/shared steps/20-rms-norm "$tmp"
sed -i 's/fmaf(all.squares, __fdividef(1.0f, all.count), eps)/__fdividef(all.squares, all.count) + eps/' \
    "$tmp/20-rms-norm/layer-norm.cu"
expect 'a division before an addition is such a choice' 1 'with fusing' leaves_no_choice "$tmp/20-rms-norm/layer-norm.cu"
