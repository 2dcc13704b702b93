// Holds another engine to the CPU's results.
#pragma once

#include "kernels/complexes/engine.hpp"
#include "stratawalk/doctor.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::complexes {

std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Network& network, const RunOptions& run);

/// There must be a GPU.
std::vector<KernelCheck> check_complex_kernels(const RunOptions& run);

}  // namespace stratawalk::complexes
