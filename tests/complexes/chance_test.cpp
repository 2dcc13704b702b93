// Where the default list of complexes ends.
#include <gtest/gtest.h>

#include "host/complexes/rewire.hpp"
#include "stratawalk/complexes.hpp"
#include "tests/local/reference.hpp"

namespace stratawalk::test {
namespace {

Network network_of(u32 nodes, LayerEdges layer) {
  return make_network(numbered_names("n", nodes), {std::move(layer)});
}

LayerEdges random_layer(u32 nodes, double degree, RandomStream& random) {
  LayerEdges layer{"only", {}, {}};
  add_random_edges(random.permutation(nodes), degree / nodes, random, layer.edges);
  return layer;
}

void add_clique(LayerEdges& layer, u32 first, u32 size) {
  for (u32 node = first; node < first + size; ++node) {
    for (u32 other = first; other < node; ++other) layer.edges.push_back({node, other});
  }
}

std::multiset<std::size_t> sizes_in(const Network& network, u64 random_seed = 1) {
  std::multiset<std::size_t> sizes;
  for (const Complex& one : find_complexes(network, {}, on_cpu(random_seed)).complexes)
    sizes.insert(one.members.size());
  return sizes;
}

TEST(Rewiring, KeepsDegreesAndWeightsAndLittleElse) {
  RandomStream random(1);
  for (const double degree : {3.0, 30.0}) {
    LayerEdges layer = random_layer(200, degree, random);
    while (layer.weights.size() < layer.edges.size()) layer.weights.push_back(0.01 + random.uniform());
    const Graph graph = sum_layers(network_of(200, layer)), rewired = complexes::rewired(graph, random);
    const auto weights_by_ends = [](const Graph& some) {
      std::map<std::pair<NodeId, NodeId>, u32> weights;
      for (NodeId node = 0; node < some.node_count(); ++node) {
        for (u32 arc = some.node_arcs[node]; arc < some.node_arcs[node + 1]; ++arc) {
          EXPECT_TRUE(arc == some.node_arcs[node] || some.arc_target[arc - 1] < some.arc_target[arc]);
          weights[{node, some.arc_target[arc]}] = some.arc_weight[arc];
        }
      }
      return weights;
    };
    EXPECT_EQ(rewired.node_arcs, graph.node_arcs);
    EXPECT_TRUE(std::ranges::is_permutation(rewired.arc_weight, graph.arc_weight));
    const auto before = weights_by_ends(graph), after = weights_by_ends(rewired);
    double kept = 0;
    for (const auto& [ends, weight] : after) {
      EXPECT_NE(ends.first, ends.second);
      EXPECT_EQ(after.at({ends.second, ends.first}), weight);
      kept += before.contains(ends) ? 1 : 0;
    }
    EXPECT_LT(kept / after.size(), 0.1 + degree / 200);
  }
}

TEST(Chance, RandomGraphsAndPathsHaveNextToNone) {
  RandomStream random(1);
  std::size_t listed = 0;
  for (const u32 nodes : {60U, 300U, 3000U}) {
    for (const double degree : {1.5, 3.0, 12.0})
      listed += sizes_in(network_of(nodes, random_layer(nodes, degree, random))).size();
  }
  EXPECT_LE(listed, 5);
  LayerEdges path{"only", {}, {}};
  for (u32 node = 1; node < 10'000; ++node) path.edges.push_back({node - 1, node});
  EXPECT_EQ(sizes_in(network_of(10'000, path)).size(), 0);
}

TEST(Chance, OneComplexInNoiseIsListedWhateverTheRandomSeed) {
  RandomStream random(1);
  LayerEdges layer = random_layer(2000, 4, random);
  add_clique(layer, 0, 8);
  for (const u64 random_seed : {1, 2})
    EXPECT_EQ(sizes_in(network_of(2000, layer), random_seed), std::multiset<std::size_t>{8});
}

TEST(Chance, ALargeCliqueComesWhole) {
  LayerEdges layer{"only", {}, {}};
  add_clique(layer, 0, 120);
  for (u32 first = 120; first < 420; first += 6) add_clique(layer, first, 6);
  const auto sizes = sizes_in(network_of(420, layer));
  EXPECT_EQ(sizes.count(6), 50);
  EXPECT_EQ(sizes.count(120), 1);
  EXPECT_EQ(sizes.size(), 51);
}

TEST(Chance, OneHeavyEdgeSetsNoScale) {
  LayerEdges layer{"only", {{18, 19}}, {1000}};
  for (u32 first = 0; first < 18; first += 6) add_clique(layer, first, 6);
  layer.weights.resize(layer.edges.size(), 1);
  EXPECT_EQ(sizes_in(network_of(20, layer)), (std::multiset<std::size_t>{6, 6, 6}));
}

}  // namespace
}  // namespace stratawalk::test
