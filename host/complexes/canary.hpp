// Holds another engine to the CPU's results: briefly before a GPU's first job, and at length for `doctor`.
#pragma once

#include "host/device/canary.hpp"
#include "kernels/complexes/engine.hpp"
#include "stratawalk/doctor.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::complexes {

std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Network& network, const RunOptions& run);

std::vector<KernelCheck> check_complex_kernels(int gpu, const RunOptions& run);

Canary complexes_canary();

}  // namespace stratawalk::complexes
