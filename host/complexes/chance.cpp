#include "host/complexes/chance.hpp"

#include <algorithm>
#include <cmath>

#include "host/complexes/ranking.hpp"
#include "host/core/random_stream.hpp"

namespace stratawalk::complexes {
namespace {

constexpr std::size_t kSampledStarts = 1500;
constexpr double kMostChanceShare = 0.33;
constexpr double kAlwaysAllowed = 3;  // Fewer by chance say nothing, and a tiny network rewires to itself.

/// Pairs the ends of the edges at random. Loops and repeats are lost.
Graph rewired(const Network& network, const Graph& graph, const RunOptions& run) {
  const std::vector<NodeId> order = RandomStream(run.random_seed).permutation(graph.arc_target.size());
  std::vector<LayerEdges> layers{{"rewired", {}, {}}};
  for (std::size_t at = 0; at < order.size(); at += 2) {
    layers[0].edges.push_back({graph.arc_target[order[at]], graph.arc_target[order[at + 1]]});
    if (!graph.arc_weight.empty()) layers[0].weights.push_back(graph.arc_weight[order[at]]);
  }
  return sum_layers(make_network(network.node_names, std::move(layers), run.threads), run.threads);
}

}  // namespace

double least_telling_score(const Network& network, const Graph& graph, const Views& views,
                           const ComplexOptions& options, Engine& engine, const RunOptions& run) {
  const auto list_of = [&](const Graph& some_graph, const Views& its_views) {
    const Pool pool = grow_candidates(its_views, options.ingredients, engine, {}, kSampledStarts);
    return rank_candidates(some_graph, pool, merits(its_views, pool, options.ingredients, engine), options);
  };
  const Graph random = rewired(network, graph, run);
  if (random.arc_target.empty()) return kGoodScore;
  std::vector<Complex> by_chance =
      list_of(random, make_views(random, options.ingredients.neighbours, engine, thread_count(run.threads)));
  if (static_cast<double>(by_chance.size()) <= kAlwaysAllowed) return kGoodScore;
  const std::vector<Complex> real = list_of(graph, views);
  double least = kGoodScore;
  for (;; by_chance.pop_back()) {
    const auto reached =
        std::ranges::partition_point(real, [&](const Complex& one) { return one.score >= least; });
    const double allowed =
        std::max(kAlwaysAllowed, kMostChanceShare * static_cast<double>(reached - real.begin()));
    if (static_cast<double>(by_chance.size()) <= allowed) return least;
    least = std::nextafter(by_chance.back().score, INFINITY);
  }
}

}  // namespace stratawalk::complexes
