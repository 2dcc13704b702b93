#include "host/rank/reasons.hpp"

namespace stratawalk::ranking {
namespace {

constexpr std::size_t kPathsShown = 10;
constexpr int kFarSteps = 2;

/// The source that has offered most so far.
struct Best {
  float amount = 0;
  u32 source = Candidate::kNone;

  void offer(u32 other, float its_amount) {
    if (its_amount > amount) *this = {its_amount, other};
  }
};

/// Follows each seed's steps in turn, which costs less than going back from every node.
std::vector<Best> best_seeds(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring) {
  const Network& network = graph.network;
  std::vector<Best> best(graph.node_count());
  std::vector<float> given(graph.node_count());
  std::vector<NodeId> reached(graph.node_count() + 1);
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    const NodeId seed = seeds.nodes[at];
    const auto start = static_cast<float>(seeds.weights[at] * graph.connected_nodes);
    std::size_t count = 0;
    const auto give = [&](u32 arc, float amount) {
      const NodeId node = reached[count] = network.arc_target[arc];
      count += static_cast<std::size_t>(given[node] == 0) & static_cast<std::size_t>(amount > 0);
      given[node] += amount;
    };
    for (u32 arc = network.state_arcs[network.node_states[seed]];
         arc < network.state_arcs[network.node_states[seed + 1]]; ++arc) {
      const u32 between = graph.arc_state[arc], end = network.state_arcs[between + 1];
      const float arrived = start * graph.arc_step[arc];
      give(arc, arrived * scoring.worth[between].one);
      for (u32 onward = network.state_arcs[between]; onward < end; ++onward)
        give(onward, arrived * graph.arc_step[onward] * scoring.worth[graph.arc_state[onward]].two);
    }
    for (const NodeId node : std::span(reached).first(count))
      best[node].offer(seed, std::exchange(given[node], 0));
  }
  return best;
}

std::vector<Explanation::Part> by_falling_share(const std::map<u32, double>& amounts, double total) {
  std::vector<Explanation::Part> parts;
  parts.reserve(amounts.size());
  for (const auto& entry : amounts) parts.push_back({entry.first, entry.second / total});
  std::ranges::stable_sort(parts, std::greater<>(), &Explanation::Part::share);
  return parts;
}

}  // namespace

void name_best_sources(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring,
                       std::span<Candidate> candidates) {
  const Network& network = graph.network;
  std::vector<Best> seed_of = best_seeds(graph, seeds, scoring), layer_of(graph.node_count());
  for (u32 state = 0; state < graph.state_count(); ++state)
    layer_of[graph.state_node[state]].offer(network.state_layer[state], scoring.evidence(state));
  for (int far_step = 0; far_step < kFarSteps; ++far_step) {
    const std::vector<Best> nearer = seed_of;
    for (u32 state = 0; state < graph.state_count(); ++state) {
      const NodeId node = graph.state_node[state];
      const LayerId layer = network.state_layer[state];
      if (nearer[node].source != Candidate::kNone) continue;
      graph.for_each_step(state, [&](u32 next, float step) {
        const Best& from = nearer[graph.state_node[next]];
        const float amount = from.amount * step * scoring.layer_weight[layer];
        seed_of[node].offer(from.source, amount);
        layer_of[node].offer(layer, amount);
      });
    }
  }
  for (Candidate& candidate : candidates) {
    candidate.best_seed = seed_of[candidate.node].source;
    candidate.best_layer = layer_of[candidate.node].source;
  }
}

Explanation explain(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring, NodeId node) {
  std::map<u32, double> by_seed, by_layer;
  std::vector<Explanation::Path> paths;
  double total = 0;
  const auto add_path = [&](u32 from, std::optional<NodeId> via, double worth) {
    const NodeId seed = graph.state_node[from];
    const auto found = std::ranges::lower_bound(seeds.nodes, seed);
    if (found == seeds.nodes.end() || *found != seed || worth == 0) return;
    const double amount = worth * seeds.weights[found - seeds.nodes.begin()];
    paths.push_back({seed, via, graph.network.state_layer[from], amount});
    by_seed[seed] += amount;
    by_layer[paths.back().layer] += amount;
    total += amount;
  };
  graph.for_each_state(node, [&](u32 state) {
    const BySteps worth = scoring.worth[state];
    graph.for_each_step(state, [&](u32 between, double last) {
      add_path(between, std::nullopt, last * worth.one);
      if (scoring.mass[between].one == 0) return;
      graph.for_each_step(between, [&](u32 from, double first) {
        add_path(from, graph.state_node[between], first * last * worth.two);
      });
    });
  });
  std::ranges::stable_sort(paths, std::greater<>(), &Explanation::Path::share);
  paths.resize(std::min(paths.size(), kPathsShown));
  for (Explanation::Path& path : paths) path.share /= total;
  return {by_falling_share(by_seed, total), by_falling_share(by_layer, total), {paths.begin(), paths.end()}};
}

}  // namespace stratawalk::ranking
