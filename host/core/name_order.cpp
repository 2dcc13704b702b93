// Names are sorted eight bytes at a time, as integers, so that comparisons do not chase pointers.
#include "host/core/name_order.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "kernels/adjacency/radix_sort.hpp"
#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace {

struct Entry {
  std::uint64_t key;
  std::uint32_t index;
};

std::uint64_t word_at(const std::string& name, std::size_t offset) {
  std::uint64_t word = 0;
  if (offset < name.size()) std::memcpy(&word, &name[offset], std::min(sizeof word, name.size() - offset));
  return __builtin_bswap64(word);
}

std::size_t shared_prefix(const std::vector<std::string>& names) {
  std::string_view prefix = names.empty() ? std::string_view() : names[0];
  for (const std::string& name : names) {
    if (!name.starts_with(prefix)) prefix = {prefix.begin(), std::ranges::mismatch(prefix, name).in1};
  }
  return prefix.size();
}

// `entries` agree in their first `offset` bytes.
void sort_from(std::span<Entry> entries, Entry* spare, const std::vector<std::string>& names,
               std::size_t offset, int threads) {
  constexpr std::size_t kFew = 32;
  constexpr std::size_t kDeepest = 256;
  if (entries.size() <= kFew || offset > kDeepest) {
    std::ranges::sort(entries, [&](Entry a, Entry b) { return names[a.index] < names[b.index]; });
    return;
  }
  for (Entry& entry : entries) entry.key = word_at(names[entry.index], offset);
  radix_sort(entries, spare);
  std::vector<std::span<Entry>> ties;
  for (std::size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    while (end < entries.size() && entries[end].key == entries[begin].key) ++end;
    if (end - begin > 1) ties.push_back(entries.subspan(begin, end - begin));
  }
  parallel_for(threads, ties.size(), 1 + ties.size() / 256, [&](std::size_t tie, int) {
    sort_from(ties[tie], spare + (ties[tie].data() - entries.data()), names, offset + 8, 1);
  });
}

}  // namespace

std::vector<std::uint32_t> sort_names(std::vector<std::string>& names, int threads) {
  const HostArray<Entry> entries(names.size());
  for (std::uint32_t i = 0; i < names.size(); ++i) entries[i].index = i;
  sort_from({entries.data(), entries.size()}, HostArray<Entry>(names.size()).data(), names,
            shared_prefix(names), threads);

  std::vector<std::uint32_t> rank;
  resize_on_huge_pages(rank, names.size());
  std::vector<std::string> sorted;
  resize_on_huge_pages(sorted, names.size());
  parallel_for(threads, names.size(), 1 << 15, [&](std::size_t i, int) {
    rank[entries[i].index] = i;
    sorted[i] = std::move(names[entries[i].index]);
  });
  names = std::move(sorted);
  return rank;
}

}  // namespace stratawalk
