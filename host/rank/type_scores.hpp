// A set's scores for the nodes of one type: those from its seeds of that type, and those from its others.
#pragma once

#include "host/rank/crossing.hpp"
#include "host/rank/scoring.hpp"

namespace stratawalk::ranking {

struct TypeScores {
  /// `seeds` are as `StepGraph::usable` gives them, and not empty.
  TypeScores(const StepGraph& graph, const CrossingSteps& steps, const SeedSet& seeds, TypeId type);

  /// The weights of each sum to 1.
  SeedSet own_seeds, other_seeds;
  /// What each kind of score counts for. The larger is 1.
  float of_own = 0, of_others = 0;
  std::optional<Scoring> within;
  std::optional<Crossing> across;
  /// Of each node: the log of how much likelier it is than the type's average. Minus infinity for other
  /// types, and without an edge.
  std::vector<float> score;
};

}  // namespace stratawalk::ranking
