// Random edges, in time linear in their number.
#pragma once

#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "kernels/common/random.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk {

/// A sequence of random numbers that is the same with every standard library.
class RandomStream {
 public:
  explicit RandomStream(u64 random_seed, u32 stream = 0) : key_(random_seed), stream_(stream) {}

  /// Uniform in [0, 1).
  double uniform() {
    const RandomWords words =
        random_words(key_, static_cast<u32>(drawn_), static_cast<u32>(drawn_ >> 32), stream_, 0);
    ++drawn_;
    return static_cast<double>((u64{words.x} << 32 | words.y) >> 11) * 0x1p-53;
  }

  /// Uniform in [0, bound).
  u32 below(u32 bound) { return static_cast<u32>(uniform() * bound); }

  /// The numbers below `count` in random order.
  std::vector<u32> permutation(u32 count) {
    std::vector<u32> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (u32 left = count; left > 1; --left) std::swap(order[left - 1], order[below(left)]);
    return order;
  }

  /// Calls `keep(index)`, in ascending order, for each index below `count` with the given probability.
  template <class Keep>
  void sample(u64 count, double probability, const Keep& keep) {
    if (probability <= 0) return;
    const double log_miss = std::log1p(-std::min(probability, 1.0));
    for (u64 index = 0;; ++index) {
      const double misses = std::log1p(-uniform()) / log_miss;
      if (misses >= static_cast<double>(count - index)) return;
      index += static_cast<u64>(misses);
      keep(index);
    }
  }

 private:
  u64 key_;
  u32 stream_;
  u64 drawn_ = 0;
};

/// Joins each pair of `nodes` with the given probability.
inline void add_random_edges(std::span<const NodeId> nodes, double probability, RandomStream& random,
                             std::vector<Edge>& edges) {
  u64 row = 1;
  u64 row_begin = 0;
  random.sample(nodes.size() * (nodes.size() - 1) / 2, probability, [&](u64 pair) {
    while (pair >= row_begin + row) row_begin += row++;
    edges.push_back({nodes[row], nodes[pair - row_begin]});
  });
}

/// `prefix` and the numbers from 1 to `count`, padded so that they sort in that order.
inline std::vector<std::string> numbered_names(const std::string& prefix, u32 count) {
  const std::size_t width = std::to_string(count).size();
  std::vector<std::string> names(count, prefix);
  for (u32 index = 0; index < count; ++index) {
    const std::string number = std::to_string(index + 1);
    names[index].append(width - number.size(), '0').append(number);
  }
  return names;
}

}  // namespace stratawalk
