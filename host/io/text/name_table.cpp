// This table is our own because `info` takes 1.6 times as long with Abseil's flat_hash_map at 10^5 names, and
// 2.3 times at 10^6.
#include "host/io/text/name_table.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "host/core/words.hpp"
#include "host/io/text/text_input.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk::reading {
namespace {

using u64 = std::uint64_t;

constexpr u64 kAddressMask = (u64{1} << 48) - 1;

u64 load(const void* bytes) {
  u64 word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// The first 16 bytes of a name, zero past its end: most names are handled without a branch on their length.
struct Start {
  u64 low;
  u64 high;

  explicit Start(std::string_view name) {
    static constexpr std::array<u64, 4> kMask = {~u64{0}, ~u64{0}, 0, 0};
    const char* const mask =
        reinterpret_cast<const char*>(kMask.data()) + 16 - std::min<u64>(name.size(), 16);
    low = load(name.data()) & load(mask);
    high = load(name.data() + 8) & load(mask + 8);
  }
};

u64 fold(u64 a, u64 b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<u64>(product) ^ static_cast<u64>(product >> 64);
}

inline u64 hash_of(std::string_view name) {
  constexpr u64 kOdd = 0x9E3779B97F4A7C15;
  const Start start(name);
  u64 hash = fold(start.low ^ 0xA0761D6478BD642F, start.high ^ 0xE7037ED1A0B428DB);
  for (std::size_t i = 16; i < name.size(); i += 8) {
    hash = fold(hash ^ load(name.data() + std::min(i, name.size() - 8)), kOdd);
  }
  return fold(hash ^ name.size(), kOdd);
}

inline bool same(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const Start x(a);
  const Start y(b);
  u64 difference = (x.low ^ y.low) | (x.high ^ y.high);
  for (std::size_t i = 16; i < a.size(); i += 8) {
    const std::size_t at = std::min(i, a.size() - 8);
    difference |= load(a.data() + at) ^ load(b.data() + at);
  }
  return difference == 0;
}

// The next slot from `index` on that is empty or has the hash's tag.
inline u64 probe(const HostArray<u64>& slots, u64 hash, u64& index) {
  for (const u64 mask = slots.size() - 1;; ++index) {
    const u64 slot = std::atomic_ref(slots[index & mask]).load(std::memory_order_acquire);
    if ((slot ^ hash) <= kAddressMask || slot == 0) return slot;
  }
}

void place(const HostArray<u64>& slots, u64 hash, const void* record) {
  const u64 mask = slots.size() - 1;
  u64 index = hash & mask;
  while (slots[index] != 0) index = (index + 1) & mask;
  std::atomic_ref(slots[index])
      .store((hash & ~kAddressMask) | reinterpret_cast<std::uintptr_t>(record), std::memory_order_release);
}

std::string padded(std::string_view name) {
  return std::string(name).append(kPadding, '\0');
}

}  // namespace

struct NameTable::Record {
  std::uint32_t number;
  std::uint32_t size;

