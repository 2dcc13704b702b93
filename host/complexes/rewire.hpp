#pragma once

#include "host/core/random_stream.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::complexes {

/// A random graph with the same degrees and the same weights, by swapping the ends of pairs of edges.
Graph rewired(const Graph& graph, RandomStream& random);

}  // namespace stratawalk::complexes
