// Whether a node's partners in one network lie elsewhere than its partners in the other.
//
// Each partner is described by its walk in the pooled network. If the two networks differ only in which edges
// were seen, or in how many, then which partners each has is arbitrary, and dealing them anew gives the same
// distances.
#pragma once

#include <cmath>
#include <span>

#include "host/compare/pooled.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk::comparing {

/// The first nodes of each node's walk, as a vector of length 1.
class Profiles {
 public:
  static constexpr u32 kWidth = 48;

  struct Entry {
    NodeId node = 0;
    float value = 0;
  };

  explicit Profiles(std::size_t nodes) : entries_(nodes * kWidth) {}

  /// `walk` has one seed, and at most `kWidth` members.
  void add(const Community& walk);
  std::span<const Entry> of(NodeId node) const { return {&entries_[std::size_t{node} * kWidth], kWidth}; }

 private:
  std::vector<Entry> entries_;
};

struct Verdict {
  double distance = 0;
  u32 shuffles = 0, as_far = 0;
  double squares = 0;  ///< Of the shuffles' distances.

  /// Among nodes that all differ, those with few partners would otherwise come first by luck.
  double excess() const { return distance - 3 * std::sqrt(squares / shuffles); }
  double p() const { return (as_far + 1.0) / (shuffles + 1.0); }
};

/// One for each of `nodes`, which have partners in both networks.
std::vector<Verdict> test_by_shuffling(const Pooled& pooled, const Profiles& profiles,
                                       std::span<const NodeId> nodes, const RunOptions& run);

}  // namespace stratawalk::comparing
