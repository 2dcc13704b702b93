#pragma once

#include <cub/device/device_algorithm.cuh>
#include <numeric>

namespace cub {

struct DeviceScan {
  template <class T>
  static cudaError_t ExclusiveSum(void* workspace, std::size_t& bytes, const T* values, T* sums, int count,
                                  cudaStream_t stream) {
    return size_or_run(workspace, bytes, stream,
                       [=] { std::exclusive_scan(values, values + count, sums, T{0}); });
  }
};

}  // namespace cub
