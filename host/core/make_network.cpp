// From lists of edges to a network in canonical form.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/core/name_order.hpp"
#include "kernels/adjacency/adjacency.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/network.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

void check_limit(std::size_t count, std::size_t most, std::string_view what) {
  if (count > most) throw InputError(fmt::format("{} {} are more than the limit of {}", count, what, most));
}

void check_names(const std::vector<std::string>& sorted, std::string_view what,
                 std::span<const TypeId> types = {}) {
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i > 0 && sorted[i] == sorted[i - 1] && (types.empty() || types[i] == types[i - 1])) {
      throw InputError(fmt::format("two {}s are named '{}'; give each its own name", what, sorted[i]));
    }
    if (std::ranges::any_of(sorted[i], [](char c) { return c == '\t' || c == '\n' || c == '\r'; })) {
      throw InputError(fmt::format("the {} name {:?} holds a tab or a line end; rename it", what, sorted[i]));
    }
  }
}

bool is_loop(Edge edge) {
  return edge.source == edge.target;
}

/// Puts the nodes of one name in the order of their types, and returns the types in the nodes' new order.
std::vector<TypeId> order_by_type(const std::vector<std::string>& sorted, const NodeTypes& types,
                                  std::vector<NodeId>& rank) {
  if (types.of_node.size() != rank.size() || !std::ranges::is_sorted(types.names) ||
      std::ranges::any_of(types.of_node, [&](TypeId type) { return type >= types.names.size(); }))
    throw InputError("each node needs one of the types, and their names must be in order");
  std::vector<NodeId> given(rank.size());
  for (NodeId node = 0; node < rank.size(); ++node) given[rank[node]] = node;
  for (std::size_t first = 0, end = 0; first < given.size(); first = end) {
    while (end < given.size() && sorted[end] == sorted[first]) ++end;
    std::ranges::sort(std::span(given).subspan(first, end - first), {},
                      [&](NodeId node) { return types.of_node[node]; });
  }
  std::vector<TypeId> node_type;
  for (const NodeId node : given) {
    rank[node] = static_cast<NodeId>(node_type.size());
    node_type.push_back(types.of_node[node]);
  }
  return node_type;
}

LayerKind kind_of(const LayerEdges& layer, const std::vector<TypeId>& node_type) {
  if (node_type.empty()) return {.directed = layer.directed};
  std::optional<LayerKind> kind;
  for (const Edge edge : layer.edges) {
    // An end that is not listed is refused with the adjacency.
    if (is_loop(edge) || std::max(edge.source, edge.target) >= node_type.size()) continue;
    const LayerKind own{node_type[edge.source], node_type[edge.target], layer.directed};
    if (kind.value_or(own) != own)
      throw InputError(fmt::format("the edges of layer '{}' join different types; split it", layer.name));
    kind = own;
  }
  return kind.value_or(LayerKind{});
}

/// `directed` has a place for each layer, and the edges of those that are directed.
std::vector<float> flows_of(const Network& network, const std::vector<LayerEdges>& directed,
                            const std::vector<NodeId>& rank, int threads) {
  constexpr std::size_t kEdgesAtATime = 4096;
  std::vector<float> flows = network.arc_weight.copy();
  flows.resize(network.arc_target.size(), 1);
  for (std::size_t state = 0; state < network.state_layer.size(); ++state) {
    if (directed[network.state_layer[state]].directed)
      std::fill(flows.begin() + network.state_arcs[state], flows.begin() + network.state_arcs[state + 1],
                0.0F);
  }
  for (LayerId layer = 0; layer < directed.size(); ++layer) {
    const std::vector<Edge>& edges = directed[layer].edges;
    const std::vector<double>& weights = directed[layer].weights;
    const auto weight_at = [&](std::size_t at) { return weights.empty() ? 1 : weights[at]; };
    std::vector<std::uint32_t> arcs(edges.size());
    parallel_for(threads, edges.size(), kEdgesAtATime, [&](std::size_t at, int) {
      if (!is_loop(edges[at]))
        arcs[at] = network.arc_between(rank[edges[at].source], rank[edges[at].target], layer);
    });
    double largest = 0;
    for (std::size_t at = 0; at < edges.size(); ++at)
      largest = std::max(largest, is_loop(edges[at]) ? 0 : weight_at(at));
    for (std::size_t at = 0; at < edges.size(); ++at) {
      const auto share = static_cast<float>(std::max(weight_at(at) / largest, kLeastWeightShare));
      if (!is_loop(edges[at])) flows[arcs[at]] = std::max(flows[arcs[at]], share);
    }
  }
  return flows;
}

}  // namespace

Network make_network(std::vector<std::string> node_names, std::vector<LayerEdges> layers, int threads,
                     NodeTypes types) {
  threads = thread_count(threads);
  std::erase_if(layers, [](const LayerEdges& layer) { return std::ranges::all_of(layer.edges, is_loop); });
  std::size_t listed = 0;
  for (const LayerEdges& layer : layers) listed += layer.edges.size();
  check_limit(node_names.size(), kMostNodes, "nodes");
  check_limit(layers.size(), kMostLayers, "layers");
  check_limit(listed, kMostEdges, "edges");
  check_limit(types.names.size(), kMostTypes, "types of node");

  Network network;
  std::ranges::sort(layers, {}, &LayerEdges::name);
  for (const LayerEdges& layer : layers) network.layer_names.push_back(layer.name);
  check_names(network.layer_names, "layer");
  std::vector<NodeId> rank = sort_names(node_names, threads);
  network.node_names = std::move(node_names);
  if (!types.names.empty()) network.node_type = order_by_type(network.node_names, types, rank);
  network.type_names = std::move(types.names);
  check_names(network.type_names, "type");
  check_names(network.node_names, "node", network.node_type);

  const bool is_directed = std::ranges::any_of(layers, &LayerEdges::directed);
  std::vector<LayerKind> kinds;
  std::vector<LayerEdges> directed;
  for (std::size_t at = 0; at < layers.size() && (is_directed || network.has_types()); ++at) {
    kinds.push_back(kind_of(layers[at], types.of_node));
    directed.push_back(layers[at].directed ? layers[at] : LayerEdges{});
  }
  network.layer_kinds = std::move(kinds);
  build_adjacency(std::move(layers), rank, threads, network);
  if (is_directed) network.arc_flow = flows_of(network, directed, rank, threads);
  return network;
}

}  // namespace stratawalk
