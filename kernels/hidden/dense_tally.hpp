// Moving and merging with a dense array of sums for each thread: the CPU's way.
#pragma once

#include <span>

#include "kernels/common/host_array.hpp"
#include "kernels/hidden/move_rules.hpp"

namespace stratawalk::hidden {

/// One thread's scratch arrays.
struct alignas(64) DenseTally {
  HostArray<u32> sums;  ///< By label; all 0 between uses.
  HostArray<u32> labels, weights, earlier, distinct;

  void reserve(u32 nodes);
};

struct Chosen {
  u32 movers = 0;
  u64 gain = 0;  ///< The sum of what they expect.
};

/// Each of the nodes chooses. Those that want to move overwrite the start of the list.
Chosen choose_nodes(const ModularityRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally);
Chosen choose_nodes(const GroupingRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally);
Chosen choose_nodes(const MapRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally);

/// A merged graph that threads append rows to.
struct MergedArcs {
  Row* rows;
  u32* targets;
  u32* weights;
  u32* used;
};

/// Writes the rows of whole groups, given their members in the order of the groups.
void merge_members(const GraphView& graph, const u32* group, std::span<const u32> members,
                   const MergedArcs& merged, DenseTally& tally);

}  // namespace stratawalk::hidden
