// Scans over a tile or a coalesced group.
#pragma once
#include "../sim/collectives.h"

namespace sim
{

template <bool Inclusive, class Group, class T, class Op>
SIM_INLINE T scan(const Group &group, T value, Op op)
{
    check_collective<Group, T, Op>();
    if constexpr (tile_size < Group >> 32) {
        const unsigned warp = group.thread_rank() / 32, warps = tile_size<Group> / 32;
        value = scan_group(~0u, value, op);
        const T total = group.sim_exchange(value, 31, sim_lane % warps);
        T before = from_lane(~0u, scan_group(run_of_lanes(warps), total, op), warp - (warp > 0));
        if (!Inclusive)
            value = lanes(~0u).shfl_up(value, 1);
        if (!Inclusive && sim_lane == 0)
            return warp ? before : T{};
        return warp ? op(value, before) : value;
    } else if constexpr (std::is_base_of_v<lanes, Group>) {
        value = scan_group(group, value, op);
        if (!Inclusive)
            value = group.shfl_up(value, 1);
        return Inclusive || group.thread_rank() ? value : T{};
    }
}

} // namespace sim

namespace cooperative_groups
{

template <class Group, class T, class Op = plus<T>>
SIM_FUNCTION(T inclusive_scan(const Group &group, T value, Op op = {}),
             sim::scan<true>(group, value, op))

template <class Group, class T, class Op = plus<T>>
SIM_FUNCTION(T exclusive_scan(const Group &group, T value, Op op = {}),
             sim::scan<false>(group, value, op))

} // namespace cooperative_groups
