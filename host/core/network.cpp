#include "stratawalk/network.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/core/name_order.hpp"
#include "kernels/adjacency/adjacency.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

std::optional<std::uint32_t> position(const std::vector<std::string>& sorted, std::string_view name) {
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), name);
  if (found == sorted.end() || *found != name) return std::nullopt;
  return found - sorted.begin();
}

void check_limit(std::size_t count, std::size_t most, std::string_view what) {
  if (count > most) throw InputError(fmt::format("{} {} are more than the limit of {}", count, what, most));
}

void check_names(const std::vector<std::string>& sorted, std::string_view what) {
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i > 0 && sorted[i] == sorted[i - 1]) {
      throw InputError(fmt::format("two {}s are named '{}'; give each its own name", what, sorted[i]));
    }
    if (std::ranges::any_of(sorted[i], [](char c) { return c == '\t' || c == '\n' || c == '\r'; })) {
      throw InputError(fmt::format("the {} name {:?} holds a tab or a line end; rename it", what, sorted[i]));
    }
  }
}

}  // namespace

std::size_t Network::connected_node_count() const {
  std::size_t count = 0;
  for (NodeId node = 0; node < node_names.size(); ++node) count += has_edge(node) ? 1 : 0;
  return count;
}

std::optional<NodeId> Network::find_node(std::string_view name) const {
  return position(node_names, name);
}

std::optional<LayerId> Network::find_layer(std::string_view name) const {
  return position(layer_names, name);
}

Arrays arrays_of(const Network& network) {
  Arrays arrays;
  arrays.add_texts("node_names", network.node_names);
  arrays.add_texts("layer_names", network.layer_names);
  for_each_array(network, [&](const char* name, const auto& array) { arrays.add(name, array); });
  return arrays;
}

Network network_of(const Arrays& arrays) {
  Network network;
  network.node_names = arrays.get_texts("node_names");
  network.layer_names = arrays.get_texts("layer_names");
  for_each_array(network, [&]<class Value>(const char* name, SharedArray<Value>& array) {
    array = arrays.get<Value>(name);
  });
  return network;
}

Network make_network(std::vector<std::string> node_names, std::vector<LayerEdges> layers, int threads) {
  threads = thread_count(threads);
  std::erase_if(layers, [](const LayerEdges& layer) {
    return std::ranges::all_of(layer.edges, [](Edge edge) { return edge.source == edge.target; });
  });
  std::size_t listed = 0;
  for (const LayerEdges& layer : layers) listed += layer.edges.size();
  check_limit(node_names.size(), kMostNodes, "nodes");
  check_limit(layers.size(), kMostLayers, "layers");
  check_limit(listed, kMostEdges, "edges");

  Network network;
  std::ranges::sort(layers, {}, &LayerEdges::name);
  for (const LayerEdges& layer : layers) network.layer_names.push_back(layer.name);
  check_names(network.layer_names, "layer");
  const std::vector<NodeId> rank = sort_names(node_names, threads);
  network.node_names = std::move(node_names);
  check_names(network.node_names, "node");
  build_adjacency(std::move(layers), rank, threads, network);
  return network;
}

}  // namespace stratawalk
