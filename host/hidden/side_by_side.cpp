// Whole runs share no barrier, so they use cores better than the steps of one run do, and on a GPU their
// streams fill it where one run's small kernels would not.
#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

#include "host/device/fallback.hpp"
#include "host/hidden/hirhide.hpp"

namespace stratawalk::hidden {
namespace {

/// Each engine has its own weakened and merged graphs; all together hold no more arcs than this.
constexpr u64 kMostArcsAtOnce = u64{1} << 27;

/// A generous bound on what one engine takes on a GPU.
u64 engine_bytes(const Graph& graph) {
  return 96 * graph.arc_target.size() + 256 * u64{graph.node_count()} + (u64{256} << 20);
}

struct Stopped {};

}  // namespace

void run_side_by_side(const Graph& graph, const HiddenOptions& options, JobDevice& device, std::size_t jobs,
                      u64 most_detections, const std::function<void(HirHide&, std::size_t)>& job) {
  const RunOptions& run = device.run();
  const int threads = thread_count(run.threads);
  u64 most = kMostArcsAtOnce / (graph.arc_target.size() + 1);
  if (device.is_on_gpu()) {
    const u64 memory = run.gpu_memory != 0 ? run.gpu_memory : open_gpu(device.gpu()).memory / 4;
    most = options.base == Base::link ? 1 : memory / engine_bytes(graph);
  }
  const int workers =
      static_cast<int>(std::max<u64>(1, std::min<u64>({jobs, most, static_cast<u64>(threads)})));
  const Placement placement{&device, threads / workers, run.gpu_memory / workers};

  std::atomic<std::size_t> next_job = 0;
  std::atomic<u64> detections = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&](bool is_caller) {
    try {
      HirHide hirhide(graph, options, placement, [&] {
        if (failed) throw Stopped{};
        const u64 done = detections++;
        if (is_caller && run.on_progress) run.on_progress({"detections", done, most_detections});
      });
      for (std::size_t index = next_job++; index < jobs && !failed; index = next_job++) job(hirhide, index);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    // Not OpenMP's threads, inside which a detector's own parallel loops would run on one.
    std::vector<std::jthread> others;
    for (int worker = 1; worker < workers; ++worker) others.emplace_back(work, false);
    work(true);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stratawalk::hidden
