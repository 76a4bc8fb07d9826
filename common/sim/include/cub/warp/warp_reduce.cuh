// cub::WarpReduce, which combines values in the order that CUB does. Only the first lane gets the
// result: the others are left with partial results.
#pragma once
#include "../thread/thread_operators.cuh"

namespace sim
{

// Reduces the first `valid` lanes of each run of `size`.
template <class T, class Op> SIM_INLINE T reduce_lanes(T value, Op op, int size, int valid)
{
    for (int gap = 1; gap < size; gap *= 2) {
        const bool has_partner = (int)sim_lane % size + gap < min(size, valid);
        T partner = from_lane(run_of_lanes(size), value, sim_lane + gap * has_partner);
        if (has_partner)
            value = op(value, partner);
    }
    return value;
}

} // namespace sim

namespace cub
{

template <class T, int Lanes = 32> struct WarpReduce {
    static_assert(Lanes >= 1 && Lanes <= 32, "a warp has 1 to 32 lanes");
    struct TempStorage { // shuffles need none
    };
    SIM_INLINE WarpReduce(TempStorage &)
    {
    }
    template <class Op> SIM_INLINE T Reduce(T value, Op op, int valid = Lanes)
    {
        return sim::reduce_lanes(value, op, Lanes, valid);
    }
    SIM_INLINE T Sum(T value, int valid = Lanes)
    {
        return Reduce(value, cub::Sum(), valid);
    }
};

} // namespace cub
