#include "kernels/hidden/crew.hpp"

#include <hwy/cache_control.h>

#include <utility>

namespace stratawalk::hidden {
namespace {

/// Waits up to about a millisecond, offering the core to others as it goes.
template <class Condition>
bool spin_until(const Condition& holds) {
  for (int spin = 1; spin <= 1 << 14; ++spin) {
    if (holds()) return true;
    hwy::Pause();
    if (spin % 256 == 0) std::this_thread::yield();
  }
  return false;
}

}  // namespace

Crew::~Crew() {
  const std::lock_guard lock(mutex_);
  stopping_ = true;
  wake_.notify_all();
}

void Crew::run(std::size_t count, const Task& task) {
  while (static_cast<int>(threads_.size()) + 1 < workers_) {
    threads_.emplace_back(&Crew::serve, this, static_cast<int>(threads_.size()) + 1);
  }
  task_ = &task;
  count_ = static_cast<i64>(count);
  unfinished_ = count_;
  unclaimed_ = count_;
  if (sleepers_ > 0) {
    const std::lock_guard lock(mutex_);
    wake_.notify_all();
  }
  take_work(0);
  while (!spin_until([&] { return unfinished_ == 0; })) {
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Crew::take_work(int worker) {
  // A claim keeps its loop from ending, so the task and the count that are read after it belong to it.
  i64 done = 0;
  for (i64 left = unclaimed_--; left > 0; left = unclaimed_--, ++done) {
    try {
      (*task_)(count_ - left, worker);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
    }
  }
  unfinished_ -= done;
}

void Crew::serve(int worker) {
  for (;;) {
    while (spin_until([&] { return unclaimed_ > 0; })) take_work(worker);
    std::unique_lock lock(mutex_);
    ++sleepers_;
    wake_.wait(lock, [&] { return stopping_ || unclaimed_ > 0; });
    --sleepers_;
    if (stopping_) return;
  }
}

}  // namespace stratawalk::hidden
