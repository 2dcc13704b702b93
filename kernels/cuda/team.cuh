// A thread block as a team. kernels/common/team.hpp documents the members.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "kernels/common/portable.hpp"

namespace stratawalk {

struct WarpLane {
  static constexpr u32 count = 32;
  u32 index;

  template <class T>
  __device__ void add(T* sum, T value) const {
    atomic_add(sum, value);
  }

  __device__ void add_together(u64* sum, u64 value) const {
    for (u32 distance = count / 2; distance > 0; distance /= 2)
      value += __shfl_down_sync(~0U, value, distance);
    if (index == 0) atomic_add(sum, value);
  }
};

template <u32 kThreads>
struct BlockTeam {
  template <class Body>
  __device__ void each(u32 count, const Body& body) const {
    for (u32 index = threadIdx.x; index < count; index += kThreads) body(index);
    __syncthreads();
  }

  template <class Body>
  __device__ void each_row(u32 rows, const Body& body) const {
    for (u32 row = threadIdx.x / WarpLane::count; row < rows; row += kThreads / WarpLane::count) {
      body(row, WarpLane{threadIdx.x % WarpLane::count});
    }
    __syncthreads();
  }

  template <class Body>
  __device__ void each_thread(const Body& body) const {
    body(threadIdx.x, kThreads);
    __syncthreads();
  }

  template <class Body>
  __device__ void once(const Body& body) const {
    if (threadIdx.x == 0) body();
    __syncthreads();
  }

  template <class Body>
  __device__ u64 sum(u32 count, const Body& body) const {
    return reduce(count, body, [](u64 a, u64 b) { return a + b; });
  }

  template <class Body>
  __device__ u64 largest(u32 count, const Body& body) const {
    return reduce(count, body, [](u64 a, u64 b) { return a > b ? a : b; });
  }

  __device__ u32 counts_to_offsets(u32* values, u32 count) const {
    // Of CUB's methods, this one takes the least shared memory: a word for each warp.
    using Scan = cub::BlockScan<u32, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename Scan::TempStorage storage;
    u32 total = 0;
    for (u32 first = 0; first <= count; first += kThreads) {
      const u32 index = first + threadIdx.x;
      u32 offset = 0, summed = 0;
      Scan(storage).ExclusiveSum(index < count ? values[index] : 0, offset, summed);
      if (index <= count) values[index] = total + offset;
      total += summed;
      __syncthreads();
    }
    return total;
  }

  template <class T>
  __device__ T read(const T& value) const {
    const T copy = value;
    __syncthreads();
    return copy;
  }

  template <class T>
  __device__ T add(T* sum, T value) const {
    return atomic_add(sum, value);
  }

  template <class T>
  __device__ void append_if(bool wanted, T* list, u32* size, T value) const {
    if (wanted) list[atomicAdd(size, 1)] = value;
  }

  __device__ u32 claim(u32* slot, u32 vacant, u32 value) const { return atomicCAS(slot, vacant, value); }

 private:
  template <class Body, class Combine>
  __device__ u64 reduce(u32 count, const Body& body, Combine combine) const {
    using Reduce = cub::BlockReduce<u64, kThreads>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ u64 result;
    u64 partial = 0;
    for (u32 index = threadIdx.x; index < count; index += kThreads) partial = combine(partial, body(index));
    partial = Reduce(storage).Reduce(partial, combine);
    once([&] { result = partial; });
    return read(result);
  }
};

}  // namespace stratawalk
