// Holds another engine to the CPU's results: briefly before a GPU's first job, and at length for `doctor`.
#pragma once

#include <vector>

#include "host/device/canary.hpp"
#include "kernels/hidden/engine.hpp"
#include "stratawalk/doctor.hpp"
#include "stratawalk/hidden.hpp"

namespace stratawalk::hidden {

/// Planted communities with a node that has no edge, and hubs of every length up to `nodes`.
Graph hidden_check_graph(u32 nodes, bool weighted, u64 random_seed);

/// Compares every call of `engine`, which holds `graph`, with the CPU's.
std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Graph& graph, int threads);

std::vector<KernelCheck> check_hidden_kernels(int gpu, const RunOptions& run);

Canary hidden_canary(Base base);

}  // namespace stratawalk::hidden
