// A set's closeness is the mass of one step and of two between all pairs of its seeds, in any direction. Two
// steps meet halfway, so it costs only one step from each seed, and random sets can simply be drawn.
#include "host/rank/closeness.hpp"

#include <fmt/format.h>

#include "host/core/random_stream.hpp"
#include "host/rank/fit.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace ranking {
namespace {

constexpr u32 kMostDraws = 999, kDrawsInRound = 111;
/// With so many random sets as close, more draws would not change the verdict.
constexpr u32 kEnoughAsClose = 30;

constexpr double kLeastP = 1.0 / (kMostDraws + 1);
/// The closeness of random seeds with so many edges is a sum of many small terms, and is about normal.
constexpr double kManySteps = 30'000;

/// Whether no further draw from a normal distribution would reach `value`.
bool is_far_beyond(double value, const std::vector<double>& drawn) {
  constexpr double kDeviations = 10;
  const auto count = static_cast<double>(drawn.size());
  const double mean = std::accumulate(drawn.begin(), drawn.end(), 0.0) / count;
  double variance = 0;
  for (const double one : drawn) variance += (one - mean) * (one - mean) / count;
  return value > mean + kDeviations * std::sqrt(variance);
}

class Closeness {
 public:
  Closeness(const StepGraph& graph, const SeedSet& seeds)
      : graph_(graph), seeds_(seeds), arrived_(graph.state_count()), is_drawn_(graph.node_count()) {}

  /// With `nodes` in the places of the seeds.
  double of(const std::vector<NodeId>& nodes) {
    double closeness = 0;
    std::size_t steps = 0;
    for (std::size_t at = 0; at < nodes.size(); ++at) {
      const auto weight = static_cast<float>(seeds_.weights[at]);
      graph_.for_each_state(nodes[at], [&](u32 state) {
        float from_earlier = arrived_[state];
        graph_.for_each_partner(state, [&](u32 next, float step) {
          from_earlier += arrived_[next] * step;
          arrived_[next] += weight * step;
        });
        closeness += double{from_earlier} * weight * graph_.layer_share[graph_.network.state_layer[state]];
      });
      steps += graph_.network.degree(nodes[at]);
    }
    forget(nodes, steps);
    return closeness;
  }

  double of_random_set(const DegreeBins& bins, RandomStream random) {
    std::vector<NodeId> nodes = seeds_.nodes;
    for (NodeId& node : nodes) {
      const std::vector<NodeId>& pool = bins.members[bins.node_bin[node]];
      do {
        node = pool[random.below(static_cast<u32>(pool.size()))];
      } while (is_drawn_[node]);
      is_drawn_[node] = true;
    }
    for (const NodeId node : nodes) is_drawn_[node] = false;
    return of(nodes);
  }

 private:
  void forget(const std::vector<NodeId>& nodes, std::size_t steps) {
    constexpr std::size_t kStatesClearedPerStep = 16;
    if (steps * kStatesClearedPerStep > arrived_.size())
      return std::fill(arrived_.begin(), arrived_.end(), 0.0F);
    for (const NodeId node : nodes) {
      graph_.for_each_state(node, [&](u32 state) {
        graph_.for_each_partner(state, [&](u32 next, float) { arrived_[next] = 0; });
      });
    }
  }

  const StepGraph& graph_;
  const SeedSet& seeds_;
  std::vector<float> arrived_;
  std::vector<bool> is_drawn_;
};

}  // namespace

std::optional<double> closeness_p(const StepGraph& graph, const DegreeBins& bins, const SeedSet& seeds,
                                  u64 random_seed, int threads) {
  constexpr double kRounding = 1e-5;  // The same nodes in another order must count as just as close.
  if (seeds.nodes.size() < 2) return std::nullopt;
  std::vector<Closeness> workers(threads, Closeness(graph, seeds));
  const double least = workers[0].of(seeds.nodes) * (1 - kRounding);
  std::size_t steps = 0;
  for (const NodeId seed : seeds.nodes) steps += graph.network.degree(seed);
  const bool is_about_normal = static_cast<double>(steps) * effective_count(seeds) >=
                               kManySteps * static_cast<double>(seeds.nodes.size());
  std::vector<double> drawn;
  double as_close = 0;
  while (drawn.size() < kMostDraws && as_close < kEnoughAsClose) {
    const std::size_t first = drawn.size();
    drawn.resize(first + kDrawsInRound);
    parallel_for(threads, kDrawsInRound, 1, [&](std::size_t at, int worker) {
      drawn[first + at] = workers[worker].of_random_set(bins, RandomStream(random_seed, first + at));
    });
    as_close =
        static_cast<double>(std::ranges::count_if(drawn, [least](double one) { return one >= least; }));
    if (is_about_normal && as_close == 0 && is_far_beyond(least, drawn)) return kLeastP;
  }
  return (as_close + 1) / static_cast<double>(drawn.size() + 1);
}

}  // namespace ranking

std::optional<double> closeness_p(const Network& network, const SeedSet& seeds,
                                  const LayerWeights& layer_weights, const RunOptions& run) {
  if (seeds.nodes.size() < 2) return std::nullopt;
  const int threads = thread_count(run.threads);
  const ranking::StepGraph graph(network, layer_weights, threads);
  return ranking::closeness_p(graph, ranking::DegreeBins(graph.network), graph.usable(seeds), run.random_seed,
                              threads);
}

std::string describe_closeness(double p) {
  constexpr double kSignificant = 0.05;
  return fmt::format("the seeds are {} to each other than random genes of their degrees (p {} {:.2g})",
                     p <= kSignificant ? "closer" : "not clearly closer", p <= ranking::kLeastP ? "≤" : "=",
                     p);
}

}  // namespace stratawalk
