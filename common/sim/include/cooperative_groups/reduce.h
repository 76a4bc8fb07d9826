// A reduction over a tile or a coalesced group. Every thread gets the result.
#pragma once
#include "../sim/collectives.h"

namespace sim
{

template <class T, class Op> SIM_INLINE T butterfly(const lanes &group, T value, Op op)
{
    for (unsigned flip = group.size() / 2; flip > 0; flip /= 2)
        value = op(value, group.shfl_xor(value, flip));
    return value;
}

} // namespace sim

namespace cooperative_groups
{

template <class Group, class T, class Op> SIM_INLINE T reduce(const Group &group, T value, Op op)
{
    sim::check_collective<Group, T, Op>();
    constexpr unsigned size = sim::tile_size<Group>, warps = size / 32;
    if constexpr (size > 32) {
        value = group.sim_exchange(sim::butterfly(~0u, value, op), 0, sim_lane % warps);
        value = sim::butterfly(sim::run_of_lanes(warps), value, op);
        return sim::from_lane(~0u, value, group.thread_rank() / 32);
    } else if constexpr (std::is_base_of_v<sim::lanes, Group>) {
        if (size || group.size() == 32)
            return sim::butterfly(group, value, op);
        return group.shfl(sim::scan_group(group, value, op), group.size() - 1);
    }
}

} // namespace cooperative_groups
