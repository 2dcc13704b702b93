// A walker's path does not depend on the query, and a push leaves each state only so many walkers. So a long
// scan walks them all once, and from then on reads their visits. The results are the same bytes.
#pragma once

#include "kernels/common/cpu_executor.hpp"
#include "kernels/local/walk/cpu_tally.hpp"
#include "kernels/local/walk/push.hpp"

namespace stratawalk {

struct KeptPaths {
  /// Whether to build them, for so many moves.
  static bool would_repay(const Transitions& model, Chances chances, u64 moves);

  KeptPaths(const WalkView& walk, Chances chances, const CpuExecutor& executor);

  /// Counts the visits of the walkers that are kept, and leaves the others in `crowds`. Returns the moves.
  u32 replay(const Query& query, Crowds& crowds, Tally& tally) const;

  /// Which walkers of a crowd are kept: the first so many.
  struct Shelf {
    u32 begin;  ///< In `visits`, at the start of a cache line.
    u32 walkers;
  };

  u32 node_bits;
  HostArray<Shelf> shelves;  ///< By state and stage.
  /// Each is a walker's number above a node. A shelf ends with words of all ones.
  HostArray<u32> visits;
};

}  // namespace stratawalk
