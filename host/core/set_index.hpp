#pragma once

#include <span>
#include <utility>
#include <vector>

#include "kernels/common/portable.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk {

/// Sets, numbered as they are added, by the nodes they hold.
class SetIndex {
 public:
  explicit SetIndex(std::size_t nodes) : holders_(nodes) {}

  void add(std::span<const NodeId> members) {
    for (const NodeId node : members) holders_[node].push_back(sizes_.size());
    sizes_.push_back(members.size());
    shared_.push_back(0);
    met_.push_back(0);
  }

  u32 size_of(u32 set) const { return sizes_[set]; }
  const std::vector<u32>& holders(NodeId node) const { return holders_[node]; }

  /// Calls `visit(set, members in common)` for each set that has any, from number `first` on.
  template <class Visit>
  void for_overlaps(std::span<const NodeId> members, const Visit& visit, u32 first = 0) {
    std::size_t count = 0;
    for (const NodeId node : members) {
      for (auto set = holders_[node].rbegin(); set != holders_[node].rend() && *set >= first; ++set) {
        met_[count] = *set;  // Without a branch, which could not be predicted.
        count += shared_[*set]++ == 0 ? 1 : 0;
      }
    }
    for (const u32 set : std::span(met_).first(count)) visit(set, std::exchange(shared_[set], 0));
  }

 private:
  std::vector<std::vector<u32>> holders_;
  std::vector<u32> sizes_;
  std::vector<u32> shared_;
  std::vector<u32> met_{0};
};

}  // namespace stratawalk
