#pragma once

#include "tests/emulator/runtime/device.hpp"

namespace cub {

/// CUB's protocol: a call without a workspace only sizes it. The work is one launch, which can fail as any.
inline cudaError_t size_or_run(const void* workspace, std::size_t& bytes, cudaStream_t stream,
                               const std::function<void()>& work) {
  constexpr std::size_t kWorkspaceBytes = 1023;
  if (workspace == nullptr) {
    bytes = kWorkspaceBytes;
    return cudaSuccess;
  }
  return bytes < kWorkspaceBytes ? cudaErrorInvalidValue
                                 : stratawalk::emulator::launch(nullptr, {1, 1}, stream, work);
}

}  // namespace cub
