// Runs one block at a time, with a fibre for each of its threads. They run in random order, each until it
// waits for others or, now and then, until an atomic operation.
#pragma once

#include <memory>
#include <random>
#include <vector>

#include "tests/emulator/runtime/device.hpp"
#include "tests/emulator/runtime/fibre.hpp"
#include "tests/emulator/runtime/grid.hpp"

namespace stratawalk::emulator {

/// A system thread has at most one. The members after `run_block` serve the calls of device.hpp.
class Multiprocessor {
 public:
  Multiprocessor();

  /// Returns how many 64-bit atomics the block made in dynamic shared memory.
  u64 run_block(const Grid& grid, std::size_t block, u64 seed);

  const Grid& grid() const { return *grid_; }
  u32 block() const { return block_; }
  u32 thread() const { return running_; }
  void* shared_memory() const { return shared_.get(); }

  void sync_block(const void* site);
  void sync_warp(u32 mask);
  const std::array<u64, kWarpSize>& exchange(u32 mask, u64 value);
  u32 converged_lanes(const void* site);
  void before_atomic(const void* address, std::size_t bytes);

 private:
  static constexpr u32 kMostThreads = 1024;

  /// Where threads wait for each other. A fast one may release the next meeting before a slow one has
  /// acquired this, so meetings alternate between two addresses.
  struct Meeting {
    u32 arrived = 0;
    u32 turn = 0;
    char order[2] = {};
  };

  /// The meetings of the lanes whose lowest is one thread.
  struct WarpMeeting : Meeting {
    u32 mask = 0;
  };

  struct Converging {
    const void* site = nullptr;
    u32 lanes = 0;
  };

  void make_fibres(u32 threads);
  void run_ready_threads();
  bool release_converging_threads();
  WarpMeeting& warp_meeting(u32 mask);
  /// Returns whether this is the last lane to come, in which case all are ready to go on.
  bool arrive(WarpMeeting& meeting);
  void make_ready(u32 thread) { ready_[ready_count_++] = thread; }
  void suspend() { fibres_[running_]->suspend(); }
  u32 draw_below(u32 count) { return static_cast<u32>(random_() % count); }

  const Grid* grid_ = nullptr;
  u32 block_ = 0;
  u32 running_ = 0;
  u32 ended_ = 0;
  u64 wide_shared_atomics_ = 0;
  std::minstd_rand random_;
  std::unique_ptr<char[]> shared_;
  std::vector<std::unique_ptr<Fibre>> fibres_;

  // Fibres call nothing that a sanitizer intercepts, so these never grow.
  std::array<u32, kMostThreads> ready_{};
  u32 ready_count_ = 0;
  Meeting barrier_;
  const void* barrier_site_ = nullptr;
  std::vector<WarpMeeting> warp_meetings_{kMostThreads};
  std::array<u64, kMostThreads> offered_{};
  std::vector<std::array<u64, kWarpSize>> received_{kMostThreads};
  std::array<Converging, kMostThreads> converging_{};
  char block_start_ = 0, block_end_ = 0;  ///< Addresses that order memory.
};

}  // namespace stratawalk::emulator
