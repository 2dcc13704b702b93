// Holds another engine to the CPU's results.
#pragma once

#include <vector>

#include "kernels/hidden/engine.hpp"
#include "stratawalk/doctor.hpp"

namespace stratawalk::hidden {

/// Planted communities with a node that has no edge, and hubs of every length up to `nodes`.
Graph hidden_check_graph(u32 nodes, bool weighted, u64 random_seed);

/// Compares every call of `engine`, which holds `graph`, with the CPU's.
std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Graph& graph, int threads);

/// There must be a GPU.
std::vector<KernelCheck> check_hidden_kernels(const RunOptions& run);

}  // namespace stratawalk::hidden
