#!/bin/sh
# What the simulator cannot do with clusters, it names.
. tests/sim/lib.sh

# in_cluster STATEMENTS runs them, as line 3, in a cluster of two blocks of two warps.
in_cluster() {
    try "#include <cooperative_groups.h>
__global__ void __cluster_dims__(2) k() { auto c = cooperative_groups::this_cluster(); const int t = threadIdx.x, r = c.block_rank();
$1 }
int main() { k<<<2, 64>>>(); cudaDeviceSynchronize(); puts(\"finished\"); }"
}
blames_only_the_program() { ! in_cluster "$1" 2>"$tmp/err" && grep error: "$tmp/err" && ! grep unsupported "$tmp/err"; }

held='try.cu:3: note: unsupported, .* holds it'
expect 'arrivals on both sides of a __syncthreads' 1 "$held" in_cluster \
    'if (t < 32) c.barrier_arrive(); __syncthreads(); if (t >= 32) c.barrier_arrive(); c.barrier_wait();'
expect 'a poll for what follows an arrival' 1 "$held" in_cluster \
    '__shared__ int flag; if (t == 0) flag = 0; c.sync(); while (r == 1 && t == 0 && !atomicAdd(&flag, 0)) {} c.barrier_arrive(); if (r == 0) atomicExch(c.map_shared_rank(&flag, 1), 1); c.barrier_wait(); c.sync();'
check 'a GPU holds a thread at cluster.sync() too' blames_only_the_program \
    'c.barrier_wait(c.barrier_arrive()); if (t < 32) c.sync(); __syncthreads(); if (t >= 32) c.sync();'

arrivals() {
    in_cluster "__shared__ int s; c.sync(); if (t == $1) *c.map_shared_rank(&s, !r) = 1; if (t < 32) __cluster_barrier_arrive(); else __cluster_barrier_arrive_relaxed(); __cluster_barrier_wait(); assert(s == 1);"
}
expect 'only the warp that writes needs an arrival that releases' 0 '^finished$' arrivals 0
expect 'but it does need one' 1 'A relaxed arrival' arrivals 32

pointer() { in_cluster "__shared__ int s, *p; if (t == 0) s = r, p = $1; c.sync(); assert(**c.map_shared_rank(&p, !r) == $2); c.sync();"; }
expect "another block's pointer to its own memory" 1 'try.cu:3: error: limit: .* its own s,' pointer '&s' '!r'
expect "but not its pointer to the reader's" 0 '^finished$' pointer 'c.map_shared_rank(&s, !r)' r

expect "a group's missing member" 2 "try.cu:3: error: unsupported: 'barrier_arrive'" in_cluster \
    'cooperative_groups::this_thread_block().barrier_arrive();'
expect "a runtime struct's missing member" 2 "try.cu:1: error: unsupported: 'programmaticStreamSerializationAllowed'" \
    try 'int main() { cudaLaunchAttribute a; a.val.programmaticStreamSerializationAllowed = 1; }'
expect '__block_size__' 2 "try.cu:1: error: unsupported: '__block_size__'" \
    try '__global__ void __block_size__((32, 1, 1), (2, 1, 1)) k() {}'
