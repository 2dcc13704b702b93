// The GPU twin of CpuExecutor, which documents the members. All work is ordered on one stream.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <limits>
#include <memory>
#include <vector>

#include "kernels/common/portable.hpp"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/module.hpp"
#include "kernels/cuda/team.cuh"

namespace stratawalk {

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw GpuError::out_of_memory();
  throw GpuError::reported("CUDA", cudaGetErrorString(status));
}

/// The GPU that this thread has selected.
inline int current_gpu() {
  int gpu = 0;
  check(cudaGetDevice(&gpu));
  return gpu;
}

inline int gpu_attribute(cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, current_gpu()));
  return value;
}

/// The CUB of CUDA 12 may count items in an `int`, and would then silently take only some of them.
inline std::size_t cub_item_count(std::size_t items) {
  if (CUB_MAJOR_VERSION >= 3 || items <= std::numeric_limits<int>::max()) return items;
  throw GpuError("the network is too large for CUDA 12", "build with CUDA 13, or use ‹device› cpu");
}

class GpuExecutor;

/// An uninitialised array on the GPU. It must not outlive its executor.
template <class T>
class GpuArray {
 public:
  GpuArray() = default;
  GpuArray(const GpuExecutor& executor, std::size_t size);

  T* data() const { return values_.get(); }
  std::size_t size() const { return values_ ? values_.get_deleter().size : 0; }

 private:
  struct Free {
    const GpuExecutor* executor;
    std::size_t size;
    void operator()(T* values) const;
  };
  std::unique_ptr<T, Free> values_{nullptr, Free{nullptr, 0}};
};

template <class Body>
__global__ void for_each_kernel(std::size_t count, Body body) {
  const std::size_t index = blockIdx.x * std::size_t{blockDim.x} + threadIdx.x;
  if (index < count) body(index);
}

template <class Body>
struct RowsByWarp {
  Body body;
  __device__ void operator()(std::size_t thread) const {
    body(static_cast<u32>(thread / WarpLane::count), WarpLane{static_cast<u32>(thread % WarpLane::count)});
  }
};

class GpuExecutor {
 public:
  template <class T>
  using Array = GpuArray<T>;
  template <class T>
  using Shared = GpuArray<T>;
  using Lane = WarpLane;

  /// `memory_limit` is RunOptions::gpu_memory.
  explicit GpuExecutor(u64 memory_limit) {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    budget_ = memory_limit == 0 ? free : std::min<u64>(free, memory_limit);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
    // A pool that keeps what is freed makes short-lived arrays cheap.
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, current_gpu()};
    cudaMemPool_t pool = nullptr;
    check(cudaMemPoolCreate(&pool, &properties));
    pool_.reset(pool);
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &budget_));
  }
  ~GpuExecutor() { cudaStreamSynchronize(stream()); }
  GpuExecutor(const GpuExecutor&) = delete;
  GpuExecutor& operator=(const GpuExecutor&) = delete;

  cudaStream_t stream() const { return stream_.get(); }
  void wait() const { check(cudaStreamSynchronize(stream())); }
  u64 free_bytes() const { return budget_ - used_; }

  /// Gives the GPU back the memory of the arrays that are gone, but for a little that small jobs reuse.
  void trim() const {
    constexpr u64 kKeptBytes = 16 << 20;
    wait();  // The pool counts an array as in use until the host has seen its stream pass the freeing.
    check(cudaMemPoolTrimTo(pool_.get(), used_ + kKeptBytes));
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel kernel, const LaunchShape& shape, const Arguments&... arguments) const {
    check(try_launch(kernel, shape, stream(), arguments...));
  }

  template <class T>
  Array<T> allocate(std::size_t size) const {
    return Array<T>(*this, size);
  }

  template <class T>
  Array<T> zeros(std::size_t size) const {
    Array<T> array(*this, size);
    if (size > 0) check(cudaMemsetAsync(array.data(), 0, size * sizeof(T), stream()));
    return array;
  }

  template <class Values>
  Shared<typename Values::value_type> share(const Values& values) const {
    Array<typename Values::value_type> array(*this, values.size());
    copy(array.data(), values.data(), values.size());
    return array;
  }

  template <class T>
  std::vector<T> download(const T* values, std::size_t size) const {
    std::vector<T> copied(size);
    copy(copied.data(), values, size);
    wait();
    return copied;
  }

  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
    constexpr std::size_t kBlock = 256;
    if (count == 0) return;
    launch(for_each_kernel<Body>, {divide_up(count, kBlock), kBlock}, count, body);
  }

  template <class Body>
  void for_each_row(std::size_t rows, const Body& body) const {
    for_each(rows * WarpLane::count, RowsByWarp<Body>{body});
  }

  void sort_segments(Array<u64>& keys, const u32* begins, const u32* ends, std::size_t segments) const;

  template <class T>
  T counts_to_offsets(T* values, std::size_t count) const {
    const std::size_t items = cub_item_count(count + 1);
    check(cudaMemsetAsync(values + count, 0, sizeof(T), stream()));
    with_workspace([&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(workspace, bytes, values, values, items, stream());
    });
    return download(values + count, 1)[0];
  }

  /// Runs a CUB algorithm: `call(workspace, bytes)` once to size its workspace, and once to work.
  template <class Call>
  void with_workspace(const Call& call) const {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    const Array<u8> workspace(*this, bytes + 1);
    check(call(workspace.data(), bytes));
  }

 private:
  template <class T>
  friend class GpuArray;

  template <class T>
  void copy(T* to, const T* from, std::size_t size) const {
    if (size > 0) check(cudaMemcpyAsync(to, from, size * sizeof(T), cudaMemcpyDefault, stream()));
  }

  template <class Handle>
  using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

  Owner<cudaStream_t> stream_{nullptr, cudaStreamDestroy};
  Owner<cudaMemPool_t> pool_{nullptr, cudaMemPoolDestroy};
  u64 budget_ = 0;
  mutable u64 used_ = 0;
};

template <class T>
GpuArray<T>::GpuArray(const GpuExecutor& executor, std::size_t size) {
  if (size == 0) return;
  if (size * sizeof(T) > executor.free_bytes()) throw GpuError::out_of_memory();
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, size * sizeof(T), executor.pool_.get(), executor.stream()));
  executor.used_ += size * sizeof(T);
  values_ = {static_cast<T*>(memory), Free{&executor, size}};
}

template <class T>
void GpuArray<T>::Free::operator()(T* values) const {
  cudaFreeAsync(values, executor->stream());
  executor->used_ -= size * sizeof(T);
}

}  // namespace stratawalk
