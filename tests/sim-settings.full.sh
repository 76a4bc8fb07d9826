#!/bin/sh
# What sim.h offers to a harness, and the variables that change the simulated GPU.
. tests/sim/lib.sh

check 'tests/sim/settings.cu builds' build tests/sim/settings.cu
check 'work, lines, resident blocks and clusters are as sim.h says' reports_as_marked tests/sim/settings.cu

cluster='__global__ void __cluster_dims__(4) k() {} int main() { k<<<4, 1>>>(); puts("ran"); }'
expect 'a cluster of 4 runs' 0 '^ran$' try "$cluster"
expect 'but not with SIM_CLUSTER_BLOCKS=2' 1 'bad-launch: .* no room for a cluster' \
    env SIM_CLUSTER_BLOCKS=2 "$BUILD/sim/program"
