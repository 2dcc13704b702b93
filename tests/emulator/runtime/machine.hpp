// The emulated machine: what it is made of, which faults it has, and what it has been asked to do.
// Tests may change and read it between jobs.
#pragma once

#include <string_view>

#include "kernels/common/portable.hpp"

#pragma GCC visibility push(default)
namespace stratawalk::emulator {

struct Card {
  std::string_view name;
  int major, minor;  ///< The compute capability.
  int multiprocessors;
  int resident_threads;    ///< On one multiprocessor.
  int shared_bytes;        ///< Of one multiprocessor.
  int block_shared_bytes;  ///< The most that a kernel may ask for.
  u64 memory;
  bool drives_display;
};

/// `turing`, `desktop` or `h100`.
Card card_named(std::string_view name);

struct Settings {
  Card card;            ///< EMU_CARD, with EMU_MEMORY bytes where that is set.
  int gpus;             ///< EMU_GPUS.
  bool has_pools;       ///< EMU_POOLS.
  u64 seed;             ///< EMU_SEED, of the order in which threads run.
  u64 failing_step;     ///< EMU_FAIL: the step that fails, from 1; or 0.
  int miscounting_gpu;  ///< EMU_WRONG: a GPU whose sums come out low without any error; or -1.
};

/// At first they come from the environment.
Settings& settings();

struct Counts {
  u64 steps = 0;  ///< Allocations and launches, those of the libraries too.
  u64 launches = 0;
  u64 team_launches = 0;        ///< Of kernels with dynamic shared memory.
  u64 most_teams = 0;           ///< The most blocks of one of those.
  u64 lowered_limits = 0;       ///< Times that a kernel's limit on shared memory was set under what it was.
  u64 wide_shared_atomics = 0;  ///< Of 64 bits, for which a GPU has no instruction and spins.
  u64 zeroed_bytes = 0;
  u64 peak_bytes = 0;  ///< Of any one GPU.
};

Counts counts();
/// The memory that pools hold on a GPU, in use or not.
u64 held_bytes(int gpu);
/// Zeroes the counts, and brings back GPUs that were lost.
void reset();

}  // namespace stratawalk::emulator
#pragma GCC visibility pop
