// Link Communities (Ahn, Bagrow and Lehmann 2010), in memory that is linear in the edges.
#pragma once

#include "host/hidden/detector.hpp"

namespace stratawalk::hidden {

/// The most pairs of adjacent edges that Link Communities takes on.
inline constexpr u64 kMostEdgePairs = 2'000'000'000;

/// Counts the pairs of edges that share a node. Throws InputError past the limit.
u64 checked_edge_pairs(const Graph& graph);

/// The nodes of each cluster of two edges or more, at the highest partition density.
/// `block_products` sizes the blocks of rows that are multiplied at once, and changes no result.
std::vector<Members> link_communities(const Graph& graph, const Placement& placement,
                                      u64 block_products = u64{1} << 21);

}  // namespace stratawalk::hidden
