// MultiXrank's model, as transitions for the exact series. Each copy of a node is scored, so each is a node
// there.
#pragma once

#include <span>

#include "host/multixrank/networks.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk::multixrank {

/// Where walks restart, by state. It sums to 1. `weights` are as MultixrankJob has them.
std::vector<double> restart_vector(const Config& config, const Networks& networks,
                                   std::span<const double> weights);

/// The score of each state.
std::vector<float> solve(const Config& config, const Networks& networks, const std::vector<double>& restart,
                         const RunOptions& run);

}  // namespace stratawalk::multixrank
