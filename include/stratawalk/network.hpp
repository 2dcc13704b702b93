#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/arrays.hpp"

namespace stratawalk {

using NodeId = std::uint32_t;
using LayerId = std::uint32_t;

inline constexpr std::size_t kMostNodes = (std::size_t{1} << 31) - 1;
inline constexpr std::size_t kMostEdges = (std::size_t{1} << 31) - 1;  ///< As listed, with repeats.
inline constexpr std::size_t kMostLayers = (std::size_t{1} << 16) - 1;
/// A weight that is a smaller share of its layer's largest is raised to this.
inline constexpr double kLeastWeightShare = 1e-30;

/// An undirected multiplex in canonical form: equal networks are equal bytes, however they were given.
///
/// A *state* is a node in a layer where it has an edge; states are ordered by node, then layer.
/// An *arc* is one direction of an edge; a state's arcs are ordered by target.
struct Network {
  std::vector<std::string> node_names;     ///< In byte order. Includes nodes without an edge.
  std::vector<std::string> layer_names;    ///< In byte order. Every layer has an edge.
  SharedArray<std::uint32_t> node_states;  ///< Node i has states [node_states[i], node_states[i + 1]).
  SharedArray<LayerId> state_layer;
  SharedArray<std::uint32_t> state_arcs;  ///< State s has arcs [state_arcs[s], state_arcs[s + 1]).
  SharedArray<NodeId> arc_target;
  SharedArray<float> arc_weight;  ///< Over the layer's largest, so up to 1. Empty when all are 1.

  /// Edges, summed over layers.
  std::size_t edge_count() const { return arc_target.size() / 2; }
  bool has_edge(NodeId node) const { return node_states[node] != node_states[node + 1]; }
  /// Edges at the node, summed over layers.
  std::uint32_t degree(NodeId node) const {
    return state_arcs[node_states[node + 1]] - state_arcs[node_states[node]];
  }
  /// Nodes that have an edge.
  std::size_t connected_node_count() const;
  std::optional<NodeId> find_node(std::string_view name) const;
  std::optional<LayerId> find_layer(std::string_view name) const;

  bool operator==(const Network&) const = default;
};

/// Calls `visit(name, array)` for each of a network's arrays. Checksums that users have stored follow this
/// order.
template <class AnyNetwork, class Visit>
void for_each_array(AnyNetwork& network, const Visit& visit) {
  visit("node_states", network.node_states);
  visit("state_layer", network.state_layer);
  visit("state_arcs", network.state_arcs);
  visit("arc_target", network.arc_target);
  visit("arc_weight", network.arc_weight);
}

/// Those arrays and the names, and back. Only the names are copied.
Arrays arrays_of(const Network& network);
Network network_of(const Arrays& arrays);

struct Edge {
  std::uint32_t source;
  std::uint32_t target;
};

struct LayerEdges {
  std::string name;
  std::vector<Edge> edges;      ///< Ends are positions in the list of names.
  std::vector<double> weights;  ///< One positive weight per edge, or empty.
};

/// Drops self-loops and layers without an edge, and keeps a repeated edge once, at its largest weight.
/// Node names, and layer names, must be distinct and free of tabs and line ends.
Network make_network(std::vector<std::string> node_names, std::vector<LayerEdges> layers, int threads = 0);

}  // namespace stratawalk
