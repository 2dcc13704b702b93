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

std::vector<BySteps> spread(const StepGraph& graph, const SeedSet& seeds, u32 nodes) {
  std::vector<BySteps> mass(graph.state_count());
  std::vector<float> start(graph.state_count());
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    graph.for_each_state(seeds.nodes[at], [&](u32 state) {
      start[state] = static_cast<float>(seeds.weights[at] * nodes);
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
      u32 arc = graph.network.state_arcs[state];
      graph.for_each_step_in(state, [&](u32 next, float step) {
        from_others += (mass[next].one - start[state] * graph.arc_step[arc++]) * step;
      });
      mass[state].two = std::max(0.0F, from_others);
    });
  }
  return mass;
}

/// The log of each state's number of partners, in standard deviations over the nodes.
void add_degrees(const StepGraph& graph, TypeId type, std::vector<Terms>& of_state) {
  const u32 nodes = graph.nodes_by_type[type];
  std::vector<double> sums(graph.layer_count()), squares(graph.layer_count());
  for (u32 state = 0; state < of_state.size(); ++state) {
    if (!graph.is_of(graph.state_node[state], type)) continue;
    const double value = of_state[state][kDegree] = feature(static_cast<float>(graph.partners(state)));
    sums[graph.network.state_layer[state]] += value / nodes;
    squares[graph.network.state_layer[state]] += value * value / nodes;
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

/// The layers' shares as they were given, among those that have nodes of the type.
std::vector<float> given_weights(const StepGraph& graph, TypeId type) {
  std::vector<float> weights = graph.layer_share;
  if (!graph.network.has_types()) return weights;
  for (LayerId layer = 0; layer < weights.size(); ++layer) {
    const LayerKind kind = graph.network.kind_of(layer);
    if (kind.source_type != type && kind.target_type != type) weights[layer] = 0;
  }
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  for (float& weight : weights) weight /= total;
  return weights;
}

/// A layer earns by how much more of its mass the seeds have than the average node.
std::vector<float> earned_weights(const StepGraph& graph, const SeedSet& seeds, const Features& features,
                                  const std::vector<float>& given) {
  const std::vector<Terms>& of_state = features.of_state;
  const auto steps = [&](u32 state) {
    return double{of_state[state][kOneStep]} + of_state[state][kTwoSteps];
  };
  std::vector<double> of_all(graph.layer_count()), of_seeds(graph.layer_count());
  for (u32 state = 0; state < of_state.size(); ++state) {
    if (graph.is_of(graph.state_node[state], features.type))
      of_all[graph.network.state_layer[state]] += steps(state) / graph.nodes_by_type[features.type];
  }
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    graph.for_each_state(seeds.nodes[at], [&](u32 state) {
      of_seeds[graph.network.state_layer[state]] += seeds.weights[at] * steps(state);
    });
  }
  const double neutral = kNeutralSeeds / effective_count(seeds) *
                         std::inner_product(of_all.begin(), of_all.end(), given.begin(), 0.0);
  std::vector<float> weights(graph.layer_count());
  for (LayerId layer = 0; layer < weights.size(); ++layer) {
    // A layer in which no seed has an edge says nothing.
    if (of_all[layer] > 0)
      weights[layer] = feature(static_cast<float>((of_seeds[layer] + neutral) / (of_all[layer] + neutral)));
  }
  const float total = std::accumulate(weights.begin(), weights.end(), 0.0F);
  if (total == 0) return given;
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

Scoring::Scoring(const StepGraph& graph, const SeedSet& seeds, TypeId type)
    : layer_weight(given_weights(graph, type)),
      mass(spread(graph, seeds, graph.nodes_by_type[type])),
      worth(mass.size()) {
  const Network& network = graph.network;
  // Without direction, triangles give a seed's partners mass in two steps too. A directed layer has few, so
  // its first step counts as both, or else the targets of a seed's targets would come before them.
  const auto is_directed = [&](u32 state) { return network.kind_of(network.state_layer[state]).directed; };
  for (u32 state = 0; state < mass.size() && network.is_directed(); ++state)
    mass[state].two += is_directed(state) ? mass[state].one : 0;
  const bool can_learn = seeds.nodes.size() > 1;
  Features features{type, std::vector<Terms>(graph.node_count()), {}};
  if (can_learn && graph.learns_layers) {
    for (const BySteps& own : mass) features.of_state.push_back({feature(own.one), feature(own.two), 0});
    add_degrees(graph, type, features.of_state);
    layer_weight = earned_weights(graph, seeds, features, layer_weight);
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
    if (!is_directed(state)) continue;
    worth[state].one += worth[state].two;
    mass[state].two -= mass[state].one;
  }
}

}  // namespace stratawalk::ranking
