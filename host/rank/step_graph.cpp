#include "host/rank/step_graph.hpp"

#include <fmt/format.h>

#include "kernels/common/parallel.hpp"

namespace stratawalk::ranking {

StepGraph::StepGraph(const Network& whole, const LayerWeights& given, int threads)
    : weighted_(whole, {.layer_weights = given}),
      network(weighted_.network()),
      connected_nodes(static_cast<u32>(network.connected_node_count())),
      learns_layers(std::ranges::all_of(given, [](const auto& layer) { return layer.second == 0; })),
      state_node(state_count()),
      arc_state(network.arc_target.size()),
      arc_step(network.arc_target.size()) {
  const std::vector<u32>& weights = weighted_.settings().layer_weight;
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const u32 weight : weights) layer_share.push_back(static_cast<float>(weight / total));

  constexpr std::size_t kNodesAtATime = 256;
  const auto weight_of = [&](u32 arc) { return network.arc_weight.empty() ? 1.0 : network.arc_weight[arc]; };
  std::vector<double> inverse_root(state_count());
  parallel_for(threads, node_count(), kNodesAtATime, [&](std::size_t node, int) {
    for_each_state(node, [&](u32 state) {
      double strength = 0;
      for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc)
        strength += weight_of(arc);
      inverse_root[state] = 1 / std::sqrt(strength);
      state_node[state] = static_cast<NodeId>(node);
    });
  });
  parallel_for(threads, state_count(), kNodesAtATime, [&](std::size_t state, int) {
    for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
      const NodeId target = network.arc_target[arc];
      arc_state[arc] = first_at_least(network.state_layer.data(), network.node_states[target],
                                      network.node_states[target + 1], network.state_layer[state]);
      // The roots are multiplied first, so that both directions of an edge round alike.
      arc_step[arc] = static_cast<float>(inverse_root[state] * inverse_root[arc_state[arc]] * weight_of(arc));
    }
  });
}

SeedSet StepGraph::usable(const SeedSet& set) const {
  SeedSet seeds = with_edges(network, set);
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
  std::ranges::stable_sort(nodes, {}, [&](NodeId node) { return network.degree(node); });
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const u32 degree = network.degree(nodes[at]);
    if (at == 0 ||
        (members.back().size() >= kSmallestBin && nodes.size() - at >= kSmallestBin &&
         degree > network.degree(nodes[at - 1]) && degree > kWidth * network.degree(members.back()[0])))
      members.emplace_back();
    members.back().push_back(nodes[at]);
    node_bin[nodes[at]] = static_cast<u8>(members.size() - 1);
  }
}

}  // namespace stratawalk::ranking
