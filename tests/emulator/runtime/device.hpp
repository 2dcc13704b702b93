// What the emulator does for a running kernel. include/cuda_language.hpp gives these calls CUDA's names.
#pragma once

#include <cuda_runtime.h>

#include <array>
#include <cstdint>
#include <functional>

#include "kernels/cuda/launch_shape.hpp"

#pragma GCC visibility push(default)
namespace stratawalk::emulator {

constexpr u32 kWarpSize = 32;

/// Runs `thread` once for each thread of each block, unless the GPU refuses or has been lost.
cudaError_t launch(const void* kernel, const LaunchShape& shape, cudaStream_t stream,
                   const std::function<void()>& thread);

/// Our kernels have one dimension.
struct Index {
  unsigned x;
};

// None of these changes while a thread runs, which `const` lets the compiler use.
[[gnu::const]] Index thread_index();
[[gnu::const]] Index block_index();
[[gnu::const]] Index block_size();
[[gnu::const]] Index grid_size();
[[gnu::const]] void* dynamic_shared_memory();

/// Waits for the whole block. Every thread must come from the same `site`.
void sync_block(const void* site);
/// Waits for the lanes of `mask`, and orders their memory accesses.
void sync_warp(u32 mask);
/// Waits for the lanes of `mask`, and returns the value of each. As on a GPU, it orders no memory.
const std::array<u64, kWarpSize>& exchange(u32 mask, u64 value);
/// Some of the lanes of this warp that have come to `site`, this one among them.
u32 converged_lanes(const void* site);

/// Called ahead of each atomic operation, where another thread may then get in first.
void before_atomic(const void* address, std::size_t bytes);
/// What `value` comes to in an atomic addition or as a block's sum, on this GPU, which may be a faulty one.
u64 as_added(u64 value);

}  // namespace stratawalk::emulator
#pragma GCC visibility pop
