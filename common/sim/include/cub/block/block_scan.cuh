// cub::BlockScan and cub::WarpScan, which combine values in the order that CUB does.
#pragma once
#include "../thread/thread_operators.cuh"

namespace sim
{

// The combination of the elements up to some point. There may be none.
template <class T> struct prefix {
    bool exists;
    T value;
    template <class Op> SIM_INLINE prefix then(Op op, prefix next) const
    {
        return !exists ? next : !next.exists ? *this : prefix{true, T(op(value, next.value))};
    }
    SIM_INLINE T result() // where CUB leaves it undefined, NaN or -1
    {
        if (!exists)
            __builtin_memset((void *)&value, 0xff, sizeof value);
        return value;
    }
};

// Scans each run of `size` lanes. `last` is a scan's last argument: either a T, which gets the
// total, or a callback, which is given the total and returns the start. Lane 0's answer counts.
template <bool Inclusive, class T, class Op, class Last>
SIM_INLINE prefix<T> scan_lanes(T value, prefix<T> start, Op op, Last &last, int size)
{
    const unsigned mask = run_of_lanes(size);
    const int rank = sim_lane % size;
    for (int gap = 1; gap < size; gap *= 2) {
        T lower = from_lane(mask, value, sim_lane - gap * (rank >= gap));
        if (rank >= gap)
            value = op(lower, value);
    }
    T total = from_lane(mask, value, sim_lane - rank + size - 1);
    if constexpr (std::is_same_v<Last, T>)
        last = total;
    else
        start = {true, from_lane<T>(mask, last(total), 0)};
    if (Inclusive)
        return start.then(op, {true, value});
    return start.then(op, {rank > 0, from_lane(mask, value, sim_lane - (rank > 0))});
}

} // namespace sim

namespace cub
{

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

template <class T, int DimX, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int DimY = 1,
          int DimZ = 1, bool IsWarpScan = false>
class BlockScan
{
    static constexpr int threads = DimX * DimY * DimZ, warps = (threads + 31) / 32;
    static constexpr bool raking = Algorithm != BLOCK_SCAN_WARP_SCANS || threads % 32 != 0;
    using prefix = sim::prefix<T>;

  public:
    // Slot 0 has what thread 0 tells every thread. The threads' or the warps' values follow it.
    SIM_CUB_MEMBERS(BlockScan, warps == 1 ? 0 : 1 + (raking ? threads : warps))

    // Every form is (input, output, [initial value], operator, [total or callback]), where input
    // and output are values or arrays.
#define SIM_SCAN_FORMS(kind, inclusive)                                                            \
    template <class In, class Out, class... Last>                                                  \
    SIM_INLINE void kind##Sum(const In &in, Out &out, Last &...last)                               \
    {                                                                                              \
        run<inclusive>(in, out, {!inclusive, T()}, cub::Sum(), last...);                           \
    }                                                                                              \
    template <class In, class Out, class Op, class... Last>                                        \
    SIM_INLINE std::enable_if_t<!std::is_convertible_v<Op, T> || std::is_invocable_v<Op, T, T>>    \
        kind##Scan(const In &in, Out &out, Op op, Last &...last)                                   \
    {                                                                                              \
        run<inclusive>(in, out, {}, op, last...);                                                  \
    }                                                                                              \
    template <class In, class Out, class Op, class... Last>                                        \
    SIM_INLINE void kind##Scan(const In &in, Out &out, T initial, Op op, Last &...last)            \
    {                                                                                              \
        run<inclusive>(in, out, {true, initial}, op, last...);                                     \
    }
    SIM_SCAN_FORMS(Inclusive, true)
    SIM_SCAN_FORMS(Exclusive, false)

