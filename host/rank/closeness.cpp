// A set's closeness is the mass of one step and of two between all pairs of its seeds. Two steps meet
// halfway, so it costs only one step from each seed, and random sets can simply be drawn.
#include "host/rank/closeness.hpp"

#include <fmt/format.h>

#include <atomic>

#include "host/core/random_stream.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace ranking {
namespace {

constexpr u32 kMostDraws = 999, kDrawsInRound = 111;
/// With so many random sets as close, more draws would not change the verdict.
constexpr u32 kEnoughAsClose = 30;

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
        graph_.for_each_step(state, [&](u32 next, float step) {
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
        graph_.for_each_step(state, [&](u32 next, float) { arrived_[next] = 0; });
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
  std::atomic<u32> as_close = 0;
  u32 drawn = 0;
  for (; drawn < kMostDraws && as_close < kEnoughAsClose; drawn += kDrawsInRound) {
    parallel_for(threads, kDrawsInRound, 1, [&](std::size_t at, int worker) {
      if (workers[worker].of_random_set(bins, RandomStream(random_seed, drawn + at)) >= least) ++as_close;
    });
  }
  return (as_close + 1.0) / (drawn + 1);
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
                     p <= kSignificant ? "closer" : "not clearly closer",
                     p <= 1.0 / (ranking::kMostDraws + 1) ? "≤" : "=", p);
}

}  // namespace stratawalk
