#pragma once

#include "kernels/common/host_array.hpp"
#include "kernels/local/cut/select.hpp"
#include "kernels/local/walk/step.hpp"

namespace stratawalk {

/// Visit counts for all nodes, with a list of those that are not 0.
struct Tally {
  u32* visits;
  u32* reached;
  std::size_t reached_count;

  void add(u32 node, u32 count) {
    const u32 before = visits[node];
    visits[node] = before + count;
    reached[reached_count] = node;
    reached_count += before == 0 ? 1 : 0;
  }
};

/// One CPU thread's walker: step.hpp's move on the widest vectors that the CPU has.
class CpuWalker {
 public:
  explicit CpuWalker(const WalkView& walk);

  /// Adds a start's visits to the counts.
  void walk(u64 random_seed, u32 survival, const Start& start);

  /// Offers every node reached, clears the counts, and returns their summed squares.
  u64 drain(const Candidates& candidates);

 private:
  WalkView walk_;
  HostArray<u32> visits_, reached_;
  HostArray<StateRow> rows_;
  HostArray<u32> states_;
  Tally tally_;
};

/// The name of the vector instructions in use.
const char* vector_instructions();

}  // namespace stratawalk
