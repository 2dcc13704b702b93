// Each candidate's p. It goes by nearness with the layers as given, since whatever was learned from the seeds
// would have to be learned from every random set too.
#pragma once

#include "host/device/fallback.hpp"
#include "host/rank/step_graph.hpp"
#include "kernels/rank/engine.hpp"

namespace stratawalk::ranking {

NearnessGraph nearness_graph(const StepGraph& graph, const DegreeBins& bins);

/// An engine on the job's device, which goes on with the CPU if that fails.
FallingBack<Engine> make_engine(const NearnessGraph& graph, JobDevice& device);

/// About how long one CPU thread would take to count the nodes near each.
double cpu_seconds(const StepGraph& graph);

/// For each set, the p of each of `nodes`. That of a seed has no meaning. `on_step` gets the share that is
/// done.
std::vector<std::vector<double>> p_values(FallingBack<Engine>& engine, const DegreeBins& bins,
                                          std::span<const SeedSet> sets, std::span<const NodeId> nodes,
                                          int threads, const std::function<void(double)>& on_step);

}  // namespace stratawalk::ranking
