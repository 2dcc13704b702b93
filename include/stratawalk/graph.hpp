#pragma once

#include <cstdint>
#include <vector>

#include "stratawalk/network.hpp"

namespace stratawalk {

/// One undirected graph with integer weights, whose sums are the same in any order.
/// Each edge is an arc in both directions; a node's arcs are ordered by target; there are no loops.
struct Graph {
  std::vector<std::uint32_t> node_arcs{0};  ///< Node i has arcs [node_arcs[i], node_arcs[i + 1]).
  std::vector<NodeId> arc_target;
  std::vector<std::uint32_t> arc_weight;  ///< Positive, with a sum under 2^32. Empty when all are equal.

  std::uint32_t node_count() const { return static_cast<std::uint32_t>(node_arcs.size() - 1); }
  std::uint32_t weight(std::uint32_t arc) const { return arc_weight.empty() ? 1 : arc_weight[arc]; }

  bool operator==(const Graph&) const = default;
};

/// The sum of a network's layers, over the same node numbers. No edge rounds to nothing.
Graph sum_layers(const Network& network, int threads = 0);

}  // namespace stratawalk
