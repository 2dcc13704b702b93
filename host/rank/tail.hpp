// The chance that random seeds are, in sum, at least so near to a node. No set is drawn: the node's nearness
// to every other is known, and so is the distribution of the sum.
#pragma once

#include <array>
#include <span>

#include "kernels/rank/engine.hpp"

namespace stratawalk::ranking {

/// The nearness to one node of another that is drawn from one bin.
struct Draw {
  /// `counts` has the nodes at each level but 0, of `pool` in all.
  Draw(const u32* counts, u32 pool);

  std::array<double, kNearnessLevels> chance{};
  u32 top = 0;  ///< The highest level that has any.
  double mean = 0, variance = 0;
};

/// Seeds of one bin and one weight.
struct SeedGroup {
  u32 weight, bin, count;
};

/// `draws` are by bin, and `groups` by weight. Each seed is drawn on its own, and `sum` can be reached.
double upper_tail(std::span<const Draw> draws, std::span<const SeedGroup> groups, u32 sum);

/// The two ways that it chooses between.
double exact_tail(std::span<const Draw> draws, std::span<const SeedGroup> groups, u32 sum);
double saddlepoint_tail(std::span<const Draw> draws, std::span<const SeedGroup> groups, u32 sum);

}  // namespace stratawalk::ranking
