#include "host/rank/scoring.hpp"

#include "host/rank/fit.hpp"
#include "kernels/common/logarithm.hpp"

namespace stratawalk::ranking {
namespace {

// These were chosen as docs/quality.md describes.
/// Over all layers, a mass counts about linearly up to this many times a node's even share, and then by its
/// log.
constexpr float kOverallUnit = 5;
constexpr Terms kPriorOverall{0.7F, 1.2F, 0};
constexpr Terms kRidgeInLayer{15, 15, 30}, kRidgeOverall{200, 200, 30};
/// Longer walks return to their own seed in too many ways to take that out, so their part is not fitted.
constexpr float kFarCoefficient = 0.15F;
/// A layer's weight is drawn towards the others' as if by so many more seeds that prefer none.
constexpr double kNeutralSeeds = 5;

float feature(float value) {
  return portable_log(1 + value);
}

std::vector<BySteps> spread(const StepGraph& graph, const SeedSet& seeds) {
  std::vector<BySteps> mass(graph.state_count());
  std::vector<float> start(graph.state_count());
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    graph.for_each_state(seeds.nodes[at], [&](u32 state) {
      start[state] = static_cast<float>(seeds.weights[at] * graph.connected_nodes);
      graph.for_each_step(state, [&](u32 next, float step) { mass[next].one += start[state] * step; });
    });
  }
  for (u32 state = 0; state < mass.size(); ++state) {
    const float arrived = mass[state].one;
    if (arrived > 0)
      graph.for_each_step(state, [&](u32 next, float step) { mass[next].two += arrived * step; });
  }
  for (const NodeId seed : seeds.nodes) {
    graph.for_each_state(seed, [&](u32 state) {
      float from_others = 0;
      graph.for_each_step(
          state, [&](u32 next, float step) { from_others += (mass[next].one - start[state] * step) * step; });
      mass[state].two = std::max(0.0F, from_others);
    });
  }
  return mass;
}

/// The log of each state's number of partners, in standard deviations over the nodes.
void add_degrees(const StepGraph& graph, std::vector<Terms>& of_state) {
  std::vector<double> sums(graph.layer_count()), squares(graph.layer_count());
  for (u32 state = 0; state < of_state.size(); ++state) {
    const double value = of_state[state][kDegree] = feature(static_cast<float>(graph.partners(state)));
    sums[graph.network.state_layer[state]] += value / graph.connected_nodes;
    squares[graph.network.state_layer[state]] += value * value / graph.connected_nodes;
  }
  // Where all degrees are alike, their small differences must not be blown up.
  constexpr double kLeastVariance = 0.25;
  std::vector<float> deviation(sums.size());
  for (LayerId layer = 0; layer < sums.size(); ++layer)
    deviation[layer] =
        static_cast<float>(std::sqrt(std::max(kLeastVariance, squares[layer] - sums[layer] * sums[layer])));
  for (u32 state = 0; state < of_state.size(); ++state)
    of_state[state][kDegree] /= deviation[graph.network.state_layer[state]];
}

/// A layer earns by how much more of its mass the seeds have than the average node.
std::vector<float> earned_weights(const StepGraph& graph, const SeedSet& seeds,
                                  const std::vector<Terms>& of_state) {
  const auto steps = [&](u32 state) {
    return double{of_state[state][kOneStep]} + of_state[state][kTwoSteps];
  };
  std::vector<double> of_all(graph.layer_count()), of_seeds(graph.layer_count());
  for (u32 state = 0; state < of_state.size(); ++state)
    of_all[graph.network.state_layer[state]] += steps(state) / graph.connected_nodes;
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    graph.for_each_state(seeds.nodes[at], [&](u32 state) {
      of_seeds[graph.network.state_layer[state]] += seeds.weights[at] * steps(state);
    });
  }
  const double neutral = kNeutralSeeds / effective_count(seeds) *
                         std::inner_product(of_all.begin(), of_all.end(), graph.layer_share.begin(), 0.0);
  std::vector<float> weights(graph.layer_count());
  for (LayerId layer = 0; layer < weights.size(); ++layer) {
    // A layer in which no seed has an edge says nothing.
    if (of_all[layer] > 0)
      weights[layer] = feature(static_cast<float>((of_seeds[layer] + neutral) / (of_all[layer] + neutral)));
  }
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  if (total == 0) return graph.layer_share;
  for (float& weight : weights) weight /= total;
  return weights;
}

