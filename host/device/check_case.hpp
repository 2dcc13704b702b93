#pragma once

#include <vector>

#include "kernels/common/portable.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk {

/// A weighted multiplex with a hub, and seeds in it, single and in sets.
struct CheckCase {
  /// With `has_kinds`, one layer is directed, and two more bring nodes of a second type.
  explicit CheckCase(u32 nodes, u64 random_seed, bool has_kinds = false);

  Network network;
  std::vector<SeedSet> sets;
};

}  // namespace stratawalk
