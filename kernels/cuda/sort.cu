#include <cub/device/device_segmented_sort.cuh>

#include "kernels/cuda/executor.cuh"

namespace stratawalk {

void GpuExecutor::sort_segments(Array<u64>& keys, const u32* begins, const u32* ends,
                                std::size_t segments) const {
  const std::size_t items = cub_item_count(keys.size());
  Array<u64> other = allocate<u64>(items);
  cub::DoubleBuffer<u64> buffers(keys.data(), other.data());
  with_workspace([&](void* workspace, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(workspace, bytes, buffers, items, segments, begins, ends,
                                              stream());
  });
  if (buffers.Current() != keys.data()) keys = std::move(other);
}

}  // namespace stratawalk
