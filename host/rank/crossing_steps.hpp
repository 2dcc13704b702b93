// The steps by which mass passes from one type of node to another, and on within that.
#pragma once

#include "host/rank/step_graph.hpp"

namespace stratawalk::ranking {

/// Empty where nodes have no types.
class CrossingSteps {
 public:
  CrossingSteps(const StepGraph& graph, int threads);

  /// A StepGraph's step, from one state to another, as a step towards the candidates.
  float lifted(float step, u32 from, u32 to) const { return step * lift_out_[from] * lift_in_[to]; }

  // These are by arc.
  std::vector<float> onward;  ///< The lifted steps.
  /// Steps in search of nodes like the seeds: along their own layers, or out to their partners of other
  /// types,
  std::vector<float> to_like;
  std::vector<float> from_partner;  ///< and back from those.
  /// By type: what steps within it count for. They alone can find a node that has no link to another type
  /// yet, so this is the fourth root of the share of links that are their node's only one.
  std::vector<float> worth_within;

 private:
  void find_lifts(const StepGraph& graph);
  void find_likeness(const StepGraph& graph, int threads);

  std::vector<float> lift_out_, lift_in_;  // By state.
};

}  // namespace stratawalk::ranking
