// An executor owns a device's arrays and runs loops over them. Code that is templated on one runs on
// either device; kernels/cuda/executor.cuh has the same members.
#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"
#include "kernels/common/portable.hpp"
#include "kernels/common/team.hpp"

namespace stratawalk {

class CpuExecutor {
 public:
  template <class T>
  using Array = HostArray<T>;
  /// Host values made readable on the device. Here that is no copy, so they must outlive it.
  template <class T>
  using Shared = std::span<const T>;
  using Lane = SerialLane;

  explicit CpuExecutor(int threads) : threads_(threads) {}
  int threads() const { return threads_; }

  template <class T>
  Array<T> allocate(std::size_t size) const {
    return Array<T>(size);
  }

  template <class T>
  Array<T> zeros(std::size_t size) const {
    Array<T> array(size);
    std::fill(array.begin(), array.end(), T{});
    return array;
  }

  template <class Values>
  Shared<typename Values::value_type> share(const Values& values) const {
    return values;
  }

  template <class T>
  std::vector<T> download(const T* values, std::size_t size) const {
    return {values, values + size};
  }

  /// Calls `body(index)` for each index below `count`, in any order.
  template <class Body>
  void for_each(std::size_t count, const Body& body) const {
    constexpr std::size_t kLeastGrain = 256, kTurnsOfThread = 64;
    const std::size_t grain = std::max(kLeastGrain, count / (kTurnsOfThread * threads_));
    parallel_for(threads_, count, grain, [&](std::size_t index, int) { body(index); });
  }

  /// Calls `body(row, lane)` for each lane of each row; see team.hpp.
  template <class Body>
  void for_each_row(std::size_t rows, const Body& body) const {
    for_each(rows, [&](std::size_t row) { body(static_cast<u32>(row), SerialLane{}); });
  }

  /// Turns values[0, count) into offsets values[0, count], and returns the last.
  template <class T>
  T counts_to_offsets(T* values, std::size_t count) const {
    values[count] = 0;
    std::exclusive_scan(values, values + count + 1, values, T{0});
    return values[count];
  }

  /// Sorts each keys[begins[s], ends[s]) upwards, in a new array or the same. Keys between segments are lost.
  void sort_segments(Array<u64>& keys, const u32* begins, const u32* ends, std::size_t segments) const;

 private:
  int threads_;
};

}  // namespace stratawalk
