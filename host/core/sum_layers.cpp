#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/common/parallel.hpp"
#include "kernels/common/portable.hpp"
#include "stratawalk/graph.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

/// Quanta per unit of weight: as many as keep the sum in 32 bits when every arc rounds up.
double quanta_per_unit(const Network& network) {
  const auto arcs = static_cast<double>(network.arc_target.size());
  const auto& weights = network.arc_weight;
  const double total = weights.empty() ? arcs : std::accumulate(weights.begin(), weights.end(), 0.0);
  const double most = (0xffff0000 - arcs) / std::max(total, 1.0);
  return most < 1 ? most : std::floor(most);
}

}  // namespace

Graph sum_layers(const Network& network, int threads) {
  const std::size_t nodes = network.node_names.size();
  const auto first_arc = [&](std::size_t node) { return network.state_arcs[network.node_states[node]]; };
  Graph graph;
  graph.node_arcs.resize(nodes + 1);
  for (std::size_t node = 0; node <= nodes; ++node) graph.node_arcs[node] = first_arc(node);
  graph.arc_target = network.arc_target.copy();
  if (network.layer_names.size() <= 1 && network.arc_weight.empty()) return graph;

  const double quanta = quanta_per_unit(network);
  const auto weight = [&](u32 arc) {
    const double real = network.arc_weight.empty() ? 1 : network.arc_weight[arc];
    return std::max(1U, static_cast<u32>(std::llrint(real * quanta)));
  };
  graph.arc_weight.resize(graph.arc_target.size());
  std::vector<u32> ends(nodes);
  threads = thread_count(threads);
  std::vector<std::vector<u32>> sums(threads);
  parallel_for(threads, nodes, 256, [&](std::size_t node, int worker) {
    const u32 begin = first_arc(node);
    u32& end = ends[node] = first_arc(node + 1);
    if (network.node_states[node + 1] - network.node_states[node] <= 1) {
      for (u32 arc = begin; arc < end; ++arc) graph.arc_weight[arc] = weight(arc);
      return;
    }
    std::vector<u32>& sum = sums[worker];
    sum.resize(nodes);
    u32 distinct = begin;
    for (u32 arc = begin; arc < end; ++arc) {
      const NodeId target = network.arc_target[arc];
      graph.arc_target[distinct] = target;
      distinct += u32{sum[target] == 0};
      sum[target] += weight(arc);
    }
    end = distinct;
    std::sort(graph.arc_target.begin() + begin, graph.arc_target.begin() + end);
    for (u32 arc = begin; arc < end; ++arc)
      graph.arc_weight[arc] = std::exchange(sum[graph.arc_target[arc]], 0);
  });

  u32 packed = 0;
  for (std::size_t node = 0; node < nodes; ++node) {
    for (u32 arc = first_arc(node); arc < ends[node]; ++arc, ++packed) {
      graph.arc_target[packed] = graph.arc_target[arc];
      graph.arc_weight[packed] = graph.arc_weight[arc];
    }
    graph.node_arcs[node + 1] = packed;
  }
  graph.arc_target.resize(packed);
  graph.arc_weight.resize(packed);
  return graph;
}

}  // namespace stratawalk
