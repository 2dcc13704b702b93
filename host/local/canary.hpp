// Holds another engine to the CPU's results: briefly before a GPU's first job, and at length for `doctor`.
#pragma once

#include <functional>

#include "host/device/canary.hpp"
#include "host/device/check_case.hpp"
#include "kernels/local/engine.hpp"
#include "stratawalk/doctor.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk {

using EngineMaker = std::function<std::unique_ptr<Engine>(const Network&, const ModelSettings&)>;

/// Compares every table of the model, and the communities of `sets` under each method and cut.
/// `options` gives the walk's length and restart.
std::vector<KernelCheck> compare_with_cpu(const EngineMaker& make_engine, const Network& network,
                                          const ModelOptions& model, const LocalOptions& options,
                                          std::span<const SeedSet> sets, const RunOptions& run);

/// The layers as one block-diagonal matrix over states.
Pattern state_adjacency(const Network& network);

/// Makes engines on a GPU, as a scan does.
EngineMaker engines_on(int gpu, const RunOptions& run);

std::vector<KernelCheck> check_local_kernels(int gpu, const RunOptions& run);

Canary local_canary(bool exact, bool steered = false);

}  // namespace stratawalk
