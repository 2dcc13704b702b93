#include "host/rank/crossing_steps.hpp"

#include "kernels/common/masked_product.hpp"

namespace stratawalk::ranking {
namespace {

float fourth_root(double strength) {
  return static_cast<float>(std::sqrt(std::sqrt(strength)));
}

/// A number for the types that a state's arcs leave and enter.
std::size_t pair_of_types(const StepGraph& graph, u32 state) {
  const Network& network = graph.network;
  return network.node_type[graph.state_node[state]] * network.type_count() +
         network.node_type[network.arc_target[network.state_arcs[state]]];
}

/// Each layer's share among those that join the same types.
std::vector<float> shares_among_alike(const StepGraph& graph) {
  const auto types_of = [&](LayerId layer) {
    const LayerKind kind = graph.network.kind_of(layer);
    return std::pair<TypeId, TypeId>(std::minmax(kind.source_type, kind.target_type));
  };
  std::map<std::pair<TypeId, TypeId>, float> totals;
  std::vector<float> shares = graph.layer_share;
  for (LayerId layer = 0; layer < shares.size(); ++layer) totals[types_of(layer)] += shares[layer];
  for (LayerId layer = 0; layer < shares.size(); ++layer)
    shares[layer] = shares[layer] > 0 ? shares[layer] / totals[types_of(layer)] : 0;
  return shares;
}

std::vector<float> worths_within(const StepGraph& graph) {
  const Network& network = graph.network;
  // Starting from one link that is alone keeps the share above 0.
  std::vector<double> links(network.type_count(), 1), alone(links);
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    u32 own = 0;
    graph.for_each_state(node, [&](u32 state) {
      own += network.is_bipartite(network.state_layer[state]) ? graph.partners(state) : 0;
    });
    links[network.node_type[node]] += own;
    alone[network.node_type[node]] += own == 1 ? 1 : 0;
  }
  std::vector<float> worths(links.size());
  for (std::size_t type = 0; type < links.size(); ++type)
    worths[type] = fourth_root(alone[type] / links[type]);
  return worths;
}

}  // namespace

CrossingSteps::CrossingSteps(const StepGraph& graph, int threads) {
  if (!graph.network.has_types()) return;
  find_lifts(graph);
  for (u32 state = 0; state < graph.state_count(); ++state)
    graph.for_each_step(state, [&](u32 next, float step) { onward.push_back(lifted(step, state, next)); });
  find_likeness(graph, threads);
  worth_within = worths_within(graph);
}

// Between types, a node with many partners still has much to say about each, so the root of a strength gives
// way to its fourth root; within a type, only the source's does. Steps are then scaled so that on average a
// node passes on all of its mass to each type that it has partners in.
void CrossingSteps::find_lifts(const StepGraph& graph) {
  const Network& network = graph.network;
  for (u32 state = 0; state < graph.state_count(); ++state) {
    const LayerId layer = network.state_layer[state];
    lift_out_.push_back(graph.layer_share[layer] * fourth_root(graph.strength_out[state]));
    lift_in_.push_back(network.is_bipartite(layer) ? fourth_root(graph.strength_in[state]) : 1);
  }
  struct Passed {
    double mass = 0;
    u32 nodes = 0;
    NodeId last = ~NodeId{0};
  };
  std::vector<Passed> by_types(network.type_count() * network.type_count());
  for (u32 state = 0; state < graph.state_count(); ++state) {
    if (graph.strength_out[state] == 0) continue;
    Passed& passed = by_types[pair_of_types(graph, state)];
    passed.nodes += std::exchange(passed.last, graph.state_node[state]) != graph.state_node[state] ? 1 : 0;
    graph.for_each_step(state, [&](u32 next, float step) { passed.mass += lifted(step, state, next); });
  }
  for (u32 state = 0; state < graph.state_count(); ++state) {
    if (const Passed& passed = by_types[pair_of_types(graph, state)]; passed.mass > 0)
      lift_out_[state] = static_cast<float>(lift_out_[state] * (passed.nodes / passed.mass));
  }
}

// Within a type, a state passes on as much as before, but more of it to the partners that it shares others
// with.
void CrossingSteps::find_likeness(const StepGraph& graph, int threads) {
  const Network& network = graph.network;
  const auto arcs = static_cast<u32>(onward.size());
  to_like.resize(arcs);
  from_partner.resize(arcs);
  masked_product(CpuExecutor(threads),
                 SymmetricMatrix<false>{graph.state_count(), arcs, network.state_arcs.data(),
                                        graph.arc_state.data(), nullptr},
                 [&](const MaskedEntry& edge) {
                   to_like[edge.entry] = to_like[edge.mirror] = std::sqrt(static_cast<float>(edge.dot + 1));
                 });
  const std::vector<float> shares = shares_among_alike(graph);
  for (u32 state = 0; state < graph.state_count(); ++state) {
    const u32 first = network.state_arcs[state], end = network.state_arcs[state + 1];
    const LayerId layer = network.state_layer[state];
    if (network.is_bipartite(layer)) {
      for (u32 arc = first; arc < end; ++arc) {
        from_partner[arc] = graph.arc_step[arc] * shares[layer];
        to_like[arc] = from_partner[arc] * lift_in_[graph.arc_state[arc]];
      }
      continue;
    }
    double before = 0, after = 0;
    for (u32 arc = first; arc < end; ++arc) {
      before += onward[arc];
      after += to_like[arc] *= onward[arc];
    }
    for (u32 arc = first; arc < end && after > 0; ++arc)
      to_like[arc] = static_cast<float>(to_like[arc] * (before / after));
  }
}

}  // namespace stratawalk::ranking
