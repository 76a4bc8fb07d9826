// cub::BlockReduce and cub::WarpReduce, which combine values in the order that CUB does. Only the
// first thread gets the result: the others are left with partial results.
#pragma once
#include "../thread/thread_operators.cuh"

namespace cub
{

enum BlockReduceAlgorithm {
    BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
    BLOCK_REDUCE_RAKING,
    BLOCK_REDUCE_WARP_REDUCTIONS
};

template <class T, int DimX, BlockReduceAlgorithm Algorithm = BLOCK_REDUCE_WARP_REDUCTIONS,
          int DimY = 1, int DimZ = 1, bool IsWarpReduce = false>
class BlockReduce
{
    static constexpr int threads = DimX * DimY * DimZ, warps = (threads + 31) / 32;
    static constexpr bool raking = Algorithm != BLOCK_REDUCE_WARP_REDUCTIONS;

  public:
    SIM_CUB_MEMBERS(BlockReduce, !raking ? warps : warps > 1 ? threads : 0)

    template <class Op> SIM_INLINE T Reduce(T value, Op op, int valid = threads)
    {
        valid = min(valid, threads);
        if constexpr (!raking)
            return by_warps(value, op, valid);
        else if constexpr (warps == 1)
            return reduce_lanes(value, op, threads, valid);
        else
            return by_raking(value, op, valid);
    }
    template <int Count, class Op> SIM_INLINE T Reduce(T (&items)[Count], Op op)
    {
        static_assert(!IsWarpReduce, "a WarpReduce takes one value per lane, and no array");
        return Reduce(ThreadReduce(items, op), op);
    }
    SIM_INLINE T Sum(T value, int valid = threads)
    {
        return Reduce(value, cub::Sum(), valid);
    }
    template <int Count> SIM_INLINE T Sum(T (&items)[Count])
    {
        return Reduce(items, cub::Sum());
    }

  private:
    // Reduces the first `valid` lanes of each run of `size`.
    template <class Op> static SIM_INLINE T reduce_lanes(T value, Op op, int size, int valid)
    {
        for (int gap = 1; gap < size; gap *= 2) {
            const bool has_partner = (int)sim_lane % size + gap < min(size, valid);
            T partner =
                sim::from_lane(sim::run_of_lanes(size), value, sim_lane + gap * has_partner);
            if (has_partner)
                value = op(value, partner);
        }
        return value;
    }

    // Each warp reduces its own values, and thread 0 combines the warps' results.
    template <class Op> SIM_INLINE T by_warps(T value, Op op, int valid)
    {
        value = reduce_lanes(value, op, min(threads, 32), valid - rank / 32 * 32);
        if (sim_lane == 0)
            storage[rank / 32] = value;
        __syncthreads();
        for (int warp = 1; rank == 0 && warp * 32 < valid; warp++)
            value = op(value, storage[warp]);
        return value;
    }

    // Each lane of the first warp reduces one segment of the values, and then that warp reduces.
    template <class Op> SIM_INLINE T by_raking(T value, Op op, int valid)
    {
        constexpr int lanes = (threads + warps - 1) / warps;
        storage[rank] = value;
        __syncthreads();
        if (rank >= lanes)
            return value;
        if (Algorithm == BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY && valid == 32 * warps) {
            T segment[warps] = {value};
            for (int i = 1; i < warps; i++)
                segment[i] = storage[31 + rank * (warps - 1) + i];
            return reduce_lanes(ThreadReduce(segment, op), op, lanes, lanes);
        }
        for (int i = 0; i < warps && rank * warps + i < valid; i++)
            value = i ? T(op(value, storage[rank * warps + i])) : storage[rank * warps];
        return reduce_lanes(value, op, lanes, (valid + warps - 1) / warps);
    }
};

template <class T, int Lanes = 32>
struct WarpReduce : BlockReduce<T, Lanes, BLOCK_REDUCE_RAKING, 1, 1, true> {
    SIM_CUB_WARP(WarpReduce, BlockReduce)
};

} // namespace cub
