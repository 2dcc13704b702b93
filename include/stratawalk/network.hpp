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
using TypeId = std::uint8_t;

inline constexpr std::size_t kMostNodes = (std::size_t{1} << 31) - 1;
inline constexpr std::size_t kMostEdges = (std::size_t{1} << 31) - 1;  ///< As listed, with repeats.
inline constexpr std::size_t kMostLayers = (std::size_t{1} << 16) - 1;
inline constexpr std::size_t kMostTypes = 64;
/// A weight that is a smaller share of its layer's largest is raised to this.
inline constexpr double kLeastWeightShare = 1e-30;

/// What a layer's edges join, and whether they point from source to target.
struct LayerKind {
  TypeId source_type = 0, target_type = 0;
  bool directed = false;

  bool operator==(const LayerKind&) const = default;
};

/// A multiplex in canonical form: equal networks are equal bytes, however they were given.
///
/// A *state* is a node in a layer where it has an edge; states are ordered by node, then layer.
/// An *arc* is one direction of an edge; a state's arcs are ordered by target. A directed edge has both arcs
/// too, so whatever does not read `arc_flow` sees the network without direction.
struct Network {
  std::vector<std::string> node_names;     ///< In byte order, then by type. Some may have no edge.
  std::vector<std::string> layer_names;    ///< In byte order. Every layer has an edge.
  SharedArray<std::uint32_t> node_states;  ///< Node i has states [node_states[i], node_states[i + 1]).
  SharedArray<LayerId> state_layer;
  SharedArray<std::uint32_t> state_arcs;  ///< State s has arcs [state_arcs[s], state_arcs[s + 1]).
  SharedArray<NodeId> arc_target;
  SharedArray<float> arc_weight;  ///< Over the layer's largest, so up to 1. Empty when all are 1.
  /// Each arc's weight for a walk, which is 0 against an edge's direction. Empty if no layer is directed.
  SharedArray<float> arc_flow = {};
  SharedArray<LayerKind> layer_kinds = {};   ///< Empty if there is neither direction nor types.
  std::vector<std::string> type_names = {};  ///< In byte order. Empty if nodes have no types.
  SharedArray<TypeId> node_type = {};

  bool is_directed() const { return !arc_flow.empty(); }
  bool has_types() const { return !type_names.empty(); }
  /// Without types, all nodes count as of type 0.
  std::size_t type_count() const { return has_types() ? type_names.size() : 1; }
  TypeId type_of(NodeId node) const { return has_types() ? node_type[node] : 0; }
  LayerKind kind_of(LayerId layer) const { return layer_kinds.empty() ? LayerKind{} : layer_kinds[layer]; }
  bool is_bipartite(LayerId layer) const { return kind_of(layer).source_type != kind_of(layer).target_type; }
  float flow(std::uint32_t arc) const {
    return is_directed() ? arc_flow[arc] : arc_weight.empty() ? 1 : arc_weight[arc];
  }
  /// Whether this arc of the node, in that layer, is the one that a list of edges would have.
  bool is_listed(NodeId node, LayerId layer, std::uint32_t arc) const {
    if (kind_of(layer).directed) return arc_flow[arc] > 0;
    return is_bipartite(layer) ? node_type[node] == kind_of(layer).source_type : node < arc_target[arc];
  }
  /// The arc from one node to another in a layer, where they must be joined.
  std::uint32_t arc_between(NodeId source, NodeId target, LayerId layer) const;

  /// Edges, summed over layers. Directed edges both ways between two nodes are two.
  std::size_t edge_count() const;
  bool has_edge(NodeId node) const { return node_states[node] != node_states[node + 1]; }
  /// Partners in either direction, summed over layers.
  std::uint32_t degree(NodeId node) const {
    return state_arcs[node_states[node + 1]] - state_arcs[node_states[node]];
  }
  /// Nodes that have an edge.
  std::size_t connected_node_count() const;
  /// The same for each type.
  std::vector<std::uint32_t> connected_nodes_by_type() const;
  /// The first of that name. Those of other types follow it.
  std::optional<NodeId> find_node(std::string_view name) const;
  /// The node's name, or `TYPE:NAME` if another type has that name too.
  std::string distinct_name(NodeId node) const;
  /// Throws InputError, naming `option`, unless there is such a type.
  TypeId type_named(std::string_view name, std::string_view option) const;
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
  visit("arc_flow", network.arc_flow);
  visit("layer_kinds", network.layer_kinds);
  visit("node_type", network.node_type);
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
  bool directed = false;
};

struct NodeTypes {
  std::vector<std::string> names;  ///< In byte order.
  std::vector<TypeId> of_node;
};

/// Drops self-loops and layers without an edge, and keeps a repeated edge once, at its largest weight.
/// Node names, and layer names, must be distinct and free of tabs and line ends. With `types`, a name may be
/// in each type once, and all sources of a layer must be of one type, as must all its targets.
Network make_network(std::vector<std::string> node_names, std::vector<LayerEdges> layers, int threads = 0,
                     NodeTypes types = {});

}  // namespace stratawalk
