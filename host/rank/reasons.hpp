// Which seeds, layers and paths gave a node its score.
#pragma once

#include "host/rank/scoring.hpp"

namespace stratawalk::ranking {

/// Sets the best seed and layer of each. Beyond two steps from all seeds, a node takes the best seed of the
/// neighbour that gives it most, and the layer that joins the two.
void name_best_sources(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring,
                       std::span<Candidate> candidates);

/// `node` is no seed.
Explanation explain(const StepGraph& graph, const SeedSet& seeds, const Scoring& scoring, NodeId node);

}  // namespace stratawalk::ranking
