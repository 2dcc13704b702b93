// Why a node scores as it does.
#pragma once

#include "host/rank/type_scores.hpp"

namespace stratawalk::ranking {

/// For nodes of the scores' type. The graph and the scores must outlive it.
class Reasons {
 public:
  Reasons(const StepGraph& graph, const TypeScores& scores);

  /// Fills in each candidate's best seed and layer.
  void name_best_sources(std::span<Candidate> candidates) const;
  Explanation explain(NodeId node) const;

 private:
  static constexpr u32 kUnreached = ~0U;

  /// Mass from other types takes too many ways to follow, so what a node passes on is put down to the seed
  /// with the strongest of the shortest paths to it.
  struct Origin {
    NodeId seed;
    u32 steps;
    double strength;
  };

  const StepGraph& graph_;
  const TypeScores& scores_;
  std::vector<Origin> origins_;
};

}  // namespace stratawalk::ranking
