#include "host/device/check_case.hpp"

#include "host/core/random_stream.hpp"

namespace stratawalk {
namespace {

/// The new nodes' names stand after the others. Their own layer is a directed chain, which ends in a dead
/// end.
NodeTypes add_second_type(RandomStream& random, std::vector<std::string>& names,
                          std::vector<LayerEdges>& layers) {
  constexpr u32 kNodesForEach = 4;
  const auto nodes = static_cast<u32>(names.size());
  LayerEdges chain{"chain", {}, {}, true}, links{"links", {}, {}};
  for (std::string& name : numbered_names("o", nodes / kNodesForEach)) {
    const auto node = static_cast<u32>(names.size());
    names.push_back(std::move(name));
    if (node > nodes) chain.edges.push_back({node, node - 1});
    for (u32 link = 0; link < (node - nodes) % kNodesForEach; ++link)
      links.edges.push_back({node, link == 0 ? 0 : random.below(nodes)});
  }
  layers.insert(layers.end(), {chain, links});
  NodeTypes types{{"first", "second"}, std::vector<TypeId>(nodes)};
  types.of_node.resize(names.size(), 1);
  return types;
}

}  // namespace

CheckCase::CheckCase(u32 nodes, u64 random_seed, bool has_kinds) {
  constexpr u32 kModule = 20;
  RandomStream random(random_seed);
  const std::vector<NodeId> order = random.permutation(nodes);
  std::vector<LayerEdges> layers{{"hub", {}, {}}, {"modules", {}, {}}, {"weighted", {}, {}}};
  random.sample(nodes, 0.8, [&](u64 node) { layers[0].edges.push_back({0, static_cast<u32>(node)}); });
  for (u32 first = 0; first + kModule <= nodes; first += kModule) {
    add_random_edges(std::span(order).subspan(first, kModule), 0.2, random, layers[1].edges);
    add_random_edges(std::span(order).subspan(first, kModule), 0.15, random, layers[2].edges);
  }
  add_random_edges(order, 1.0 / nodes, random, layers[2].edges);
  while (layers[2].weights.size() < layers[2].edges.size())
    layers[2].weights.push_back(0.01 + random.uniform());
  std::vector<std::string> names = numbered_names("n", nodes);
  NodeTypes types;
  if (has_kinds) {
    layers[2].directed = true;
    types = add_second_type(random, names, layers);
  }
  network = make_network(std::move(names), std::move(layers), 0, std::move(types));
  for (const NodeId node : {0U, 1U, 2U, 3U, nodes - 1}) sets.push_back({network.node_names[node], {node}});
  sets.push_back({"few", {order.begin(), order.begin() + 3}});
  sets.push_back({"many", {order.begin(), order.begin() + std::min(nodes / 2, 400U)}});
}

}  // namespace stratawalk
