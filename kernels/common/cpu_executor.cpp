#include "kernels/common/cpu_executor.hpp"

namespace stratawalk {
namespace {

// Branch-free, since which run comes next cannot be predicted.
u64* merge_runs(const u64* first, const u64* middle, const u64* last, u64* merged) {
  const u64* second = middle;
  while (first != middle && second != last) {
    const bool second_wins = *second < *first;
    *merged++ = second_wins ? *second : *first;
    second += second_wins ? 1 : 0;
    first += second_wins ? 0 : 1;
  }
  return std::copy(second, last, std::copy(first, middle, merged));
}

void sort_by_merging_runs(u64* keys, std::size_t size, std::vector<u64>& spare) {
  if (std::is_sorted(keys, keys + size)) return;
  spare.resize(std::max(spare.size(), size));
  u64* from = keys;
  u64* to = spare.data();
  for (std::size_t merges = 0; merges != 1; std::swap(from, to)) {
    merges = 0;
    for (u64* first = from; first != from + size; ++merges) {
      u64* middle = std::is_sorted_until(first, from + size);
      u64* last = std::is_sorted_until(middle, from + size);
      merge_runs(first, middle, last, to + (first - from));
      first = last;
    }
  }
  if (from != keys) std::copy(from, from + size, keys);
}

}  // namespace

void CpuExecutor::sort_segments(Array<u64>& keys, const u32* begins, const u32* ends,
                                std::size_t segments) const {
  std::vector<std::vector<u64>> spares(threads_);
  parallel_for(threads_, segments, 256, [&](std::size_t segment, int worker) {
    sort_by_merging_runs(keys.data() + begins[segment], ends[segment] - begins[segment], spares[worker]);
  });
}

}  // namespace stratawalk
