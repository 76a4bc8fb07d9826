// cub::BlockScan, which combines values in the order that CUB does.
#pragma once
#include "../warp/warp_scan.cuh"

namespace cub
{

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int DimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int DimY = 1,
          int DimZ = 1>
class BlockScan : public sim::scan_forms<BlockScan<T, DimX, Algorithm, DimY, DimZ>, T>
{
    static constexpr int threads = DimX * DimY * DimZ, warps = (threads + 31) / 32;
    static constexpr bool raking = Algorithm != BLOCK_SCAN_WARP_SCANS || threads % 32 != 0;
    using prefix = sim::prefix<T>;

  public:
    struct TempStorage {
        sim::slots<T, 1> for_all; // what thread 0 tells every thread
        sim::slots<T, raking ? threads : warps> values;
    };
    SIM_CUB_CONSTRUCTORS(BlockScan)

    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix scan(T value, prefix start, Op op, Last &last)
    {
        if constexpr (warps == 1)
            return sim::scan_lanes<Inclusive>(value, start, op, last, threads);
        // CUB asks for a barrier before its storage is used again. Without one, this write races.
        if (rank == threads - 1) {
            T garbage = value;
            __builtin_memset((void *)&garbage, 0xa5, sizeof garbage);
            storage.for_all[0] = garbage;
        }
        if constexpr (raking)
            return by_raking<Inclusive>(value, start, op, last);
        else
            return by_warps<Inclusive>(value, start, op, last);
    }

  private:
    TempStorage &storage;
    int rank = (threadIdx.z * DimY + threadIdx.y) * DimX + threadIdx.x;

    // Each lane of the first warp takes one segment: it reduces it, and then scans it in place.
    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix by_raking(T value, prefix start, Op op, Last &last)
    {
        constexpr int lanes = (threads + warps - 1) / warps;
        storage.values[rank] = value;
        __syncthreads();
        if (rank < lanes) {
            const int first = rank * warps, end = min(first + warps, threads);
            prefix segment = {};
            for (int i = first; i < end; i++)
                segment = segment.then(op, {true, storage.values[i]});
            prefix before = sim::scan_lanes<false>(segment.value, start, op, last, lanes);
            for (int i = first; i < end; i++) {
                const prefix after = before.then(op, {true, storage.values[i]});
                storage.values[i] = Inclusive ? after.value : before.result();
                before = after;
            }
            if constexpr (std::is_same_v<Last, T>)
                if (rank == 0)
                    storage.for_all[0] = last;
        }
        __syncthreads();
        const T total = storage.for_all[0];
        if constexpr (std::is_same_v<Last, T>)
            last = total;
        return {Inclusive || rank > 0 || start.exists || !std::is_same_v<Last, T>,
                storage.values[rank]};
    }

    // Each warp scans its own values, and every thread combines the warps' totals.
    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix by_warps(T value, prefix start, Op op, Last &last)
    {
        const prefix in_warp = sim::scan_lanes<Inclusive>(value, {}, op, value, 32);
        if (sim_lane == 31)
            storage.values[rank / 32] = value; // which is now the warp's total
        __syncthreads();
        prefix before = {}, total = {};
        for (int warp = 0; warp < warps; warp++) {
            if (warp == rank / 32)
                before = total;
            total = total.then(op, {true, storage.values[warp]});
        }
        if constexpr (std::is_same_v<Last, T>) {
            last = total.value;
            return start.then(op, before).then(op, in_warp);
        } else {
            if (rank < 32)
                value = last(total.value);
            if (rank == 0)
                storage.for_all[0] = value;
            __syncthreads();
            return prefix{true, storage.for_all[0]}.then(op, before.then(op, in_warp));
        }
    }
};

} // namespace cub
