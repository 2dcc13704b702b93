// Runs the blocks of a launch.
#pragma once

#include <functional>

#include "kernels/cuda/launch_shape.hpp"

namespace stratawalk::emulator {

struct Grid {
  LaunchShape shape;
  const std::function<void()>& thread;
  bool miscounts;
};

/// Returns when all blocks have ended, with how many 64-bit atomics they made in dynamic shared memory.
u64 run_grid(const Grid& grid);

}  // namespace stratawalk::emulator
