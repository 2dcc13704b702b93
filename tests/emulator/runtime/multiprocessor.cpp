#include "tests/emulator/runtime/multiprocessor.hpp"

#include <algorithm>
#include <bit>

#include "tests/emulator/runtime/state.hpp"

namespace stratawalk::emulator {
namespace {

constexpr char kGarbage = '\xcd';
constexpr u64 kGarbageWord = 0xcdcdcdcdcdcdcdcd;
/// One atomic operation in so many lets another thread in first.
constexpr u32 kAtomicsPerSwitch = 8;

thread_local Multiprocessor* own = nullptr;

u32 first_of_warp(u32 thread) {
  return thread - thread % kWarpSize;
}

template <class Visit>
void for_lanes(u32 mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

}  // namespace

Multiprocessor::Multiprocessor() {
  own = this;
}

u64 Multiprocessor::run_block(const Grid& grid, std::size_t block, u64 seed) {
  const u32 threads = grid.shape.threads;
  make_fibres(threads);
  grid_ = &grid;
  block_ = static_cast<u32>(block);
  ended_ = 0;
  wide_shared_atomics_ = 0;
  random_.seed(seed);
  shared_ = std::make_unique_for_overwrite<char[]>(grid.shape.shared_bytes);
  std::fill_n(shared_.get(), grid.shape.shared_bytes, kGarbage);
  for (u32 thread = 0; thread < threads; ++thread) make_ready(thread);

  release(&block_start_);
  do {
    run_ready_threads();
  } while (ended_ < threads && release_converging_threads());
  if (ended_ < threads) abort_for("some threads never came to a barrier or a shuffle that others wait at");
  acquire(&block_end_);
  return wide_shared_atomics_;
}

void Multiprocessor::make_fibres(u32 threads) {
  const auto run_threads = [this] {
    while (true) {
      acquire(&block_start_);
      grid_->thread();
      release(&block_end_);
      ++ended_;
      suspend();
    }
  };
  while (fibres_.size() < threads) fibres_.push_back(std::make_unique<Fibre>(run_threads, fibres_.size()));
}

void Multiprocessor::run_ready_threads() {
  while (ready_count_ > 0) {
    u32& chosen = ready_[draw_below(ready_count_)];
    running_ = chosen;
    chosen = ready_[--ready_count_];
    fibres_[running_]->resume();
  }
}

void Multiprocessor::sync_block(const void* site) {
  if (barrier_.arrived > 0 && site != barrier_site_) abort_for("threads wait at different barriers");
  barrier_site_ = site;
  char* const order = &barrier_.order[barrier_.turn % 2];
  release(order);
  if (++barrier_.arrived == grid_->shape.threads) {
    for (u32 thread = 0; thread < barrier_.arrived; ++thread) make_ready(thread);
    barrier_.arrived = 0;
    ++barrier_.turn;
  }
  suspend();
  acquire(order);
}

Multiprocessor::WarpMeeting& Multiprocessor::warp_meeting(u32 mask) {
  if ((mask >> running_ % kWarpSize & 1) == 0) abort_for("a lane is not in its own mask");
  WarpMeeting& meeting = warp_meetings_[first_of_warp(running_) + std::countr_zero(mask)];
  if (meeting.arrived > 0 && meeting.mask != mask)
    abort_for("meetings of overlapping masks are not emulated");
  meeting.mask = mask;
  return meeting;
}

bool Multiprocessor::arrive(WarpMeeting& meeting) {
  if (++meeting.arrived < static_cast<u32>(std::popcount(meeting.mask))) return false;
  for_lanes(meeting.mask, [&](u32 lane) { make_ready(first_of_warp(running_) + lane); });
  meeting.arrived = 0;
  return true;
}

void Multiprocessor::sync_warp(u32 mask) {
  WarpMeeting& meeting = warp_meeting(mask);
  char* const order = &meeting.order[meeting.turn % 2];
  release(order);
  if (arrive(meeting)) ++meeting.turn;
  suspend();
  acquire(order);
}

const std::array<u64, kWarpSize>& Multiprocessor::exchange(u32 mask, u64 value) {
  offered_[running_] = value;
  if (arrive(warp_meeting(mask))) {
    const u32 first = first_of_warp(running_);
    std::array<u64, kWarpSize> values;
    for (u32 lane = 0; lane < kWarpSize; ++lane)
      values[lane] = (mask >> lane & 1) != 0 ? offered_[first + lane] : kGarbageWord;
    for_lanes(mask, [&](u32 lane) { received_[first + lane] = values; });
  }
  suspend();
  return received_[running_];
}

u32 Multiprocessor::converged_lanes(const void* site) {
  Converging& self = converging_[running_];
  self.site = site;
  suspend();
  return self.lanes;
}

// Lanes converge once no thread can run. Those of a warp that wait at one site then go on together, or at
// times in two parts, since a GPU promises no more.
bool Multiprocessor::release_converging_threads() {
  for (u32 first = 0; first < grid_->shape.threads; ++first) {
    const void* const site = converging_[first].site;
    if (site == nullptr) continue;
    Converging* const warp = &converging_[first_of_warp(first)];
    const u32 last_lane = draw_below(2) == 0 ? kWarpSize : first % kWarpSize + draw_below(kWarpSize);
    u32 lanes = 0;
    for (u32 lane = 0; lane < kWarpSize && lane <= last_lane; ++lane) {
      if (warp[lane].site == site) lanes |= 1U << lane;
    }
    for_lanes(lanes, [&](u32 lane) {
      warp[lane] = {nullptr, lanes};
      make_ready(first_of_warp(first) + lane);
    });
  }
  return ready_count_ > 0;
}

void Multiprocessor::before_atomic(const void* address, std::size_t bytes) {
  const auto at = reinterpret_cast<std::uintptr_t>(address);
  if (at % bytes != 0) abort_for("an atomic operation is not aligned");
  const auto shared = reinterpret_cast<std::uintptr_t>(shared_.get());
  if (bytes == sizeof(u64) && at >= shared && at < shared + grid_->shape.shared_bytes) ++wide_shared_atomics_;
  if (draw_below(kAtomicsPerSwitch) != 0) return;
  make_ready(running_);
  suspend();
}

Index thread_index() {
  return {own->thread()};
}

Index block_index() {
  return {own->block()};
}

Index block_size() {
  return {own->grid().shape.threads};
}

Index grid_size() {
  return {static_cast<unsigned>(own->grid().shape.blocks)};
}

void* dynamic_shared_memory() {
  return own->shared_memory();
}

void sync_block(const void* site) {
  own->sync_block(site);
}

void sync_warp(u32 mask) {
  own->sync_warp(mask);
}

const std::array<u64, kWarpSize>& exchange(u32 mask, u64 value) {
  return own->exchange(mask, value);
}

u32 converged_lanes(const void* site) {
  return own->converged_lanes(site);
}

void before_atomic(const void* address, std::size_t bytes) {
  own->before_atomic(address, bytes);
}

u64 as_added(u64 value) {
  // Small numbers count the items of lists, and stay right so that the fault harms answers and not memory.
  constexpr u64 kLeastMiscounted = 1 << 16;
  return own->grid().miscounts && value >= kLeastMiscounted ? value - value / 64 : value;
}

}  // namespace stratawalk::emulator
