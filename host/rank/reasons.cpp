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
    const auto start = static_cast<float>(seeds.weights[at] * graph.nodes_by_type[network.type_of(seed)]);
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

void name_sources_within(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring,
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
      graph.for_each_step_in(state, [&](u32 next, float step) {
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

using Paths = std::vector<Explanation::Path>;

/// Until `explanation_of`, a path's share is its part of the score, times `scale` over the type's nodes.
void add_paths_within(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring, NodeId node,
                      double scale, Paths& paths) {
  const auto add_path = [&](u32 from, std::optional<NodeId> via, double worth) {
    const NodeId seed = graph.state_node[from];
    const auto found = std::ranges::lower_bound(seeds.nodes, seed);
    if (found == seeds.nodes.end() || *found != seed || worth == 0) return;
    paths.push_back({seed, via, graph.network.state_layer[from],
                     scale * worth * seeds.weights[found - seeds.nodes.begin()]});
  };
  graph.for_each_state(node, [&](u32 state) {
    const BySteps worth = scoring.worth[state];
    graph.for_each_step_in(state, [&](u32 between, double last) {
      add_path(between, std::nullopt, last * worth.one);
      if (scoring.mass[between].one == 0) return;
      graph.for_each_step_in(between, [&](u32 from, double first) {
        add_path(from, graph.state_node[between], first * last * worth.two);
      });
    });
  });
}

Explanation explanation_of(Paths paths) {
  std::map<u32, double> by_seed, by_layer;
  double total = 0;
  for (const Explanation::Path& path : paths) {
    by_seed[path.seed] += path.share;
    by_layer[path.layer] += path.share;
    total += path.share;
  }
  std::ranges::stable_sort(paths, std::greater<>(), &Explanation::Path::share);
  paths.resize(std::min(paths.size(), kPathsShown));
  for (Explanation::Path& path : paths) path.share /= total;
  return {by_falling_share(by_seed, total), by_falling_share(by_layer, total), {paths.begin(), paths.end()}};
}

}  // namespace

Reasons::Reasons(const StepGraph& graph, const TypeScores& scores) : graph_(graph), scores_(scores) {
  if (!scores.across) return;
  const SeedSet& seeds = scores.other_seeds;
  // A lone seed is every node's origin, so it matters only which nodes are next to it.
  const bool is_lone = seeds.nodes.size() == 1;
  origins_.assign(graph.node_count(), {seeds.nodes[0], kUnreached, 0});
  std::vector<NodeId> frontier = seeds.nodes;
  for (std::size_t at = 0; at < frontier.size(); ++at)
    origins_[frontier[at]] = {frontier[at], 0, seeds.weights[at]};
  for (std::size_t at = 0; at < (is_lone ? 1 : frontier.size()); ++at) {
    const Origin from = origins_[frontier[at]];
    graph.for_each_state(frontier[at], [&](u32 state) {
      graph.for_each_step(state, [&](u32 next, float step) {
        Origin& to = origins_[graph.state_node[next]];
        if (step == 0 || to.steps <= from.steps) return;
        if (to.steps == kUnreached) frontier.push_back(graph.state_node[next]);
        if (to.steps == kUnreached || from.strength * step > to.strength)
          to = {from.seed, from.steps + 1, from.strength * step};
      });
    });
  }
}

void Reasons::name_best_sources(std::span<Candidate> candidates) const {
  if (scores_.within) name_sources_within(graph_, scores_.own_seeds, *scores_.within, candidates);
  if (!scores_.across) return;
  std::vector<float> by_seed(graph_.node_count()), by_layer(graph_.layer_count());
  std::vector<std::pair<NodeId, LayerId>> sources;
  for (Candidate& candidate : candidates) {
    float within = 0;
    if (scores_.within)
      graph_.for_each_state(candidate.node, [&](u32 state) { within += scores_.within->evidence(state); });
    if (scores_.of_own * within >= scores_.of_others * scores_.across->score(candidate.node)) continue;
    sources.clear();
    scores_.across->for_each_reason(candidate.node, [&](NodeId via, LayerId layer, float amount) {
      sources.emplace_back(origins_[via].seed, layer);
      by_seed[origins_[via].seed] += amount;
      by_layer[layer] += amount;
    });
    Best seed, layer;
    for (const auto& source : sources) {
      seed.offer(source.first, std::exchange(by_seed[source.first], 0));
      layer.offer(source.second, std::exchange(by_layer[source.second], 0));
    }
    candidate.best_seed = seed.source;
    candidate.best_layer = layer.source;
  }
}

Explanation Reasons::explain(NodeId node) const {
  Paths paths;
  const double scale =
      scores_.across ? double{scores_.of_own} * graph_.nodes_by_type[graph_.network.type_of(node)] : 1;
  if (scores_.within) add_paths_within(graph_, scores_.own_seeds, *scores_.within, node, scale, paths);
  if (!scores_.across) return explanation_of(std::move(paths));
  scores_.across->for_each_reason(node, [&](NodeId via, LayerId layer, float amount) {
    const Origin& origin = origins_[via];
    paths.push_back({origin.seed, origin.steps == 0 ? std::nullopt : std::optional(via), layer,
                     double{scores_.of_others} * amount, origin.steps > 1});
  });
  return explanation_of(std::move(paths));
}

}  // namespace stratawalk::ranking
