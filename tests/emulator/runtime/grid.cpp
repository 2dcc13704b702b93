// Two multiprocessors, each on a system thread of its own, take neighbouring blocks in turn. Nothing orders
// the two, so races between blocks show too. All emulated GPUs share them.
#include "tests/emulator/runtime/grid.hpp"

#include <semaphore.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <random>
#include <thread>

#include "tests/emulator/runtime/machine.hpp"
#include "tests/emulator/runtime/multiprocessor.hpp"

namespace stratawalk::emulator {
namespace {

constexpr std::size_t kWorkers = 2;

/// The system's semaphore, since ThreadSanitizer sees what that orders even in code built without it.
class Semaphore {
 public:
  Semaphore() { sem_init(&semaphore_, 0, 0); }
  void post() { sem_post(&semaphore_); }
  void wait() {
    while (sem_wait(&semaphore_) != 0) continue;  // A signal interrupted it.
  }

 private:
  sem_t semaphore_{};
};

class Worker {
 public:
  Worker() {
    std::thread([this] { serve(); }).detach();
  }

  void start(std::function<void(Multiprocessor&)> task) {
    task_ = std::move(task);
    started_.post();
  }
  void wait() { done_.wait(); }

 private:
  [[noreturn]] void serve() {
    Multiprocessor multiprocessor;
    while (true) {
      started_.wait();
      task_(multiprocessor);
      done_.post();
    }
  }

  std::function<void(Multiprocessor&)> task_;
  Semaphore started_, done_;
};

struct Scheduler {
  std::mutex busy;
  std::array<Worker, kWorkers> workers;
  std::mt19937_64 random{settings().seed};
};

}  // namespace

u64 run_grid(const Grid& grid) {
  static Scheduler& scheduler = *new Scheduler;  // Never destroyed, since its threads never end.
  const std::lock_guard lock(scheduler.busy);
  const std::size_t blocks = grid.shape.blocks;
  const std::size_t workers = std::min(kWorkers, blocks);
  // Any block may be the first to run, and in a kernel whose blocks take items as they come, get most.
  const std::size_t first = scheduler.random() % blocks;
  std::array<u64, kWorkers> wide_shared_atomics{};
  for (std::size_t worker = 0; worker < workers; ++worker) {
    scheduler.workers[worker].start([&, worker, seed = scheduler.random()](Multiprocessor& multiprocessor) {
      for (std::size_t turn = worker; turn < blocks; turn += kWorkers)
        wide_shared_atomics[worker] += multiprocessor.run_block(grid, (first + turn) % blocks, seed + turn);
    });
  }
  u64 total = 0;
  for (std::size_t worker = 0; worker < workers; ++worker) {
    scheduler.workers[worker].wait();
    total += wide_shared_atomics[worker];
  }
  return total;
}

}  // namespace stratawalk::emulator
