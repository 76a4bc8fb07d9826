// The exchange of cluster.cuh, with no fence. As in step 09's slots, a value brings its own news.
//
// st.async writes into another block's shared memory, and then tells a barrier in that block how
// many bytes have come. The block waits until it has all that it expects.
#ifndef MAILBOX_CUH
#define MAILBOX_CUH

#include "cluster.cuh"

struct mailbox {
    uint64_t barrier;
    summary of_block[MAX_CLUSTER];
};

#if defined(__NVCC__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010

// PTX names a place in shared memory by 32 bits.
static inline __device__ unsigned place_of(const void *x)
{
    return __cvta_generic_to_shared(x);
}

// The same place, in the block of the cluster that has that rank.
static inline __device__ unsigned place_in(unsigned rank, const void *x)
{
    unsigned place;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(place) : "r"(place_of(x)), "r"(rank));
    return place;
}

// Makes the barrier expect a summary from each block, before any of them may send one.
static inline __device__ void open_mailbox(mailbox *box)
{
    if (threadIdx.x == 0 && gridDim.y > 1)
        asm volatile("mbarrier.init.shared.b64 [%0], 1;"
                     "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
                     "fence.mbarrier_init.release.cluster;"
                     :
                     : "r"(place_of(&box->barrier)), "r"(gridDim.y * (unsigned)sizeof(summary))
                     : "memory");
    announce_start();
}

// Every thread passes its block's summary, and gets the cluster's. No block can end before all of
// its mail has come, so none is ever sent to a block that has ended.
static inline __device__ summary exchange(mailbox *box, summary own)
{
    if (gridDim.y == 1)
        return own;
    __cluster_barrier_wait(); // every mailbox is open
    if (threadIdx.x < gridDim.y)
        asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f32"
                     " [%0], {%1, %2}, [%3];"
                     :
                     : "r"(place_in(threadIdx.x, &box->of_block[blockIdx.y])), "f"(own.max),
                       "f"(own.sum), "r"(place_in(threadIdx.x, &box->barrier))
                     : "memory");
    for (unsigned has_come = 0; has_come == 0;)
        asm volatile("{ .reg .pred p;"
                     "mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "=r"(has_come)
                     : "r"(place_of(&box->barrier))
                     : "memory");
    const unsigned rank = threadIdx.x % MAX_CLUSTER;
    return warp_join(rank < gridDim.y ? box->of_block[rank] : no_elements(), MAX_CLUSTER);
}

#else // the simulator has no PTX, and older toolkits lack st.async

static inline __device__ void open_mailbox(mailbox *)
{
    announce_start();
}

static inline __device__ summary exchange(mailbox *, summary own)
{
    return cluster_join(own);
}

#endif
#endif
