// We cannot try every card, driver and toolkit. So before its first job of a kind, each GPU does a tiny one
// by the same route, and is used only if it agrees with the CPU.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "kernels/cuda/module.hpp"
#include "stratawalk/doctor.hpp"

namespace stratawalk {

struct Canary {
  std::string kind;  ///< Jobs of one kind run the same kernels.
  /// Does the tiny job on both devices. Its options ask for one CPU thread and a little of the GPU's memory.
  std::function<bool(int gpu, const RunOptions&)> agrees;
};

/// Throws GpuError unless the GPU passes, or has passed in this process. One that has ever given a wrong
/// answer is refused for jobs of every kind.
void require_canary(int gpu, const Canary& canary, const RunOptions& run);

inline bool all_passed(const std::vector<KernelCheck>& checks) {
  return std::ranges::all_of(checks, &KernelCheck::passed);
}

/// The error of a GPU that computes wrongly without reporting any.
GpuError wrong_answer_error();

}  // namespace stratawalk
