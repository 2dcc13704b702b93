#include "host/compare/pooled.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "stratawalk/error.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::comparing {
namespace {

std::vector<Edge> edges_among(const std::vector<std::string>& names, const Network& network, int threads) {
  if (const auto twin = std::ranges::adjacent_find(network.node_names); twin != network.node_names.end())
    throw InputError(
        fmt::format("nodes are matched by name, but {} is in several types; rename it in one", *twin));
  std::vector<NodeId> number;
  number.reserve(network.node_names.size());
  for (const std::string& name : network.node_names)
    number.push_back(static_cast<NodeId>(std::ranges::lower_bound(names, name) - names.begin()));
  const Graph graph = sum_layers(network, threads);
  std::vector<Edge> edges;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1] && graph.arc_target[arc] < node;
         ++arc)
      edges.push_back({number[node], number[graph.arc_target[arc]]});
  }
  return edges;
}

}  // namespace

Pooled::Pooled(const Network& first, const Network& other, int threads) {
  std::vector<std::string> names;
  std::set_union(first.node_names.begin(), first.node_names.end(), other.node_names.begin(),
                 other.node_names.end(), std::back_inserter(names));
  const std::array edges{edges_among(names, first, threads), edges_among(names, other, threads)};
  LayerEdges all{"pooled", edges[0], {}};
  all.edges.insert(all.edges.end(), edges[1].begin(), edges[1].end());
  network = make_network(std::move(names), {std::move(all)}, threads);
  arc_sides.resize(network.arc_target.size());
  for (const Sides side : {kFirst, kOther}) {
    for (const Edge edge : edges[side == kFirst ? 0 : 1]) {
      arc_sides[network.arc_between(edge.source, edge.target, 0)] |= side;
      arc_sides[network.arc_between(edge.target, edge.source, 0)] |= side;
    }
  }
}

}  // namespace stratawalk::comparing
