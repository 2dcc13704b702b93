// The optimiser runs thousands of loops that last microseconds. OpenMP ends each with a barrier that every
// thread must reach, so one thread that another program has pushed off its core stalls them all, and a
// busy machine runs ten times slower. Here the caller waits only for work that was actually taken.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/common/portable.hpp"

namespace stratawalk::hidden {

class Crew {
 public:
  using Task = std::function<void(std::size_t index, int worker)>;

  /// `workers` counts the caller, which is worker 0. The others start when first needed.
  explicit Crew(int workers) : workers_(workers) {}
  ~Crew();

  /// Calls `task` for each index below `count`, and rethrows the first exception.
  void run(std::size_t count, const Task& task);

 private:
  void take_work(int worker);
  void serve(int worker);

  int workers_;
  const Task* task_ = nullptr;
  i64 count_ = 0;
  std::atomic<i64> unclaimed_ = 0;
  std::atomic<i64> unfinished_ = 0;
  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;  ///< Guards the two members after `wake_`.
  std::condition_variable wake_;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::vector<std::jthread> threads_;
};

}  // namespace stratawalk::hidden