  std::string_view name() const { return {reinterpret_cast<const char*>(this + 1), size}; }
  static const Record* in(u64 slot) {
    return reinterpret_cast<const Record*>(slot & kAddressMask);  // NOLINT(performance-no-int-to-ptr)
  }
};

NameTable::NameTable() {
  grow();
}

const NameTable::Record* NameTable::search(const Slots& slots, std::string_view name, u64 hash) {
  for (u64 index = hash;; ++index) {
    const Record* const record = Record::in(probe(slots, hash, index));
    if (record == nullptr || same(record->name(), name)) return record;
  }
}

void NameTable::add(std::span<const std::string_view> names, std::uint32_t* numbers) {
  const Slots& slots = *slots_.load(std::memory_order_acquire);
  std::array<u64, kBatch> hashes;
  std::array<const Record*, kBatch> records;
  std::array<std::uint16_t, kBatch> missing;
  std::size_t missing_count = 0;
  const u64 mask = slots.size() - 1;
  for (std::size_t i = 0; i < names.size(); ++i) {
    hashes[i] = hash_of(names[i]);
    __builtin_prefetch(&slots[hashes[i] & mask]);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    u64 index = hashes[i];
    records[i] = Record::in(probe(slots, hashes[i], index));
    if (records[i] == nullptr) continue;
    __builtin_prefetch(records[i]);
    __builtin_prefetch(records[i] + 3);
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (records[i] != nullptr && same(records[i]->name(), names[i])) {
      numbers[i] = records[i]->number;
    } else {
      missing[missing_count++] = i;
    }
  }
  if (missing_count == 0) return;
  // The lock is held for less time than a sleep takes, so spin a little first.
  std::unique_lock lock(mutex_, std::try_to_lock);
  constexpr int kSpins = 2000;
  for (int spins = 0; !lock && spins < kSpins; ++spins) static_cast<void>(lock.try_lock());
  if (!lock) lock.lock();
  for (const std::size_t i : std::span(missing.data(), missing_count))
    numbers[i] = insert(names[i], hashes[i]);
}

std::uint32_t NameTable::add(std::string_view name) {
  const std::string copy = padded(name);
  const std::string_view view(copy.data(), name.size());
  std::uint32_t number = 0;
  add({&view, 1}, &number);
  return number;
}

std::vector<std::uint32_t> NameTable::add_all(std::span<const std::string> names) {
  std::vector<std::uint32_t> numbers(names.size());
  std::string copies;
  std::array<std::string_view, kBatch> views;
  for (std::size_t begin = 0; begin < names.size(); begin += kBatch) {
    const std::span<const std::string> batch = names.subspan(begin, std::min(kBatch, names.size() - begin));
    copies.clear();
    for (const std::string& name : batch) copies += name;
    const char* at = copies.append(kPadding, '\0').data();
    for (std::size_t i = 0; i < batch.size(); at += batch[i++].size()) views[i] = {at, batch[i].size()};
    add({views.data(), batch.size()}, &numbers[begin]);
  }
  return numbers;
}

std::optional<std::uint32_t> NameTable::find(std::string_view name) const {
  const std::string copy = padded(name);
  const std::string_view view(copy.data(), name.size());
  const Record* const record = search(*slots_.load(std::memory_order_acquire), view, hash_of(view));
  return record == nullptr ? std::nullopt : std::optional(record->number);
}

std::uint32_t NameTable::insert(std::string_view name, u64 hash) {
  if (const Record* const known = search(generations_.back(), name, hash)) return known->number;
  if (name_problem(name) != nullptr) return kRefused;
  if (records_.size() == kMostNodes)
    throw InputError(fmt::format("more nodes than the limit of {}", kMostNodes));

  const std::size_t bytes = (sizeof(Record) + name.size() + 3) / 4 * 4;
  if (blocks_.empty() || block_used_ + bytes + kPadding > blocks_.back().size()) {
    blocks_.emplace_back(std::size_t{1} << std::min<std::size_t>(13 + blocks_.size(), 22));
    block_used_ = 0;
  }
  char* const memory = blocks_.back().data() + block_used_;
  block_used_ += bytes;
  const Record* const record = new (memory)
      Record{static_cast<std::uint32_t>(records_.size()), static_cast<std::uint32_t>(name.size())};
  name.copy(memory + sizeof(Record), name.size());
  records_.push_back(record);
  place(generations_.back(), hash, record);
  // Small tables are kept sparse, since a collision costs a mispredicted branch.
  const std::size_t capacity = generations_.back().size();
  if (records_.size() > capacity / (capacity < (1 << 17) ? 8 : 2)) grow();
  return record->number;
}

void NameTable::grow() {
  const Slots* const old = slots_.load();
  const std::size_t capacity = old == nullptr ? 1 << 9 : old->size() * (old->size() < (1 << 21) ? 4 : 2);
  const Slots& slots = generations_.emplace_back(capacity);
  std::ranges::fill(slots, 0);
  std::array<u64, kBatch> hashes;
  for (std::size_t begin = 0; begin < records_.size(); begin += kBatch) {
    const std::size_t count = std::min(kBatch, records_.size() - begin);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(records_[begin + i]->name());
      __builtin_prefetch(&slots[hashes[i] & (capacity - 1)]);
    }
    for (std::size_t i = 0; i < count; ++i) place(slots, hashes[i], records_[begin + i]);
  }
  slots_.store(&slots, std::memory_order_release);
  // A large outgrown table gives its memory back. A thread still in it reads zeros, and so asks again
  // under the lock.
  if (old != nullptr && old->size() >= (1 << 19))
    madvise(old->data(), old->size() * sizeof(u64), MADV_DONTNEED);
}

std::string_view NameTable::operator[](std::uint32_t number) const {
  return records_[number]->name();
}

std::vector<std::string> NameTable::names(int threads) const {
  std::vector<std::string> names;
  resize_on_huge_pages(names, size());
  parallel_for(threads, size(), 1 << 16,
               [&](std::size_t i, int) { names[i] = std::string(records_[i]->name()); });
  return names;
}

}  // namespace stratawalk::reading
