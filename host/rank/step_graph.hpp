// The network as `rank` sees it: in each layer, an edge's step is its weight over the roots of its ends'
// strengths, D^-½ A D^-½, so that hubs neither draw nor give much. A directed edge has the strength
// out of its source and that into its target, and no step against its direction.
#pragma once

#include "host/local/planner.hpp"
#include "stratawalk/rank.hpp"

namespace stratawalk::ranking {

class StepGraph {
  WeightedNetwork weighted_;

 public:
  StepGraph(const Network& whole, const LayerWeights& given, int threads, const TypeShares& type_shares = {});
  StepGraph(const StepGraph&) = delete;

  u32 node_count() const { return static_cast<u32>(network.node_names.size()); }
  u32 state_count() const { return static_cast<u32>(network.state_layer.size()); }
  u32 layer_count() const { return static_cast<u32>(layer_share.size()); }
  u32 partners(u32 state) const { return network.state_arcs[state + 1] - network.state_arcs[state]; }

  bool is_of(NodeId node, TypeId type) const {
    return network.has_edge(node) && network.type_of(node) == type;
  }

  /// `visit(state)`
  template <class Visit>
  void for_each_state(NodeId node, const Visit& visit) const {
    for (u32 state = network.node_states[node]; state < network.node_states[node + 1]; ++state) visit(state);
  }

  /// `visit(state at the other end, step)`
  template <class Visit>
  void for_each_step(u32 state, const Visit& visit) const {
    for_each_arc(state, arc_step, visit);
  }

  /// The same for the steps that lead into the state.
  template <class Visit>
  void for_each_step_in(u32 state, const Visit& visit) const {
    for_each_arc(state, network.is_directed() ? arc_step_in : arc_step, visit);
  }

  /// The same, whichever way an edge points.
  template <class Visit>
  void for_each_partner(u32 state, const Visit& visit) const {
    for_each_arc(state, network.is_directed() ? arc_step_either_ : arc_step, visit);
  }

  /// The set's seeds that have an edge, once each and in order, with weights that sum to 1.
  SeedSet usable(const SeedSet& set) const;

  const Network& network;  ///< Without the layers of weight 0.
  u32 connected_nodes;
  std::vector<u32> nodes_by_type;  ///< With an edge.
  bool learns_layers;
  std::vector<float> layer_share;  ///< As given, and otherwise equal. They sum to 1.
  std::vector<NodeId> state_node;
  std::vector<u32> arc_state;
  std::vector<float> arc_step;
  std::vector<float> arc_step_in;  ///< That of the opposite arc. Empty unless the network is directed.
  std::vector<double> strength_out, strength_in;  ///< By state.

 private:
  template <class Visit>
  void for_each_arc(u32 state, const std::vector<float>& steps, const Visit& visit) const {
    const u32 end = network.state_arcs[state + 1];
    for (u32 arc = network.state_arcs[state]; arc < end; ++arc) visit(arc_state[arc], steps[arc]);
  }

  std::vector<float> arc_step_either_;
};

/// Nodes with an edge, by their type and their degree over all layers. A random set swaps each seed for a
/// node of its bin.
struct DegreeBins {
  explicit DegreeBins(const Network& network);

  std::vector<u16> node_bin;
  std::vector<std::vector<NodeId>> members;
};

}  // namespace stratawalk::ranking
