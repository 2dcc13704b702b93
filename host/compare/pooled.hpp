// Two networks as one, over all their names.
#pragma once

#include <array>

#include "kernels/common/portable.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::comparing {

/// Which of the two networks have an edge, as bits.
enum Sides : u8 { kFirst = 1, kOther = 2, kBoth = kFirst | kOther };

struct Pooled {
  Pooled(const Network& first, const Network& other, int threads);

  /// A node's partners are arcs [first_arc(node), first_arc(node + 1)).
  u32 first_arc(NodeId node) const { return network.state_arcs[network.node_states[node]]; }

  /// One layer without weights, so that nothing in it tells which network an edge is from.
  Network network;
  std::vector<u8> arc_sides;
};

}  // namespace stratawalk::comparing
