// The candidates: every distinct set at which a search paused, and how often.
#pragma once

#include <span>
#include <unordered_map>

#include "host/complexes/views.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk::complexes {

using Members = std::vector<NodeId>;

struct Support {
  u32 found = 0;
  u32 coarse = 0;  ///< Of those, at the scales that favour large sets.

  bool operator==(const Support&) const = default;
};

class Pool {
 public:
  /// Members are distinct, in any order. A set of too few or too many is ignored.
  void add(std::span<const NodeId> members, Support support);

  const SetList& sets() const { return sets_; }
  /// Ascending.
  std::span<const NodeId> members(u32 set) const {
    return {sets_.members.data() + sets_.begin[set], sets_.members.data() + sets_.begin[set + 1]};
  }
  Support support(u32 set) const { return support_[set]; }

  bool operator==(const Pool&) const = default;

 private:
  SetList sets_;
  std::vector<Support> support_;
  std::unordered_map<u64, u32> by_hash_;
};

/// Searches both views from each node's best few edges.
Pool grow_candidates(const Views& views, const Ingredients& ingredients, Engine& engine,
                     const RunOptions& run);

}  // namespace stratawalk::complexes
