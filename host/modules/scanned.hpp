// The communities of a scan, as bare sets that can be looked up by their seed.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "host/core/jaccard.hpp"
#include "kernels/common/portable.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::modules {

/// Communities that are at least this alike, by Jaccard's similarity, have found the same thing.
inline constexpr double kAlike = 0.3;

class Scanned {
 public:
  /// Seeds must come in order. One has several communities in a nested scan.
  void add(NodeId seed, std::span<const NodeId> members) {
    first_of_seed_.resize(seed + std::size_t{1}, size());
    seeds_.push_back(seed);
    members_.insert(members_.end(), members.begin(), members.end());
    ends_.push_back(members_.size());
  }

  u32 size() const { return static_cast<u32>(seeds_.size()); }
  NodeId seed(u32 community) const { return seeds_[community]; }
  std::span<const NodeId> members(u32 community) const {
    return {members_.data() + ends_[community], members_.data() + ends_[community + 1]};
  }

  /// `visit(community)`
  template <class Visit>
  void for_each_of(NodeId seed, const Visit& visit) const {
    for (u32 at = seed < first_of_seed_.size() ? first_of_seed_[seed] : size();
         at < size() && seeds_[at] == seed; ++at)
      visit(at);
  }

 private:
  std::vector<u32> first_of_seed_;
  std::vector<NodeId> seeds_, members_;
  std::vector<std::size_t> ends_{0};
};

}  // namespace stratawalk::modules
