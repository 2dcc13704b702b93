#pragma once

#include "kernels/common/portable.hpp"

namespace stratawalk {

struct LaunchShape {
  std::size_t blocks;
  u32 threads;  ///< In each block.
  std::size_t shared_bytes = 0;
};

}  // namespace stratawalk