/// One more step from each node's mass, in whichever layer.
std::vector<float> step_on(const StepGraph& graph, const std::vector<float>& layer_weight,
                           const std::vector<float>& from) {
  const Network& network = graph.network;
  std::vector<float> to(from.size());
  for (u32 state = 0; state < graph.state_count(); ++state) {
    const float leaving = from[graph.state_node[state]] * layer_weight[network.state_layer[state]];
    const u32 end = leaving > 0 ? network.state_arcs[state + 1] : 0;
    for (u32 arc = network.state_arcs[state]; arc < end; ++arc)
      to[network.arc_target[arc]] += leaving * graph.arc_step[arc];
  }
  return to;
}

}  // namespace

Scoring::Scoring(const StepGraph& graph, const SeedSet& seeds)
    : layer_weight(graph.layer_share), mass(spread(graph, seeds)), worth(mass.size()) {
  const Network& network = graph.network;
  const bool can_learn = seeds.nodes.size() > 1;
  Features features{std::vector<Terms>(graph.node_count()), {}};
  if (can_learn && graph.learns_layers) {
    for (const BySteps& own : mass) features.of_state.push_back({feature(own.one), feature(own.two), 0});
    add_degrees(graph, features.of_state);
    layer_weight = earned_weights(graph, seeds, features.of_state);
  }
  std::vector<float> one_step(graph.node_count()), two_steps(graph.node_count());
  for (u32 state = 0; state < mass.size(); ++state) {
    one_step[graph.state_node[state]] += layer_weight[network.state_layer[state]] * mass[state].one;
    two_steps[graph.state_node[state]] += layer_weight[network.state_layer[state]] * mass[state].two;
  }
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    features.of_node[node] = {feature(one_step[node] / kOverallUnit), feature(two_steps[node] / kOverallUnit),
                              feature(static_cast<float>(network.degree(node)))};
  }

  Coefficients coefficients(graph.layer_count()), ridge(graph.layer_count(), kRidgeInLayer);
  coefficients.push_back(kPriorOverall);
  ridge.push_back(kRidgeOverall);
  if (can_learn) coefficients = fit(graph, features, seeds, coefficients, ridge);

  score = scores_of(graph, features, coefficients);
  const std::vector<float> three_steps = step_on(graph, layer_weight, two_steps),
                           four_steps = step_on(graph, layer_weight, three_steps);
  for (NodeId node = 0; node < score.size(); ++node)
    score[node] += kFarCoefficient * feature((three_steps[node] + four_steps[node]) / kOverallUnit);
  const auto average =
      static_cast<float>(log_sum_exp(score) - portable_log(static_cast<float>(graph.connected_nodes)));
  for (float& own : score) own -= average;

  // Each term of a score is shared out among the masses that it was made from.
  for (u32 state = 0; state < mass.size(); ++state) {
    const NodeId node = graph.state_node[state];
    const LayerId layer = network.state_layer[state];
    const auto worth_of = [&](Feature kind, float own, float overall) {
      if (own == 0 || overall == 0) return 0.0F;
      const float in_layer =
          features.of_state.empty() ? 0 : coefficients[layer][kind] * features.of_state[state][kind];
      return in_layer / own +
             coefficients.back()[kind] * features.of_node[node][kind] * layer_weight[layer] / overall;
    };
    worth[state] = {worth_of(kOneStep, mass[state].one, one_step[node]),
                    worth_of(kTwoSteps, mass[state].two, two_steps[node])};
  }
}

}  // namespace stratawalk::ranking
