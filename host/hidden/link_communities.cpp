// Single linkage needs only a spanning forest of the pairs of adjacent edges. The edges at one node form
// a clique of such pairs, and SLINK (Sibson 1973) reduces a clique to one link per edge while it is fed
// one row of similarities at a time. So rows of the graph's square stream past, and no pair is kept.
#include "host/hidden/link_communities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/hidden/link_dendrogram.hpp"
#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::hidden {
namespace {

/// The graph with weights so small that sums of their products are exact in a double.
Graph with_small_weights(Graph graph) {
  u32 divisor = 0;
  for (const u32 weight : graph.arc_weight) divisor = divisor == 1 ? 1 : std::gcd(divisor, weight);
  double longest = 0;
  for (NodeId node = 0; node < graph.node_count() && divisor > 0; ++node) {
    double squares = 0;
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      const double weight = graph.arc_weight[arc] /= divisor;
      squares += weight * weight;
    }
    longest = std::max(longest, squares);
  }
  int shift = 0;
  while (std::ldexp(longest, -2 * shift) > 0x1p50) ++shift;
  for (u32& weight : graph.arc_weight) weight = std::max(1U, weight >> shift);
  return graph;
}

/// The arc that runs against each arc.
std::vector<u32> reverse_arcs(const Graph& graph) {
  std::vector<u32> next = graph.node_arcs;
  std::vector<u32> reverse(graph.arc_target.size());
  for (std::size_t arc = 0; arc < reverse.size(); ++arc) reverse[arc] = next[graph.arc_target[arc]]++;
  return reverse;
}

