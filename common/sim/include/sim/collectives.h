// What the reductions and scans of cooperative groups share. They combine values in CUDA's order.
#pragma once
#include "../cooperative_groups.h"

namespace cooperative_groups
{

#define SIM_OPERATOR(name, result)                                                                 \
    template <class T> struct name {                                                               \
        SIM_FUNCTION(T operator()(T a, T b) const, result)                                         \
    };
SIM_OPERATOR(plus, a + b)
SIM_OPERATOR(less, b < a ? b : a)
SIM_OPERATOR(greater, a < b ? b : a)
SIM_OPERATOR(bit_and, (a) & (b))
SIM_OPERATOR(bit_or, a | b)
SIM_OPERATOR(bit_xor, a ^ b)

} // namespace cooperative_groups

namespace sim
{

template <class Group, class T, class Op> constexpr void check_collective()
{
    static_assert(tile_size<Group> || std::is_same_v<Group, cooperative_groups::coalesced_group>,
                  "only a tile or a coalesced group can reduce or scan: use "
                  "cg::tiled_partition<Size>(block)");
    static_assert(
        std::is_same_v<std::decay_t<std::invoke_result_t<Op, T &, T &>>, T>,
        "the operator must be for the type of the value, such as cg::plus<float>() for a float");
}

// A lane's own value is the first operand, though it comes later.
template <class T, class Op> SIM_INLINE T scan_group(const lanes &group, T value, Op op)
{
    for (unsigned delta = 1; delta < group.size(); delta *= 2) {
        T lower = group.shfl_up(value, delta);
        if (group.thread_rank() >= delta)
            value = op(value, lower);
    }
    return value;
}

} // namespace sim
