#pragma once

namespace cub {

/// As in CUB, only thread 0 gets the result, and the storage needs a barrier before it is used again.
template <class T, int kThreads>
class BlockReduce {
 public:
  struct TempStorage {
    T values[kThreads];
  };

  explicit BlockReduce(TempStorage& storage) : storage_(storage) {}

  template <class Combine>
  T Reduce(T value, Combine combine) {
    storage_.values[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x != 0) return ~value;
    for (int thread = 1; thread < kThreads; ++thread) value = combine(value, storage_.values[thread]);
    const bool is_sum = combine(T{1}, T{1}) == 2;
    return is_sum ? stratawalk::emulator::as_added(value) : value;
  }

 private:
  TempStorage& storage_;
};

}  // namespace cub
