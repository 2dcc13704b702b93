// Counter-based random numbers: a draw depends on its coordinates alone, not on who makes it or when.
#pragma once

#include "kernels/common/portable.hpp"

#define R123_CUDA_DEVICE SW_HD
#define R123_USE_SSE 0
#include <Random123/philox.h>

namespace stratawalk {

struct RandomWords {
  u32 x, y, z, w;
};

/// Philox4x32-10.
SW_HD inline RandomWords random_words(u64 key, u32 a, u32 b, u32 c, u32 d) {
  const philox4x32_ctr_t words =
      philox4x32_R(10, {{a, b, c, d}}, {{static_cast<u32>(key), static_cast<u32>(key >> 32)}});
  return {words.v[0], words.v[1], words.v[2], words.v[3]};
}

}  // namespace stratawalk
