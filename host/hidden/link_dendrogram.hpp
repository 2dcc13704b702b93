#pragma once

#include "host/hidden/cover.hpp"

namespace stratawalk::hidden {

/// Two arcs whose edges are in one cluster at every threshold up to `similarity`.
struct Link {
  double similarity;
  u32 arc;
  u32 other;
};

/// Merges edges from the most similar down, and cuts where the partition density is first at its highest.
/// Returns the nodes of each cluster of two edges or more. The links must connect all edges at each node.
std::vector<Members> densest_clusters(const Graph& graph, const std::vector<u32>& reverse_arc,
                                      std::vector<Link> links);

}  // namespace stratawalk::hidden
