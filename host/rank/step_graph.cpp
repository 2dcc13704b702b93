#include "host/rank/step_graph.hpp"

#include <fmt/format.h>

#include "kernels/common/parallel.hpp"

namespace stratawalk::ranking {

StepGraph::StepGraph(const Network& whole, const LayerWeights& given, int threads,
                     const TypeShares& type_shares)
    : weighted_(whole, {.layer_weights = given, .type_restart = type_shares}),
      network(weighted_.network()),
      connected_nodes(static_cast<u32>(network.connected_node_count())),
      nodes_by_type(network.connected_nodes_by_type()),
      learns_layers(std::ranges::all_of(given, [](const auto& layer) { return layer.second == 0; })),
      state_node(state_count()),
      arc_state(network.arc_target.size()),
      arc_step(network.arc_target.size()),
      strength_out(state_count()),
      strength_in(state_count()) {
  const std::vector<u32>& weights = weighted_.settings().layer_weight;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const u32 weight : weights) layer_share.push_back(static_cast<float>(weight / total));

  constexpr std::size_t kNodesAtATime = 256;
  const auto flow_back = [&](u32 state, u32 arc) {
    return network.flow(
        network.arc_between(network.arc_target[arc], state_node[state], network.state_layer[state]));
  };
  std::vector<double> root_out(state_count()), root_in(state_count());  // Inverted, and 0 without strength.
  parallel_for(threads, node_count(), kNodesAtATime, [&](std::size_t node, int) {
    for_each_state(node, [&](u32 state) {
      state_node[state] = static_cast<NodeId>(node);
      double out = 0, in = 0;
      for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
        out += network.flow(arc);
        if (network.is_directed()) in += flow_back(state, arc);
      }
      strength_out[state] = out;
      strength_in[state] = in = network.is_directed() ? in : out;
      root_out[state] = out > 0 ? 1 / std::sqrt(out) : 0;
      root_in[state] = in > 0 ? 1 / std::sqrt(in) : 0;
    });
  });
  arc_step_in.resize(network.arc_flow.size());
  arc_step_either_.resize(network.arc_flow.size());
  parallel_for(threads, state_count(), kNodesAtATime, [&](std::size_t state, int) {
    for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
      const NodeId target = network.arc_target[arc];
      const u32 other = arc_state[arc] =
          first_at_least(network.state_layer.data(), network.node_states[target],
                         network.node_states[target + 1], network.state_layer[state]);
      // The roots are multiplied first, so that both directions of an edge round alike.
      arc_step[arc] = static_cast<float>(root_out[state] * root_in[other] * network.flow(arc));
      if (!network.is_directed()) continue;
      arc_step_in[arc] = static_cast<float>(root_out[other] * root_in[state] * flow_back(state, arc));
      arc_step_either_[arc] = std::max(arc_step[arc], arc_step_in[arc]);
    }
  });
}

SeedSet StepGraph::usable(const SeedSet& set) const {
  SeedSet seeds = shared_among_types(network, with_edges(network, set), weighted_.type_shares());
  if (seeds.weights.empty()) seeds.weights.assign(seeds.nodes.size(), 1);
  for (double& weight : seeds.weights) weight /= static_cast<double>(seeds.nodes.size());
  return seeds;
}

DegreeBins::DegreeBins(const Network& network) : node_bin(network.node_names.size()) {
  constexpr std::size_t kSmallestBin = 20;
  constexpr double kWidth = 1.25;  // A bin's largest degree over its least, unless that leaves it too small.
  std::vector<NodeId> nodes;
  for (NodeId node = 0; node < node_bin.size(); ++node) {
    if (network.has_edge(node)) nodes.push_back(node);
  }
  std::ranges::stable_sort(
      nodes, {}, [&](NodeId node) { return std::pair(network.type_of(node), network.degree(node)); });
  std::vector<u32> left = network.connected_nodes_by_type();
  for (std::size_t at = 0; at < nodes.size(); --left[network.type_of(nodes[at++])]) {
    const u32 degree = network.degree(nodes[at]);
    const TypeId type = network.type_of(nodes[at]);
    if (at == 0 || type != network.type_of(nodes[at - 1]) ||
        (members.back().size() >= kSmallestBin && left[type] >= kSmallestBin &&
         degree > network.degree(nodes[at - 1]) && degree > kWidth * network.degree(members.back()[0])))
      members.emplace_back();
    members.back().push_back(nodes[at]);
    node_bin[nodes[at]] = static_cast<u16>(members.size() - 1);
  }
}

}  // namespace stratawalk::ranking
