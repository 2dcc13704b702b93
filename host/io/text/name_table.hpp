#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/common/host_array.hpp"

namespace stratawalk::reading {

/// Numbers names as they come. Threads share one table, so memory does not grow with their number:
/// finding a name takes no lock, and only adding one does.
class NameTable {  // NOLINT(clang-analyzer-optin.performance.Padding): the lock has its own cache line.
 public:
  static constexpr std::size_t kBatch = 256;
  /// The number of a name that `name_problem` objects to.
  static constexpr std::uint32_t kRefused = ~std::uint32_t{0};

  NameTable();

  /// Up to `kBatch` names at once, which overlaps their cache misses. Each must be followed by `kPadding`
  /// readable bytes.
  void add(std::span<const std::string_view> names, std::uint32_t* numbers);
  std::uint32_t add(std::string_view name);
  std::vector<std::uint32_t> add_all(std::span<const std::string> names);
  std::optional<std::uint32_t> find(std::string_view name) const;

  // These must not run beside `add`.
  std::size_t size() const { return records_.size(); }
  std::string_view operator[](std::uint32_t number) const;
  std::vector<std::string> names(int threads) const;

 private:
  struct Record;
  using Slots = HostArray<std::uint64_t>;  // 16 bits of the hash above a record's address, or 0.

  static const Record* search(const Slots& slots, std::string_view name, std::uint64_t hash);
  std::uint32_t insert(std::string_view name, std::uint64_t hash);
  void grow();

  std::atomic<const Slots*> slots_ = nullptr;
  alignas(64) std::mutex mutex_;
  std::deque<Slots> generations_;  // Other threads may still be reading an outgrown one.
  std::vector<HostArray<char>> blocks_;
  std::size_t block_used_ = 0;
  std::vector<const Record*> records_;
};

}  // namespace stratawalk::reading
