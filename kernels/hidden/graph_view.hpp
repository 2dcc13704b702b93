// A graph as the kernels of this folder see it.
#pragma once

#include "kernels/common/portable.hpp"

namespace stratawalk::hidden {

/// The label of a node that is in no community.
inline constexpr u32 kNone = 0xffffffff;

/// Rows may have gaps between them, so that one can shrink in place.
struct alignas(16) Row {
  u32 begin;
  u32 end;
  u32 volume;  ///< The arcs' weight, and for a merged node the weight inside it as well.
  u32 part;    ///< Parts share no edge, and each is clustered as a graph of its own.
};

struct GraphView {
  u32 nodes = 0;
  u32 parts = 1;
  u32 arc_room = 0;  ///< The length of `targets`.
  u32 unit = 0;      ///< Every arc's weight, where `weights` is null.
  const Row* rows = nullptr;
  const u32* targets = nullptr;
  const u32* weights = nullptr;
  const u32* part_volume = nullptr;

  /// For a pass that reads each arc once: on a GPU the arcs then leave the cache to the labels.
  SW_HD u32 streamed_target(u32 arc) const {
#ifdef __CUDA_ARCH__
    return __ldcs(targets + arc);
#else
    return targets[arc];
#endif
  }
  SW_HD u32 weight(u32 arc) const {
    return weights != nullptr ? weights[arc] : unit;
  }
};

template <class Executor, class T = u32>
using ArrayOn = typename Executor::template Array<T>;

/// The arrays of a graph that was derived from another.
template <class Executor>
struct GraphArrays {
  ArrayOn<Executor, Row> rows;
  ArrayOn<Executor> targets;
  ArrayOn<Executor> weights;

  /// These arrays, with the parts of `source`.
  GraphView view(GraphView source) const {
    source.nodes = static_cast<u32>(rows.size());
    source.arc_room = static_cast<u32>(targets.size());
    source.rows = rows.data();
    source.targets = targets.data();
    source.weights = weights.data();
    return source;
  }
};

/// The threads that share one row: half a warp on a GPU, one thread on the CPU. All must make each call.
struct Lanes {
  static constexpr u32 kOnGpu = 16;
#ifdef __CUDA_ARCH__
  static constexpr u32 kCount = kOnGpu;
  __device__ static u32 index() {
    return threadIdx.x % kCount;
  }
  __device__ static u32 mask() {
    return 0xffffU << (threadIdx.x & kCount);
  }
  __device__ static u32 sum(u32 value) {
    for (u32 step = kCount / 2; step > 0; step /= 2) value += __shfl_xor_sync(mask(), value, step);
    return value;
  }
  __device__ static void sync() {
    __syncwarp(mask());
  }
  __device__ static u32 place(bool keep, u32& cursor) {
    sync();
    const u32 kept = __ballot_sync(mask(), keep) >> (threadIdx.x & kCount);
    const u32 position = cursor + __popc(kept & ((1U << index()) - 1));
    cursor += __popc(kept & 0xffffU);
    return position;
  }
#else
  static constexpr u32 kCount = 1;
  static u32 index() {
    return 0;
  }
  static u32 sum(u32 value) {
    return value;
  }
  /// Puts the lanes' reads and writes before this ahead of those after it, which `sum` does not.
  static void sync() {}
  /// Where this lane's item goes when the kept ones are packed in order from `cursor`, which moves on.
  static u32 place(bool keep, u32& cursor) {
    const u32 position = cursor;
    cursor += keep ? 1 : 0;
    return position;
  }
#endif
};

/// For the bodies of a schedule's `for_each_adding`, which the CPU runs on one thread: a few hot sums
/// cost more to share between cores than to add up alone.
SW_HD inline void add_to(u32& sum, u32 value) {
#ifdef __CUDA_ARCH__
#if __CUDA_ARCH__ >= 800
  // Where a whole warp adds to one sum, one lane does it for all.
  const u32 lanes = __activemask();
  int is_one_sum = 0;
  __match_all_sync(lanes, reinterpret_cast<unsigned long long>(&sum), &is_one_sum);
  if (is_one_sum != 0) {
    value = __reduce_add_sync(lanes, value);
    if (static_cast<int>(threadIdx.x % 32) != __ffs(lanes) - 1) return;
  }
#endif
  atomicAdd(&sum, value);
#else
  sum += value;
#endif
}

SW_HD inline void raise_to(u32& most, u32 value) {
#ifdef __CUDA_ARCH__
  atomicMax(&most, value);
#else
  most = value > most ? value : most;
#endif
}

}  // namespace stratawalk::hidden
