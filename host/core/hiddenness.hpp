#pragma once

#include <algorithm>
#include <cmath>

#include "host/core/set_index.hpp"

namespace stratawalk {

/// The share of `members` that lie in a stronger set of `others`, over sigmoid(modularity). A set that holds
/// them all, or lies within them, is kin and hides nothing.
inline double hiddenness(std::span<const NodeId> members, double modularity, SetIndex& others,
                         std::span<const double> others_modularity) {
  std::vector<u32> kin;
  others.for_overlaps(members, [&](u32 other, u32 shared) {
    if (shared == members.size() || shared == others.size_of(other)) kin.push_back(other);
  });
  std::ranges::sort(kin);
  const auto hides = [&](u32 other) {
    return others_modularity[other] > modularity && !std::ranges::binary_search(kin, other);
  };
  const auto covered = std::ranges::count_if(
      members, [&](NodeId node) { return std::ranges::any_of(others.holders(node), hides); });
  return static_cast<double>(covered) / static_cast<double>(members.size()) * (1 + std::exp(-modularity));
}

}  // namespace stratawalk
