#pragma once

#include <numeric>

namespace cub {

enum BlockScanAlgorithm { BLOCK_SCAN_WARP_SCANS };

/// As in CUB, the storage needs a barrier before it is used again.
template <class T, int kThreads, BlockScanAlgorithm>
class BlockScan {
 public:
  struct TempStorage {
    T values[kThreads + 1];
  };

  explicit BlockScan(TempStorage& storage) : values_(storage.values) {}

  void ExclusiveSum(T value, T& before, T& total) {
    values_[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x == 0) std::exclusive_scan(values_, values_ + kThreads + 1, values_, T{0});
    __syncthreads();
    before = values_[threadIdx.x];
    total = values_[kThreads];
  }

 private:
  T* values_;
};

}  // namespace cub
