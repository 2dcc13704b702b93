#include "kernels/common/cpu_executor.hpp"

namespace stratawalk {

void CpuExecutor::sort_segments(Array<u64>& keys, const u32* begins, const u32* ends,
                                std::size_t segments) const {
  parallel_for(threads_, segments, 256, [&](std::size_t segment, int) {
    const std::span row(keys.data() + begins[segment], keys.data() + ends[segment]);
    // Rows are a few ascending runs, which a merge sort gains from.
    if (!std::ranges::is_sorted(row)) std::ranges::stable_sort(row);
  });
}

}  // namespace stratawalk