class Linkage {
 public:
  Linkage(const Graph& graph, const std::vector<u32>& reverse, int threads)
      : graph_(graph),
        reverse_(reverse),
        threads_(threads),
        profiles_(graph.node_count()),
        links_(reverse.size()),
        sums_(threads) {
    for (NodeId node = 0; node < graph.node_count(); ++node) {
      Profile& profile = profiles_[node];
      for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
        const double weight = graph.weight(arc);
        profile.own += weight;
        profile.squares += weight * weight;
        links_[arc] = {0, arc, arc};
      }
      profile.own /= std::max(1U, graph.node_arcs[node + 1] - graph.node_arcs[node]);
      profile.squares += profile.own * profile.own;
    }
  }

  std::vector<Link> run(Squarer& squarer, u64 block_products) && {
    for (NodeId first = 0, last = 0; first < graph_.node_count(); first = last) {
      // An arc i-k pairs with the arcs of k that come before k-i.
      const u32 first_arc = graph_.node_arcs[first];
      starts_.assign(1, 0);
      for (u64 products = 0; last < graph_.node_count() && products < block_products; ++last) {
        for (u32 arc = graph_.node_arcs[last]; arc < graph_.node_arcs[last + 1]; ++arc) {
          const NodeId centre = graph_.arc_target[arc];
          starts_.push_back(starts_.back() + reverse_[arc] - graph_.node_arcs[centre]);
          products += graph_.node_arcs[centre + 1] - graph_.node_arcs[centre];
        }
      }
      if (starts_.back() == 0) continue;
      if (similarities_.size() < starts_.back()) similarities_ = HostArray<double>(starts_.back() * 5 / 4);
      squarer.prepare(first, last);
      parallel_for(
          threads_, last - first, 1 + (last - first) / (16 * threads_),
          [&](std::size_t row, int worker) { compare_row(squarer, first + row, first_arc, sums_[worker]); });
      // Each node's arcs must arrive in order, so nodes are shared out, not rows.
      parallel_for(threads_, threads_, 1, [&](std::size_t share, int) {
        for (u32 arc = first_arc; arc < graph_.node_arcs[last]; ++arc) {
          const NodeId centre = graph_.arc_target[arc];
          if (scramble(centre) % threads_ != share) continue;
          insert(graph_.node_arcs[centre], reverse_[arc], similarities_.data() + starts_[arc - first_arc]);
        }
      });
    }
    std::erase_if(links_, [](const Link& link) { return link.similarity == 0; });
    return std::move(links_);
  }

 private:
  /// Of a node's vector of weights, in which it weighs itself as the mean of its edges.
  struct Profile {
    double own = 0;
    double squares = 0;
  };

  /// Tanimoto's coefficient, which for equal weights is Jaccard's of the closed neighbourhoods.
  void compare_row(const Squarer& squarer, NodeId row, u32 first_arc, std::vector<double>& sums) {
    sums.resize(graph_.node_count());
    double* dots = sums.data();
    squarer.add_row(row, dots);
    const NodeId* targets = graph_.arc_target.data();
    const u32 begin = graph_.node_arcs[row];
    const u32 end = graph_.node_arcs[row + 1];
    const Profile profile = profiles_[row];
    for (u32 arc = begin; arc < end && targets[arc] < row; ++arc) {
      dots[targets[arc]] += graph_.weight(arc) * (profile.own + profiles_[targets[arc]].own);
    }
    const auto for_pairs = [&](const auto& visit) {
      for (u32 arc = begin; arc < end; ++arc) {
        const u32 stop = reverse_[arc];
        for (u32 onward = graph_.node_arcs[targets[arc]]; onward < stop; ++onward) visit(targets[onward]);
      }
    };
    double* out = similarities_.data() + starts_[begin - first_arc];
    for_pairs([&](NodeId other) {
      *out++ = dots[other] / (profile.squares + profiles_[other].squares - dots[other]);
    });
    if (starts_[end - first_arc] - starts_[begin - first_arc] > row / 8) {
      std::fill(dots, dots + row, 0);
      return;
    }
    for_pairs([&](NodeId other) { dots[other] = 0; });
    for (u32 arc = begin; arc < end; ++arc) dots[targets[arc]] = 0;
  }

  /// One step of SLINK: adds the arc `added`, given its similarities to the arcs from `begin` up to it.
  void insert(u32 begin, u32 added, double* best) {
    Link* links = links_.data() + begin;
    const u32 count = added - begin;
    for (u32 at = 0; at < count; ++at) {
      Link& link = links[at];
      const double old = link.similarity;
      const double offered = best[at];
      double& onward = best[link.other - begin];
      onward = std::max(onward, std::min(old, offered));
      link.similarity = std::max(old, offered);
      link.other ^= (link.other ^ added) & (0 - u32{old <= offered});
    }
    for (u32 at = 0; at < count; ++at) {
      Link& link = links[at];
      link.other ^= (link.other ^ added) & (0 - u32{link.similarity <= links[link.other - begin].similarity});
    }
  }

  const Graph& graph_;
  const std::vector<u32>& reverse_;
  int threads_;
  std::vector<Profile> profiles_;
  std::vector<Link> links_;
  std::vector<u64> starts_;  ///< Where each arc of the block has its similarities.
  HostArray<double> similarities_;
  std::vector<std::vector<double>> sums_;
};

}  // namespace

u64 checked_edge_pairs(const Graph& graph) {
  u64 pairs = 0;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    const u64 degree = graph.node_arcs[node + 1] - graph.node_arcs[node];
    pairs += degree * (degree - 1) / 2;
  }
  if (pairs <= kMostEdgePairs) return pairs;
  throw InputError(fmt::format(
      "‹base› link compares every two edges that share a node; this network has {} such pairs and the limit "
      "is {}. Use another ‹base›, or remove weak edges or hubs",
      pairs, kMostEdgePairs));
}

std::vector<Members> link_communities(const Graph& graph, const Placement& placement, u64 block_products) {
  if (checked_edge_pairs(graph) == 0) return {};
  const Graph small = with_small_weights(graph);
  const std::unique_ptr<Squarer> squarer = make_squarer(small, placement);
  const std::vector<u32> reverse = reverse_arcs(small);
  return densest_clusters(small, reverse,
                          Linkage(small, reverse, placement.threads).run(*squarer, block_products));
}

}  // namespace stratawalk::hidden
