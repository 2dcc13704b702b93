#pragma once

#include <memory>

#include "kernels/hidden/engine.hpp"
#include "kernels/hidden/squarer.hpp"

namespace stratawalk::hidden {

struct HiddenGpuTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_hidden";
  /// `memory_limit` is RunOptions::gpu_memory.
  std::unique_ptr<Engine> (*make_engine)(const Graph& graph, u64 memory_limit);
  std::unique_ptr<Squarer> (*make_squarer)(const Graph& graph, u64 memory_limit);
};

}  // namespace stratawalk::hidden
