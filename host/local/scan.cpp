#include "host/local/scan.hpp"

#include <cmath>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "host/core/stopwatch.hpp"
#include "host/local/task.hpp"

namespace stratawalk {
namespace {

/// Progress, checkpoints and Ctrl-C all wait for a batch to end, so long walks go few at a time.
BatchLimits prepare(Engine& engine, const Scan& scan) {
  BatchLimits limits = engine.prepare(scan.planner.plan());
  if (scan.planner.plan().exact) return limits;
  const double seconds = scan.planner.cpu_seconds(scan.sets) - scan.planner.cpu_seconds({});
  const double walks_in_a_second = static_cast<double>(scan.sets.size()) / std::max(seconds, 1e-9);
  const double by_a_team = std::max(2.0, std::floor(walks_in_a_second));
  limits.queries = static_cast<u32>(std::min<double>(limits.queries, limits.teams * by_a_team));
  return limits;
}

/// A plan grows with its batches, so each engine has its own.
Planner planner_for(Engine& engine, Scan& scan) {
  Planner planner = scan.planner;
  planner.start_by(engine.state_weights());
  if (!planner.needs_scale() || scan.sets.empty()) return planner;
  if (!scan.survey) scan.survey = survey_scale(planner.weighted(), engine);
  planner.set_scale(scan.survey->scale);
  return planner;
}

/// Gives the sink each TaskResult from `next()`, until all sets are done.
template <class Next>
void deliver(Scan& scan, const Next& next) {
  ScanReport& report = scan.report;
  while (true) {
    if (scan.run.on_progress) scan.run.on_progress({"seeds", report.searched, scan.sets.size()});
    if (report.searched == scan.sets.size()) return;
    const TaskResult result = next();
    report.searched += result.sets;
    report.drawn_moves += result.drawn_moves;
    report.communities += result.communities.size();
    for (const Community& community : result.communities) report.members += community.members.size();
    scan.sink(result.communities);
  }
}

/// Hands batches to engines as they fall free, and their communities to one reader, in order.
class Dispatcher {
 public:
  Dispatcher(std::span<const SeedSet> sets, std::size_t engines) : rest_(sets), most_ahead_(4 * engines) {}

  /// Answers batches until there are none left, or one fails.
  void serve(Engine& engine, Planner planner, const BatchLimits& limits, int threads) noexcept {
    std::unique_lock lock(mutex_);
    for (double seconds = 0;; busiest_seconds_ = std::max(busiest_seconds_, seconds)) {
      changed_.wait(lock, [&] { return rest_.empty() || results_.size() < most_ahead_; });
      if (rest_.empty()) return;
      const Stopwatch searching;
      Slot& slot = results_.emplace_back();
      Slot filled;
      try {
        const Task task(planner, rest_, limits);
        rest_ = rest_.subspan(task.size());
        lock.unlock();
        filled.result = task.answer(engine, threads);
      } catch (...) {
        filled.failure = std::current_exception();
      }
      if (!lock.owns_lock()) lock.lock();
      slot = std::move(filled);
      changed_.notify_all();
      if (slot.failure) return;
      seconds += searching.seconds();
    }
  }

  TaskResult next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !results_.empty() && (results_[0].result || results_[0].failure); });
    if (results_[0].failure) std::rethrow_exception(results_[0].failure);
    TaskResult result = *std::move(results_[0].result);
    results_.pop_front();
    changed_.notify_all();
    return result;
  }

  /// Once no engine is being served.
  double busiest_seconds() const { return busiest_seconds_; }

  void stop() {
    const std::lock_guard lock(mutex_);
    rest_ = {};
    changed_.notify_all();
  }

 private:
  /// Empty while its batch is being answered.
  struct Slot {
    std::optional<TaskResult> result;
    std::exception_ptr failure;
  };

  std::span<const SeedSet> rest_;
  std::size_t most_ahead_;  ///< Bounds the memory that waits for a slow engine or a slow reader.
  std::deque<Slot> results_;
  double busiest_seconds_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace

void Scan::finish_on(Engine& engine) {
  const Stopwatch preparing;
  Planner growing = planner_for(engine, *this);
  const BatchLimits limits = prepare(engine, *this);
  report.model_seconds += preparing.seconds();
  deliver(*this, [&] {
    const Stopwatch searching;
    TaskResult result =
        Task(growing, sets.subspan(report.searched), limits).answer(engine, thread_count(run.threads));
    report.search_seconds += searching.seconds();
    return result;
  });
}

void Scan::finish_on_each(std::span<Engine* const> engines) {
  const std::span<const SeedSet> rest = sets.subspan(report.searched);
  const int threads = std::max(1, thread_count(run.threads) / static_cast<int>(engines.size()));
  Dispatcher dispatcher(rest, engines.size());
  std::vector<std::jthread> servers;
  std::exception_ptr failure;
  try {
    for (Engine* engine : engines) {
      const Planner own = planner_for(*engine, *this);
      BatchLimits limits = prepare(*engine, *this);
      // Two batches an engine, at least, so that a short scan is shared too.
      limits.queries = std::clamp<std::size_t>(divide_up(rest.size(), 2 * engines.size()), 1, limits.queries);
      servers.emplace_back([&, engine, own, limits] { dispatcher.serve(*engine, own, limits, threads); });
    }
    deliver(*this, [&] { return dispatcher.next(); });
  } catch (...) {
    failure = std::current_exception();
    dispatcher.stop();
  }
  servers.clear();
  report.search_seconds += dispatcher.busiest_seconds();
  for (Engine* engine : engines) engine->finish();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stratawalk
