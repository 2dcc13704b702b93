// The two weightings of a network that complexes are sought in, over the same few arcs a node.
#pragma once

#include "kernels/complexes/engine.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::complexes {

/// A node's arcs are in falling order of their `supported` weight.
struct Views {
  ThinGraph plain;      ///< The network's own weights.
  ThinGraph supported;  ///< Those, times the squared cosine of the two ends' closed neighbourhoods.

  bool operator==(const Views&) const = default;
};

/// Without `by_neighbours`, every cosine counts as 1.
Views make_views(const Graph& graph, bool by_neighbours, Engine& engine, int threads);

}  // namespace stratawalk::complexes
