#pragma once

#include <span>
#include <vector>

#include "kernels/common/portable.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::complexes {

/// The edges among some nodes of a graph, which it numbers from 0. It reads no hub's whole list.
struct Subgraph {
  /// `members` are ascending. `strength` is `strengths(graph)`.
  Subgraph(const Graph& graph, std::span<const u64> strength, std::span<const NodeId> members);

  double density() const;
  /// The mean weight of all its pairs.
  double pair_weight() const {
    return static_cast<double>(inner) / static_cast<double>(neighbours.size() * (neighbours.size() - 1));
  }
  bool is_connected() const;

  std::vector<std::vector<u32>> neighbours;
  u32 arcs = 0;
  u64 inner = 0;  ///< The weight of those arcs.
  u64 volume = 0;
};

std::vector<u64> strengths(const Graph& graph);

}  // namespace stratawalk::complexes
