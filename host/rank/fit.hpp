// A regression of seeds against all nodes: the chance of being a seed goes by the exponential of a score,
// which is linear in the features. A ridge draws each coefficient towards its prior, and so matters less with
// more seeds.
#pragma once

#include <array>

#include "host/rank/step_graph.hpp"

namespace stratawalk::ranking {

/// Features, or coefficients, of one layer or of all together.
enum Feature { kOneStep, kTwoSteps, kDegree, kFeatureCount };
using Terms = std::array<float, kFeatureCount>;

struct Features {
  TypeId type;                  ///< Other nodes take no part.
  std::vector<Terms> of_node;   ///< Over all layers.
  std::vector<Terms> of_state;  ///< In each. Empty where layers have no coefficients of their own.
};

/// Those of each layer, and last those of all layers together.
using Coefficients = std::vector<Terms>;

/// No step counts against a node: only the coefficients of degrees may be negative.
Coefficients fit(const StepGraph& graph, const Features& features, const SeedSet& seeds,
                 const Coefficients& prior, const Coefficients& ridge);

/// Each node's score; minus infinity without an edge, and in other types.
std::vector<float> scores_of(const StepGraph& graph, const Features& features,
                             const Coefficients& coefficients);

/// The log of the sum of their exponentials. If `shares` is given, it gets each one's share of that sum.
double log_sum_exp(const std::vector<float>& scores, std::vector<float>* shares = nullptr);

/// As if the weighted seeds were so many equal ones.
double effective_count(const SeedSet& seeds);

}  // namespace stratawalk::ranking