  private:
    template <bool Inclusive, class Op, class Last = T>
    SIM_INLINE void run(T in, T &out, prefix start, Op op, Last &&last = {})
    {
        static_assert(!IsWarpScan || std::is_same_v<Last &, T &>, "a WarpScan takes no callback");
        out = scan<Inclusive>(in, start, op, last).result();
    }
    template <bool Inclusive, int Count, class Op, class Last = T>
    SIM_INLINE void run(const T (&in)[Count], T (&out)[Count], prefix start, Op op,
                        Last &&last = {})
    {
        static_assert(!IsWarpScan, "a WarpScan takes one value per lane, and no array");
        if constexpr (Count == 1)
            return run<Inclusive>(in[0], out[0], start, op, last);
        start = scan<false>(ThreadReduce(in, op), start, op, last);
        for (int i = 0; i < Count; i++) {
            const prefix next = start.then(op, {true, in[i]});
            out[i] = Inclusive ? next.value : start.result();
            start = next;
        }
    }

    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix scan(T value, prefix start, Op op, Last &last)
    {
        if constexpr (warps == 1) {
            return sim::scan_lanes<Inclusive>(value, start, op, last, threads);
        } else {
            // CUB asks for a barrier before its storage is used again. Without one, this races.
            if (rank == threads - 1) {
                T garbage = value;
                __builtin_memset((void *)&garbage, 0xa5, sizeof garbage);
                storage[0] = garbage;
            }
            if constexpr (raking)
                return by_raking<Inclusive>(value, start, op, last);
            else
                return by_warps<Inclusive>(value, start, op, last);
        }
    }

    // Each lane of the first warp takes one segment: it reduces it, and then scans it in place.
    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix by_raking(T value, prefix start, Op op, Last &last)
    {
        constexpr int lanes = (threads + warps - 1) / warps;
        storage[1 + rank] = value;
        __syncthreads();
        if (rank < lanes) {
            const int first = rank * warps, end = min(first + warps, threads);
            prefix segment = {};
            for (int i = first; i < end; i++)
                segment = segment.then(op, {true, storage[1 + i]});
            prefix before = sim::scan_lanes<false>(segment.value, start, op, last, lanes);
            for (int i = first; i < end; i++) {
                const prefix after = before.then(op, {true, storage[1 + i]});
                storage[1 + i] = Inclusive ? after.value : before.result();
                before = after;
            }
            if constexpr (std::is_same_v<Last, T>)
                if (rank == 0)
                    storage[0] = last;
        }
        __syncthreads();
        const T total = storage[0];
        if constexpr (std::is_same_v<Last, T>)
            last = total;
        return {Inclusive || rank > 0 || start.exists || !std::is_same_v<Last, T>,
                storage[1 + rank]};
    }

    // Each warp scans its own values, and every thread combines the warps' totals.
    template <bool Inclusive, class Op, class Last>
    SIM_INLINE prefix by_warps(T value, prefix start, Op op, Last &last)
    {
        const prefix in_warp = sim::scan_lanes<Inclusive>(value, {}, op, value, 32);
        if (sim_lane == 31)
            storage[1 + rank / 32] = value; // which is now the warp's total
        __syncthreads();
        prefix before = {}, total = {};
        for (int warp = 0; warp < warps; warp++) {
            if (warp == rank / 32)
                before = total;
            total = total.then(op, {true, storage[1 + warp]});
        }
        if constexpr (std::is_same_v<Last, T>) {
            last = total.value;
            return start.then(op, before).then(op, in_warp);
        } else {
            if (rank < 32)
                value = last(total.value);
            if (rank == 0)
                storage[0] = value;
            __syncthreads();
            return prefix{true, storage[0]}.then(op, before.then(op, in_warp));
        }
    }
};

template <class T, int Lanes = 32>
struct WarpScan : BlockScan<T, Lanes, BLOCK_SCAN_RAKING, 1, 1, true> {
    SIM_CUB_WARP(WarpScan, BlockScan)
    SIM_INLINE T Broadcast(T value, unsigned from)
    {
        return sim::from_lane(sim::run_of_lanes(Lanes), value, sim_lane / Lanes * Lanes + from);
    }
    template <class... How> SIM_INLINE void Scan(T in, T &inclusive, T &exclusive, How... how)
    {
        this->InclusiveScan(in, inclusive, how...);
        this->ExclusiveScan(in, exclusive, how...);
    }
};

} // namespace cub
