#pragma once

#include "host/rank/step_graph.hpp"

namespace stratawalk::ranking {

/// As the public `closeness_p`, for seeds as `StepGraph::usable` gives them.
std::optional<double> closeness_p(const StepGraph& graph, const DegreeBins& bins, const SeedSet& seeds,
                                  u64 random_seed, int threads);

}  // namespace stratawalk::ranking
