// Scores for the nodes of one type from seeds of other types, such as the genes of a disease.
//
// The seeds first spread over the nodes that are like them: those that their own layers join to them, and
// those that share their partners. That mass then crosses to the wanted type, and takes two steps within it.
// So a gene scores if it belongs to similar diseases, and if it lies near their genes or the disease's own.
#pragma once

#include "host/rank/crossing_steps.hpp"

namespace stratawalk::ranking {

class Crossing {
 public:
  /// `seeds` are of other types than `type`, with weights that sum to 1. The graph and the steps must outlive
  /// it.
  Crossing(const StepGraph& graph, const CrossingSteps& steps, const SeedSet& seeds, TypeId type);

  /// Of a node of the type.
  float score(NodeId node) const;
  bool is_linked(NodeId node) const { return direct_[node] > 0; }

  /// Calls `visit(via, layer, amount)` for each last step into a node of the type. The amounts sum to its
  /// score.
  template <class Visit>
  void for_each_reason(NodeId node, const Visit& visit) const {
    const Masses worth = worths(node);
    graph_.for_each_state(node, [&](u32 state) {
      const LayerId layer = graph_.network.state_layer[state];
      const bool crosses = graph_.network.is_bipartite(layer);
      graph_.for_each_step_in(state, [&](u32 from, float step) {
        const NodeId via = graph_.state_node[from];
        const float mass = crosses ? start_[via] * worth.direct + like_[via] * worth.indirect
                                   : crossed(via) * worth.one_step + one_step_[via] * worth.two_steps;
        if (mass * step > 0) visit(via, layer, mass * steps_.lifted(step, from, state));
      });
    });
  }

 private:
  /// What a node has from the seeds, from the nodes like them, and from one step and two within its type.
  struct Masses {
    float direct, indirect, one_step, two_steps;
  };

  void find_likeness(const SeedSet& seeds);
  /// What starts on the steps within the type.
  float crossed(NodeId node) const;
  /// The terms of a node's score, and what a unit of each mass gave.
  Masses terms(NodeId node) const;
  Masses worths(NodeId node) const;

  const StepGraph& graph_;
  const CrossingSteps& steps_;
  TypeId type_;
  std::vector<float> start_, like_, direct_, indirect_, one_step_, two_steps_;  // By node.
};

}  // namespace stratawalk::ranking
