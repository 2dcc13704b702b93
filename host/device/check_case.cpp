#include "host/device/check_case.hpp"

#include "host/core/random_stream.hpp"

namespace stratawalk {

CheckCase::CheckCase(u32 nodes, u64 random_seed) {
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
  network = make_network(numbered_names("n", nodes), std::move(layers));
  for (const NodeId node : {0U, 1U, 2U, 3U, nodes - 1}) sets.push_back({network.node_names[node], {node}});
  sets.push_back({"few", {order.begin(), order.begin() + 3}});
  sets.push_back({"many", {order.begin(), order.begin() + std::min(nodes / 2, 400U)}});
}

}  // namespace stratawalk
