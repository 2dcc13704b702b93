#pragma once

#include <span>
#include <vector>

#include "stratawalk/network.hpp"

namespace stratawalk {

/// Fills the states and arcs of `network` from `layers`, renumbering each end by `rank`.
void build_adjacency(std::vector<LayerEdges> layers, std::span<const NodeId> rank, int threads,
                     Network& network);

}  // namespace stratawalk
