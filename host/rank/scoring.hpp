// One set's scores. A seed's features come from the other seeds alone, so the seeds show what a member that
// is not yet known looks like.
#pragma once

#include "host/rank/step_graph.hpp"

namespace stratawalk::ranking {

/// Of what reaches a state, or a node, in one step and in two.
struct BySteps {
  float one = 0, two = 0;
};

struct Scoring {
  /// `seeds` are of that type, in order, with weights that sum to 1.
  Scoring(const StepGraph& graph, const SeedSet& seeds, TypeId type);

  /// The part of its node's score that a state has from seeds within two steps.
  float evidence(u32 state) const {
    return mass[state].one * worth[state].one + mass[state].two * worth[state].two;
  }

  std::vector<float> layer_weight;
  std::vector<float> score;    ///< Of each node of the type, but for a constant.
  std::vector<BySteps> mass;   ///< Of each state, in units of a node's even share of the seeds' weight.
  std::vector<BySteps> worth;  ///< Of each state: the score that a unit of its mass gave.
};

}  // namespace stratawalk::ranking
