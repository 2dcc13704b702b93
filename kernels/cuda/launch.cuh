// The two pieces of CUDA that are not C++: launching a kernel, and naming dynamic shared memory. No other
// file may spell them, since the emulator in tests/emulator runs all the rest by replacing this header.
#pragma once

#include <cuda_runtime.h>

#include "kernels/cuda/launch_shape.hpp"

namespace stratawalk {

/// Queues a kernel, and returns why CUDA refused to, if it did.
template <class... Parameters, class... Arguments>
cudaError_t try_launch(void (*kernel)(Parameters...), const LaunchShape& shape, cudaStream_t stream,
                       const Arguments&... arguments) {
  kernel<<<shape.blocks, shape.threads, shape.shared_bytes, stream>>>(arguments...);
  return cudaGetLastError();
}

/// The block's `shared_bytes`, aligned for 64-bit values.
__device__ __forceinline__ u32* dynamic_shared_words() {
  extern __shared__ __align__(8) u32 dynamic_shared[];
  return dynamic_shared;
}

}  // namespace stratawalk
