#!/bin/sh
# A row of a softmax or a norm gets the same bits in any batch and at any address, though those run
# different forms of the kernel. The compiler may fuse a * b + c in one form and not in another, which
# rounds differently. So these files must leave it no such choice: -fmad=false must change nothing.
. tests/lib.sh
have "$NVCC" || { skip 'the row kernels leave no addition for the compiler to fuse' 'no nvcc' && exit; }

# machine_code FILE true|false
machine_code() {
    "$NVCC" -O3 -arch=sm_90 -cubin -fmad="$2" -Icommon -DTHIS_STEP=step "$1" -o "$tmp/cubin" || return
    readelf -SW "$tmp/cubin" 2>/dev/null | grep -o ' \.text\.[^ ]*' |
        xargs -I SECTION readelf -x SECTION "$tmp/cubin" 2>/dev/null >"$tmp/$2"
    test -s "$tmp/$2"
}

leaves_no_choice() {
    machine_code "$1" true && machine_code "$1" false || return 2
    cmp "$tmp/true" "$tmp/false"
}

for file in 19-softmax/kernel.cu 20-rms-norm/kernel.cu 20-rms-norm/layer-norm.cu 21-long-softmax/kernel.cu; do
    check "$file leaves no addition for the compiler to fuse" leaves_no_choice "steps/$file"
done

cp -R steps/shared steps/20-rms-norm "$tmp"
sed -i 's/fmaf(all.squares, __fdividef(1.0f, all.count), eps)/__fdividef(all.squares, all.count) + eps/' \
    "$tmp/20-rms-norm/layer-norm.cu"
expect 'a division before an addition is such a choice' 1 'differ|EOF' leaves_no_choice "$tmp/20-rms-norm/layer-norm.cu"
