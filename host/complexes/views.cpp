#include "host/complexes/views.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "kernels/common/parallel.hpp"
#include "kernels/common/random.hpp"

namespace stratawalk::complexes {
namespace {

constexpr u32 kFull = 1 << 14;  // A sure edge. Sums of products of two stay far inside 64 bits.
/// Each node is taken to have neighbours that the experiment missed, so that two nodes with one edge each
/// are not twins: this many for each that the mean node has, over the mean cosine. The less that neighbours
/// agree, the more was missed.
constexpr double kUnseenShare = 0.15;
constexpr double kMostUnseen = 50;
constexpr std::size_t kGrain = 256;

/// Weights over what is a strong edge for most nodes, and at most that, so that outliers set no scale.
std::vector<u32> scaled_weights(const Graph& graph) {
  std::vector<u32> weights(graph.arc_target.size(), kFull);
  if (graph.arc_weight.empty()) return weights;
  std::vector<u32> strongest;
  for (u32 node = 0; node < graph.node_count(); ++node) {
    const auto first = graph.arc_weight.begin() + graph.node_arcs[node];
    const auto last = graph.arc_weight.begin() + graph.node_arcs[node + 1];
    if (first != last) strongest.push_back(*std::max_element(first, last));
  }
  std::ranges::sort(strongest);
  // In a small network, a few outliers are a tenth of the nodes.
  constexpr u64 kMostOverMedian = 4;
  const u64 unit =
      std::min<u64>(strongest[strongest.size() * 9 / 10], kMostOverMedian * strongest[strongest.size() / 2]);
  for (std::size_t arc = 0; arc < weights.size(); ++arc) {
    weights[arc] = std::clamp<u64>((u64{graph.arc_weight[arc]} * kFull + unit / 2) / unit, 1, kFull);
  }
  return weights;
}

/// A node is its own neighbour, as strongly as its strongest edge.
std::vector<u32> supported_weights(const Graph& graph, const std::vector<u32>& weights, Engine& engine,
                                   int threads) {
  std::vector<u64> self(graph.node_count());
  std::vector<double> norm(graph.node_count());
  parallel_for(threads, graph.node_count(), kGrain, [&](std::size_t node, int) {
    u64 squares = 0;
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      self[node] = std::max<u64>(self[node], weights[arc]);
      squares += u64{weights[arc]} * weights[arc];
    }
    norm[node] = static_cast<double>(squares + self[node] * self[node]);
  });
  std::vector<u64> dots = engine.shared_weight(graph.node_arcs, graph.arc_target, weights);
  std::vector<double> cosines(graph.node_count());  // Summed by weight over each node's arcs.
  parallel_for(threads, graph.node_count(), kGrain, [&](std::size_t node, int) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      const u32 other = graph.arc_target[arc];
      dots[arc] += weights[arc] * (self[node] + self[other]);
      cosines[node] += static_cast<double>(dots[arc]) / std::sqrt(norm[node] * norm[other]) * weights[arc];
    }
  });
  const auto total = [](const auto& values) { return std::accumulate(values.begin(), values.end(), 0.0); };
  const auto connected =
      static_cast<double>(std::ranges::count_if(self, [](u64 weight) { return weight > 0; }));
  const double mean_cosine = total(cosines) / total(weights);
  const double unseen =
      std::min(kUnseenShare * total(norm) / connected / mean_cosine, kMostUnseen * kFull * kFull);

  std::vector<u32> supported(weights.size());
  parallel_for(threads, graph.node_count(), kGrain, [&](std::size_t node, int) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      const auto dot = static_cast<double>(dots[arc]);
      const double squared = dot * dot / ((norm[node] + unseen) * (norm[graph.arc_target[arc]] + unseen));
      supported[arc] =
          static_cast<u32>(std::clamp<double>(squared * weights[arc] * kUnitWeight / kFull, 1, kUnitWeight));
    }
  });
  return supported;
}

/// Orders edges by weight. Ties go by a hash of the ends: by number, all nodes would keep the same few.
u64 edge_key(u32 weight, u32 a, u32 b) {
  return u64{weight} << 32 | random_words(0, std::min(a, b), std::max(a, b), 0, 0).x;
}

}  // namespace

Views make_views(const Graph& graph, bool by_neighbours, Engine& engine, int threads) {
  const u32 nodes = graph.node_count();
  std::vector<u32> plain = scaled_weights(graph);
  std::vector<u32> supported;
  if (by_neighbours) supported = supported_weights(graph, plain, engine, threads);
  for (u32& weight : plain) weight *= kUnitWeight / kFull;
  if (!by_neighbours) supported = plain;

  // An edge stays if it is among the best of both its ends.
  using Ranked = std::pair<u64, u32>;
  std::vector<Ranked> ranked(plain.size());
  std::vector<u64> best_left_out(nodes);
  Views views;
  for (ThinGraph* view : {&views.plain, &views.supported}) view->strength.resize(nodes);
  parallel_for(threads, nodes, kGrain, [&](std::size_t node, int) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      ranked[arc] = {edge_key(supported[arc], node, graph.arc_target[arc]), arc};
      views.plain.strength[node] += plain[arc];
      views.supported.strength[node] += supported[arc];
    }
    const auto first = ranked.begin() + graph.node_arcs[node];
    auto last = ranked.begin() + graph.node_arcs[node + 1];
    if (last - first > kMostDegree) {
      std::nth_element(first, first + kMostDegree, last, std::greater{});
      last = first + kMostDegree;
      best_left_out[node] = last->first;
    }
    std::sort(first, last, std::greater{});
  });

  views.plain.node_arcs.push_back(0);
  for (u32 node = 0; node < nodes; ++node) {
    const u32 first = graph.node_arcs[node];
    for (u32 at = first; at < std::min(first + kMostDegree, graph.node_arcs[node + 1]); ++at) {
      const auto [key, arc] = ranked[at];
      if (key <= std::max(best_left_out[node], best_left_out[graph.arc_target[arc]])) continue;
      views.plain.target.push_back(graph.arc_target[arc]);
      views.plain.weight.push_back(plain[arc]);
      views.supported.weight.push_back(supported[arc]);
    }
    views.plain.node_arcs.push_back(views.plain.target.size());
  }
  views.supported.node_arcs = views.plain.node_arcs;
  views.supported.target = views.plain.target;
  return views;
}

}  // namespace stratawalk::complexes
