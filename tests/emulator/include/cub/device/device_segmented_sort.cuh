#pragma once

#include <algorithm>
#include <cub/device/device_algorithm.cuh>

namespace cub {

template <class T>
struct DoubleBuffer {
  DoubleBuffer(T* first, T* second) : current(first), alternate(second) {}
  T* Current() const { return current; }

  T* current;
  T* alternate;
};

struct DeviceSegmentedSort {
  /// The result is always in the other buffer, where keys between segments are not copied.
  template <class T, class Offset>
  static cudaError_t SortKeys(void* workspace, std::size_t& bytes, DoubleBuffer<T>& keys, int /*count*/,
                              int segments, const Offset* begins, const Offset* ends, cudaStream_t stream) {
    const T* from = keys.current;
    T* to = keys.alternate;
    if (workspace != nullptr) std::swap(keys.current, keys.alternate);
    return size_or_run(workspace, bytes, stream, [=] {
      for (int segment = 0; segment < segments; ++segment) {
        std::copy(from + begins[segment], from + ends[segment], to + begins[segment]);
        std::sort(to + begins[segment], to + ends[segment]);
      }
    });
  }
};

}  // namespace cub
