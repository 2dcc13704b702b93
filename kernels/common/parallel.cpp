// This pool is no faster than oneTBB. It is ours because the child of a fork, such as a worker of Python's
// multiprocessing, gets one thread from oneTBB and hangs in libgomp, whose idle threads also spin.
#include "kernels/common/parallel.hpp"

#include <hwy/cache_control.h>
#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace stratawalk {
namespace {

/// Waits some tens of microseconds, since HirHide's loops follow each other faster than a thread can be
/// woken.
template <class Condition>
void spin_until(const Condition& holds) {
  constexpr int kSpins = 2048, kSpinsPerYield = 128;
  for (int spin = 1; spin <= kSpins && !holds(); ++spin) {
    hwy::Pause();
    if (spin % kSpinsPerYield == 0) std::this_thread::yield();
  }
}

struct Loop {
  const WorkerTask& task;
  std::size_t count;
  int workers;
  int joined = 1;
  std::atomic<int> helping = 0;
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> has_failed = false;
  std::exception_ptr failure = {};

  void work(int worker) noexcept {
    try {
      for (std::size_t index = next++; index < count && !has_failed; index = next++) task(index, worker);
    } catch (...) {
      if (!has_failed.exchange(true)) failure = std::current_exception();
    }
  }
};

/// Helpers join the loops that have room. A caller waits only for those that did join, so one that another
/// program has pushed off its core stalls nobody.
class Pool {
 public:
  void run(Loop& loop) {
    offer(loop);
    loop.work(0);
    std::unique_lock lock(mutex_);
    if (std::erase(open_, &loop) > 0) vacancies_ -= loop.workers - loop.joined;
    lock.unlock();
    spin_until([&] { return loop.helping == 0; });
    lock.lock();
    left_.wait(lock, [&] { return loop.helping == 0; });
  }

 private:
  void offer(Loop& loop) {
    const std::lock_guard lock(mutex_);
    open_.push_back(&loop);
    vacancies_ += loop.workers - 1;
    try {
      for (; idle_ < vacancies_; ++idle_) std::thread([this] { help(); }).detach();
    } catch (const std::system_error&) {
      // The system allows no more threads. Those that there are do all of the work.
    }
    for (int helper = 1; helper < loop.workers; ++helper) offered_.notify_one();
  }

  [[noreturn]] void help() {
    while (true) {
      spin_until([&] { return vacancies_ > 0; });
      std::unique_lock lock(mutex_);
      offered_.wait(lock, [&] { return vacancies_ > 0; });
      Loop& loop = *open_.back();
      const int worker = loop.joined++;
      if (loop.joined == loop.workers) open_.pop_back();
      --vacancies_;
      --idle_;
      ++loop.helping;
      lock.unlock();
      loop.work(worker);
      lock.lock();
      ++idle_;
      if (--loop.helping == 0) left_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable offered_, left_;
  std::vector<Loop*> open_;
  std::atomic<int> vacancies_ = 0;
  int idle_ = 0;
};

/// Never destroyed, since its threads never end. The child of a fork has none of them, and starts anew.
Pool& pool() {
  static Pool* current = [] {
    pthread_atfork(nullptr, nullptr, [] { current = new Pool; });
    return new Pool;
  }();
  return *current;
}

thread_local bool is_in_chunk = false;

}  // namespace

void parallel_jobs(int threads, std::size_t count, const WorkerTask& task) {
  Loop loop{task, count, static_cast<int>(std::min<std::size_t>(threads, count))};
  if (loop.workers > 1 && !is_in_chunk) {
    pool().run(loop);
  } else {
    loop.work(0);
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void share_chunks(int threads, std::size_t count, const WorkerTask& task) {
  struct InChunk {
    bool was = std::exchange(is_in_chunk, true);
    ~InChunk() { is_in_chunk = was; }
  };
  parallel_jobs(threads, count, [&](std::size_t index, int worker) {
    const InChunk marked;
    task(index, worker);
  });
}

}  // namespace stratawalk
