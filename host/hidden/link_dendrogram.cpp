#include "host/hidden/link_dendrogram.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/adjacency/radix_sort.hpp"

namespace stratawalk::hidden {
namespace {

/// Disjoint sets of edges that remember when each merge was made. Merging by size keeps paths short.
class Dendrogram {
 public:
  struct Merge {
    u32 kept;
    u32 absorbed;
    u32 kept_edges;
    u32 absorbed_edges;
    u64 rank;  ///< Equal for equal similarities.
  };

  explicit Dendrogram(u32 edges) : steps_(edges), sizes_(edges, 1) {}

  const std::vector<Merge>& merges() const { return merges_; }

  /// The edge's cluster after the first `merges` merges.
  u32 cluster(u32 edge, u32 merges = kNone) const {
    while (steps_[edge].merge < merges) edge = steps_[edge].parent;
    return edge;
  }

  void join(u32 a, u32 b, u64 rank) {
    a = cluster(a);
    b = cluster(b);
    if (a == b) return;
    if (sizes_[a] < sizes_[b]) std::swap(a, b);
    steps_[b] = {a, static_cast<u32>(merges_.size())};
    merges_.push_back({a, b, sizes_[a], sizes_[b], rank});
    sizes_[a] += sizes_[b];
  }

  /// The merge that brought two different edges together.
  u32 meeting(u32 a, u32 b) const {
    u32 merge = 0;
    while (a != b) {
      if (steps_[a].merge > steps_[b].merge) std::swap(a, b);
      merge = steps_[a].merge;
      a = steps_[a].parent;
    }
    return merge;
  }

  /// Places the edges of each tree in a line, on which every cluster is one stretch.
  std::vector<u32> positions() const {
    std::vector<u32> position(steps_.size());
    for (auto merge = merges_.rbegin(); merge != merges_.rend(); ++merge) {
      position[merge->absorbed] = position[merge->kept] + merge->kept_edges;
    }
    return position;
  }

 private:
  struct Step {
    u32 parent = kNone;
    u32 merge = kNone;
  };
  std::vector<Step> steps_;
  std::vector<u32> sizes_;
  std::vector<Merge> merges_;
};

Dendrogram merge_edges(const std::vector<u32>& edge_of, std::vector<Link> links) {
  struct Ranked {
    u64 key;
    u32 edge;
    u32 other;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(links.size());
  for (const Link& link : links) {
    ranked.push_back({~bits_as<u64>(link.similarity), edge_of[link.arc], edge_of[link.other]});
  }
  links = std::vector<Link>();
  radix_sort(std::span(ranked), std::vector<Ranked>(ranked.size()).data());
  Dendrogram dendrogram(static_cast<u32>(edge_of.size() / 2));
  for (const Ranked& link : ranked) dendrogram.join(link.edge, link.other, link.key);
  return dendrogram;
}

/// For each merge, how many nodes its two clusters had in common. A node is common to them just when
/// the merge joins two of its edges that are next to each other on the line.
std::vector<u32> common_nodes(const Graph& graph, const std::vector<u32>& edge_of,
                              const Dendrogram& dendrogram) {
  const std::vector<u32> position = dendrogram.positions();
  std::vector<u32> common(dendrogram.merges().size());
  std::vector<u64> line;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    line.clear();
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      line.push_back(u64{position[edge_of[arc]]} << 32 | edge_of[arc]);
    }
    std::sort(line.begin(), line.end());
    for (std::size_t at = 1; at < line.size(); ++at) {
      ++common[dendrogram.meeting(static_cast<u32>(line[at - 1]), static_cast<u32>(line[at]))];
    }
  }
  return common;
}

/// A cluster's term of the partition density, in fixed point so that a running sum does not drift.
i64 density_term(double edges, double nodes) {
  return nodes <= 2 ? 0 : std::llrint(0x1p32 * edges * (edges - nodes + 1) / ((nodes - 2) * (nodes - 1)));
}

u32 merges_at_highest_density(const Dendrogram& dendrogram, const std::vector<u32>& common, u32 edges) {
  const std::vector<Dendrogram::Merge>& merges = dendrogram.merges();
  std::vector<u32> nodes(edges, 2);
  i64 density = 0;
  i64 highest = 0;
  u32 cut = 0;
  for (u32 at = 0; at < merges.size(); ++at) {
    const Dendrogram::Merge& merge = merges[at];
    density -= density_term(merge.kept_edges, nodes[merge.kept]);
    density -= density_term(merge.absorbed_edges, nodes[merge.absorbed]);
    nodes[merge.kept] += nodes[merge.absorbed] - common[at];
    density += density_term(merge.kept_edges + merge.absorbed_edges, nodes[merge.kept]);
    const bool ends_tie = at + 1 == merges.size() || merges[at + 1].rank != merge.rank;
    if (ends_tie && density > highest) {
      highest = density;
      cut = at + 1;
    }
  }
  return cut;
}

}  // namespace

std::vector<Members> densest_clusters(const Graph& graph, const std::vector<u32>& reverse_arc,
                                      std::vector<Link> links) {
  std::vector<u32> edge_of(reverse_arc.size());
  u32 edges = 0;
  for (u32 arc = 0; arc < edge_of.size(); ++arc) {
    edge_of[arc] = arc < reverse_arc[arc] ? edges++ : edge_of[reverse_arc[arc]];
  }
  const Dendrogram dendrogram = merge_edges(edge_of, std::move(links));
  const u32 cut = merges_at_highest_density(dendrogram, common_nodes(graph, edge_of, dendrogram), edges);

  std::vector<u32> number(edges, kNone);
  std::vector<Members> clusters;
  for (u32 at = 0; at < cut; ++at) {
    u32& cluster = number[dendrogram.cluster(dendrogram.merges()[at].kept, cut)];
    if (cluster != kNone) continue;
    cluster = static_cast<u32>(clusters.size());
    clusters.emplace_back();
  }
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      const u32 cluster = number[dendrogram.cluster(edge_of[arc], cut)];
      if (cluster == kNone || (!clusters[cluster].empty() && clusters[cluster].back() == node)) continue;
      clusters[cluster].push_back(node);
    }
  }
  return clusters;
}

}  // namespace stratawalk::hidden
