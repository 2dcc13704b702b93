// With Boost's spreadsort in its place, `info` takes 14% longer on a million names.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

namespace stratawalk {

/// Sorts fewer than 2^32 items by their 64-bit `key`, spending passes only on bits in which keys differ.
/// `spare` has room for as many.
template <class Item>
void radix_sort(std::span<Item> items, Item* spare) {
  // A pass costs at least its table of counts, so few items take narrow digits, and very few are compared.
  constexpr std::size_t kFewestToCount = 128, kFewestForWideDigits = 2048;
  if (items.size() < kFewestToCount) {
    std::sort(items.begin(), items.end(), [](const Item& a, const Item& b) { return a.key < b.key; });
    return;
  }
  constexpr int kWidestDigit = 11;
  const int width = items.size() < kFewestForWideDigits ? 8 : kWidestDigit;
  const std::uint64_t mask = (1U << width) - 1;
  std::uint64_t varying = 0;
  for (const Item& item : items) varying |= item.key ^ items[0].key;

  std::span<Item> from = items;
  std::array<std::uint32_t, 1 << kWidestDigit> next;
  while (varying != 0) {
    const int shift = std::countr_zero(varying);
    varying &= ~(mask << shift);
    std::fill_n(next.begin(), mask + 1, 0);
    for (const Item& item : from) ++next[(item.key >> shift) & mask];
    std::exclusive_scan(next.begin(), next.begin() + mask + 1, next.begin(), 0U);
    for (const Item& item : from) spare[next[(item.key >> shift) & mask]++] = item;
    Item* const sorted = spare;
    spare = from.data();
    from = {sorted, items.size()};
  }
  if (from.data() != items.data()) std::copy(from.begin(), from.end(), items.begin());
}

}  // namespace stratawalk
