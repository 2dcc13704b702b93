// What lets one function compile for both the CPU and the GPU.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define SW_HD __host__ __device__
#else
#define SW_HD
#endif

namespace stratawalk {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

/// What an array has beyond its end, where a CPU's widest vector may overshoot.
constexpr u32 kSpareWords = 16;

/// Adds to a u32 or u64 that other threads add to as well, and returns what it held.
template <class T>
SW_HD T atomic_add(T* sum, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(T) == 8) {
    return atomicAdd(reinterpret_cast<unsigned long long*>(sum), value);
  } else {
    return atomicAdd(sum, value);
  }
#else
  return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
#endif
}

/// Stores to a word that other threads may store the same value to at the same time, and that none reads
/// meanwhile. CUDA promises that one of such stores takes effect, but in C++ they must be atomic.
template <class T>
SW_HD void store_same(T& word, T value) {
#ifdef __CUDACC__
  word = value;
#else
  __atomic_store_n(&word, value, __ATOMIC_RELAXED);
#endif
}

template <class To, class From>
SW_HD To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(&to, &from, sizeof(To));
  return to;
}

/// A choice without a branch, which lets loops over it vectorise.
template <class Word>
SW_HD Word either(bool take_first, Word first, Word second) {
  const u32 mask = 0 - u32{take_first};
  return bits_as<Word>((bits_as<u32>(first) & mask) | (bits_as<u32>(second) & ~mask));
}

/// On the CPU, starts fetching the first kilobyte or so of a list that is about to be read.
SW_HD inline void prefetch_list([[maybe_unused]] const u32* values, [[maybe_unused]] u32 count) {
#ifndef __CUDA_ARCH__
  constexpr u32 kMostWords = 256, kWordsInLine = 16;
  for (u32 at = 0; at < count && at < kMostWords; at += kWordsInLine) __builtin_prefetch(values + at);
#endif
}

/// The first position in the ascending values[begin, end) that holds at least `wanted`, or `end`.
SW_HD inline u32 first_at_least(const u32* values, u32 begin, u32 end, u32 wanted) {
  if (begin == end) return end;
  for (u32 length = end - begin; length > 1; length -= length / 2) {
    begin += length / 2 & (0U - (values[begin + length / 2 - 1] < wanted ? 1U : 0U));  // Without a branch.
  }
  return begin + (values[begin] < wanted ? 1 : 0);
}

/// A bijection that spreads every bit over the word (MurmurHash3's finaliser).
SW_HD inline u32 scramble(u32 word) {
  word = (word ^ (word >> 16)) * 0x85ebca6bU;
  word = (word ^ (word >> 13)) * 0xc2b2ae35U;
  return word ^ (word >> 16);
}

template <class T>
SW_HD constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}

}  // namespace stratawalk
