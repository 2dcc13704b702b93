#include "host/rank/crossing.hpp"

#include <numeric>

#include "kernels/common/logarithm.hpp"

namespace stratawalk::ranking {
namespace {

// These were chosen as docs/quality.md describes.
constexpr int kLikenessSteps = 5;
/// Of each such step, the part that goes by shared partners, and not along the seeds' own layers.
constexpr float kBySharedPartners = 0.75F;
/// A mass counts about linearly up to this many times a node's even share, and then by its log.
constexpr float kUnit = 30;
/// A link that the network has already outweighs any that is inferred.
constexpr float kOfDirect = 3, kOfIndirect = 1, kOfOneStep = 1, kOfTwoSteps = 0.7F;

enum class Layers { within_types, between_types };

/// One step from the nodes' masses along layers of one kind. It is added to `to`.
void pass(const StepGraph& graph, Layers layers, const std::vector<float>& steps,
          const std::vector<float>& from, std::vector<float>& to, float factor = 1) {
  const Network& network = graph.network;
  for (NodeId node = 0; node < from.size(); ++node) {
    if (from[node] == 0) continue;
    const float leaving = from[node] * factor;
    graph.for_each_state(node, [&](u32 state) {
      if (network.is_bipartite(network.state_layer[state]) != (layers == Layers::between_types)) return;
      const u32 end = network.state_arcs[state + 1];
      for (u32 arc = network.state_arcs[state]; arc < end; ++arc)
        to[network.arc_target[arc]] += leaving * steps[arc];
    });
  }
}

}  // namespace

Crossing::Crossing(const StepGraph& graph, const CrossingSteps& steps, const SeedSet& seeds, TypeId type)
    : graph_(graph),
      steps_(steps),
      type_(type),
      start_(graph.node_count()),
      like_(start_),
      direct_(start_),
      indirect_(start_),
      one_step_(start_),
      two_steps_(start_) {
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at)
    start_[seeds.nodes[at]] = static_cast<float>(seeds.weights[at]);
  find_likeness(seeds);
  pass(graph, Layers::between_types, steps.onward, start_, direct_);
  pass(graph, Layers::between_types, steps.onward, like_, indirect_);
  std::vector<float> arrived(graph.node_count());
  for (NodeId node = 0; node < arrived.size(); ++node) arrived[node] = crossed(node);
  pass(graph, Layers::within_types, steps.onward, arrived, one_step_);
  pass(graph, Layers::within_types, steps.onward, one_step_, two_steps_);
}

void Crossing::find_likeness(const SeedSet& seeds) {
  std::vector<float> moving = start_, next(start_.size()), partners(start_.size());
  for (int step = 0; step < kLikenessSteps; ++step) {
    std::ranges::fill(next, 0.0F);
    std::ranges::fill(partners, 0.0F);
    pass(graph_, Layers::within_types, steps_.to_like, moving, next, 1 - kBySharedPartners);
    pass(graph_, Layers::between_types, steps_.to_like, moving, partners, kBySharedPartners);
    // What reaches a third type stays there, and what reaches the wanted one comes straight back.
    for (NodeId node = 0; node < next.size(); ++node) {
      if (graph_.network.node_type[node] != type_) next[node] += std::exchange(partners[node], 0);
    }
    pass(graph_, Layers::between_types, steps_.from_partner, partners, next);
    for (const NodeId seed : seeds.nodes) next[seed] = 0;
    double sum = 0, squares = 0;
    for (const double mass : next) {
      sum += mass;
      squares += mass * mass;
    }
    if (sum == 0) break;
    // A step counts by how concentrated it still is. Once it has spread everywhere, it tells only of hubs.
    const auto concentration = static_cast<float>(std::sqrt(squares) / sum);
    for (NodeId node = 0; node < next.size(); ++node) {
      next[node] = static_cast<float>(next[node] / sum);
      like_[node] += concentration * next[node];
    }
    moving.swap(next);
  }
  const auto total = static_cast<float>(std::accumulate(like_.begin(), like_.end(), 0.0));
  for (float& mass : like_) mass = mass > 0 ? mass / total : 0;
}

float Crossing::crossed(NodeId node) const {
  return graph_.network.node_type[node] == type_ ? direct_[node] + indirect_[node] : 0;
}

Crossing::Masses Crossing::terms(NodeId node) const {
  const float per_unit = static_cast<float>(graph_.nodes_by_type[type_]) / kUnit;
  const auto term = [&](float coefficient, float mass) {
    return mass > 0 ? coefficient * portable_log(1 + mass * per_unit) : 0;
  };
  return {term(kOfDirect, direct_[node]), term(kOfIndirect, indirect_[node]),
          term(kOfOneStep * steps_.worth_within[type_], one_step_[node]),
          term(kOfTwoSteps * steps_.worth_within[type_], two_steps_[node])};
}

float Crossing::score(NodeId node) const {
  const Masses own = terms(node);
  return own.direct + own.indirect + own.one_step + own.two_steps;
}

Crossing::Masses Crossing::worths(NodeId node) const {
  const Masses own = terms(node);
  const auto per = [](float term, float mass) { return term > 0 ? term / mass : 0; };
  return {per(own.direct, direct_[node]), per(own.indirect, indirect_[node]),
          per(own.one_step, one_step_[node]), per(own.two_steps, two_steps_[node])};
}

}  // namespace stratawalk::ranking
