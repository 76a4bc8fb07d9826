#!/bin/sh
# Steps 19 to 21: seeded shapes and launches, the mistakes that their checks catch, and older GPUs.
. tests/one-step.sh

others=$(programs | grep -E '^step(19|20|21)-' | grep -v baseline)
steps="step19 step20 step21 $others"
# shellcheck disable=SC2046,SC2086 # lists of targets
check 'they build' make BUILD="$BUILD" $(printf "$bin/%s " $steps)
launch='"--block", 32 * upto(4), "--sms", upto(2), "--offset-a", (upto(3) - 1) * upto(8)'
for step in step19 step20 step21; do
    check "$step on short rows" sweep $step 15 '"--rows", upto(70), "--cols", upto(300), '"$launch"
    check "$step on whole vectors" sweep $step 12 '"--rows", upto(12), "--cols", 8 * upto(200), '"$launch"
    check "$step on long rows" sweep $step 6 '"--rows", upto(3), "--cols", upto(12000), '"$launch"
    for cols in 32 33 64 65 128 129 256 257 1024 1025 1032; do
        expect "$step on rows of $cols, where its plan changes" 0 '^Right at' \
            "$bin/$step" --check --block 32 --rows 5 --cols $cols
    done
done
for cols in 512 520 1024 1032 8192 8200 32768 32776; do
    expect "step20 in its largest block on rows of $cols, where its plan changes" 0 '^Right at' \
        "$bin/step20" --check --rows 2 --cols $cols
done
for step in $others; do
    check "$step on seeded shapes" sweep "$step" 4 '"--rows", upto(6), "--cols", upto(2000), '"$launch"
done

source=steps/19-softmax/online.cu
fails_with 'with minus infinity as the identity' '^WRONG.*got nan' 's/return {-FLT_MAX/return {-INFINITY/'
fails_with 'with 0 as the identity' '^WRONG.*huge' 's/return {-FLT_MAX/return {0.0f/'
fails_with 'that does not rescale' '^WRONG' 's/[a-z_]*expf*(a.max - max)/1.0f/'

source=steps/19-softmax/kernel.cu
fails_with 'that pads with 0' '^WRONG' 's/r.length, -INFINITY/r.length, 0.0f/'
fails_with 'with no barrier' 'race-shared|uninit-shared' '/__syncthreads/d'

source=steps/20-rms-norm/kernel.cu
fails_with 'with no eps' '^WRONG' 's/, n.eps))/, 0.0f))/'
fails_with 'that counts one column too many' '^WRONG' 's,1.0f / m.cols,1.0f / (m.cols + 1),'
fails_with 'that takes a long row for one that fits' '^WRONG' 's/vectors <= 4 \* on.block/vectors <= 5 * on.block/' \
    --rows 1 --cols 32776

source=steps/20-rms-norm/layer-norm.cu
fails_with 'that forgets the gap between two means' '^WRONG' 's/a.count \* share \* gap/0.0f/'

source=steps/21-long-softmax/cluster.cu
fails_with 'without the first barrier' 'shared-lifetime' '/__cluster_barrier_/s/__.*;/;/' --rows 1 --cols 10000
fails_with 'without the second barrier' 'shared-lifetime|race-shared|uninit-shared' \
    '/every summary has arrived/d' --rows 1 --cols 10000

for blocks in 2 0; do
    for step in step21 step21-cluster step21-held step21-mailbox; do
        expect "$step where CUDA allows clusters of $blocks" 0 '^Right at' \
            env SIM_CLUSTER_BLOCKS=$blocks "$bin/$step" --check --rows 2 --cols 40008
    done
done

# With this flag the simulator is a GPU with no clusters.
without_clusters() {
    # shellcheck disable=SC2016 # for make to expand
    make -s BUILD="$BUILD" ON_SIM="$tmp/old" sim_compile='common/sim/compile $< $@ $(1) -arch=sm_80' "$tmp/old/step21" &&
        "$tmp/old/step21" --rows 2 --cols 2500
}
expect 'before sm_90, step21 says so' 0 'needs clusters.*so only baseline runs' without_clusters
cp "$log" "$tmp/said"
check 'and checks its baseline' grep -q '^Right at 2 x 2,500' "$tmp/said"
