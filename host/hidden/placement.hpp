// HirHide's engines, on the device of their job.
#pragma once

#include <memory>

#include "kernels/hidden/engine.hpp"
#include "kernels/hidden/squarer.hpp"

namespace stratawalk {
class JobDevice;
}

namespace stratawalk::hidden {

/// Where an engine and its detector run.
struct Placement {
  JobDevice* device = nullptr;  ///< Null for the CPU.
  int threads = 1;
  u64 gpu_memory = 0;
};

/// The graph and the device must outlive what these make.
std::unique_ptr<Engine> make_engine(const Graph& graph, const Placement& placement);
std::unique_ptr<Squarer> make_squarer(const Graph& graph, const Placement& placement);

}  // namespace stratawalk::hidden
