// cub::WarpScan, and the forms of a scan that it shares with cub::BlockScan.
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

// Every form is (input, output, [initial value], operator, [total or callback]), where input and
// output are values or arrays. Scanner::scan does the work, for one value per thread.
template <class Scanner, class T> struct scan_forms {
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
    SIM_INLINE void run(T in, T &out, prefix<T> start, Op op, Last &&last = {})
    {
        out = ((Scanner *)this)->template scan<Inclusive>(in, start, op, last).result();
    }
    template <bool Inclusive, int Count, class Op, class Last = T>
    SIM_INLINE void run(const T (&in)[Count], T (&out)[Count], prefix<T> start, Op op,
                        Last &&last = {})
    {
        if constexpr (Count == 1)
            return run<Inclusive>(in[0], out[0], start, op, last);
        start = ((Scanner *)this)->template scan<false>(cub::ThreadReduce(in, op), start, op, last);
        for (int i = 0; i < Count; i++) {
            const prefix<T> next = start.then(op, {true, in[i]});
            out[i] = Inclusive ? next.value : start.result();
            start = next;
        }
    }
};

} // namespace sim

namespace cub
{

template <class T, int Lanes = 32> struct WarpScan : sim::scan_forms<WarpScan<T, Lanes>, T> {
    static_assert(Lanes >= 1 && Lanes <= 32, "a warp has 1 to 32 lanes");
    struct TempStorage { // shuffles need none
    };
    SIM_INLINE WarpScan(TempStorage &)
    {
    }
    SIM_INLINE T Broadcast(T value, unsigned from)
    {
        return sim::from_lane(sim::run_of_lanes(Lanes), value, sim_lane / Lanes * Lanes + from);
    }
    template <class... How> SIM_INLINE void Scan(T in, T &inclusive, T &exclusive, How... how)
    {
        this->InclusiveScan(in, inclusive, how...);
        this->ExclusiveScan(in, exclusive, how...);
    }
    template <bool Inclusive, class Op>
    SIM_INLINE sim::prefix<T> scan(T value, sim::prefix<T> start, Op op, T &total)
    {
        return sim::scan_lanes<Inclusive>(value, start, op, total, Lanes);
    }
};

} // namespace cub
