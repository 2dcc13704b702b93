// CUDA's device language for a C++ compiler, included ahead of every .cu file. The host's API keeps the
// toolkit's own declarations. Only what our kernels use is here, so anything new fails to compile until
// added.
#pragma once

// These come first, since they use as plain names what is about to be macros.
#include <cuda_runtime.h>
#include <cusparse.h>

#include <bit>
#include <type_traits>

// Ampere's branches hold Turing's and add to them, so one build covers both. This comes before any header of
// ours, so that portable.hpp takes the device's atomics, which the emulator watches.
#define __CUDA_ARCH__ 800

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value);

#include "tests/emulator/runtime/device.hpp"

// One system thread runs a block at a time, with a fibre for each of the block's threads.
#undef __shared__
#define __shared__ static thread_local
#undef __launch_bounds__
#define __launch_bounds__(...)

#define threadIdx ::stratawalk::emulator::thread_index()
#define blockIdx ::stratawalk::emulator::block_index()
#define blockDim ::stratawalk::emulator::block_size()
#define gridDim ::stratawalk::emulator::grid_size()

/// An address that differs for each place in the code, and for each instantiation of a template.
#define EMULATOR_SITE \
  [] {                \
    static char site; \
    return &site;     \
  }()

#define __syncthreads() ::stratawalk::emulator::sync_block(EMULATOR_SITE)
#define __activemask() ::stratawalk::emulator::converged_lanes(EMULATOR_SITE)

namespace stratawalk::emulator {

inline u32 own_lane() {
  return threadIdx.x % kWarpSize;
}

/// Folds `combine(so_far, lane, its_value)` over the lanes of `mask`, from 0.
template <class Combine>
u32 fold_lanes(u32 mask, u64 value, const Combine& combine) {
  const auto& values = exchange(mask, value);
  u32 folded = 0;
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    if ((mask >> lane & 1) != 0) folded = combine(folded, lane, values[lane]);
  }
  return folded;
}

}  // namespace stratawalk::emulator

inline void __syncwarp(unsigned mask = ~0U) {
  stratawalk::emulator::sync_warp(mask);
}

template <std::integral T>
T __shfl_xor_sync(unsigned mask, T value, unsigned flipped) {
  using namespace stratawalk::emulator;
  return static_cast<T>(exchange(mask, value)[own_lane() ^ flipped]);
}

template <std::integral T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance) {
  using namespace stratawalk::emulator;
  const auto& values = exchange(mask, value);
  return own_lane() + distance < kWarpSize ? static_cast<T>(values[own_lane() + distance]) : value;
}

inline unsigned __ballot_sync(unsigned mask, bool vote) {
  return stratawalk::emulator::fold_lanes(
      mask, vote ? 1 : 0, [](unsigned votes, unsigned lane, auto its) { return votes | its << lane; });
}

inline unsigned __reduce_add_sync(unsigned mask, unsigned value) {
  return stratawalk::emulator::fold_lanes(mask, value,
                                          [](unsigned sum, unsigned, auto its) { return sum + its; });
}

inline unsigned __match_all_sync(unsigned mask, unsigned long long value, int* all_equal) {
  const unsigned others = stratawalk::emulator::fold_lanes(
      mask, value, [value](unsigned count, unsigned, auto its) { return count + (its == value ? 0 : 1); });
  *all_equal = others == 0 ? 1 : 0;
  return others == 0 ? mask : 0;
}

inline int __popc(unsigned word) {
  return std::popcount(word);
}

inline int __ffs(int word) {
  return __builtin_ffs(word);
}

template <class T>
T __ldcs(const T* address) {
  return *address;
}

// CUDA's atomics order nothing but themselves, so they are relaxed here too.

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  stratawalk::emulator::before_atomic(address, sizeof(T));
  return __atomic_fetch_add(address, static_cast<T>(stratawalk::emulator::as_added(value)), __ATOMIC_RELAXED);
}

template <class T>
T atomicCAS(T* address, T expected, T value) {
  stratawalk::emulator::before_atomic(address, sizeof(T));
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

template <class T>
T atomicMax(T* address, T value) {
  for (T held = 0;;) {
    const T found = atomicCAS(address, held, value);
    if (found == held || found >= value) return found;
    held = found;
  }
}

/// The toolkit declares this form, which takes a kernel as it is, only for nvcc.
template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel* kernel, cudaFuncAttribute which, int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), which, value);
}
