// Whole runs share no barrier, so they use cores better than the steps of one run do, and on a GPU their
// streams fill it where one run's small kernels would not.
#include <algorithm>
#include <atomic>
#include <optional>

#include "host/device/fallback.hpp"
#include "host/hidden/hirhide.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk::hidden {
namespace {

/// Each engine has its own weakened and merged graphs; all together hold no more arcs than this.
constexpr u64 kMostArcsAtOnce = u64{1} << 27;

/// A generous bound on what one engine takes on a GPU: the graph with its weakened and merged copies, each
/// level's labels and sums, and room for the pool to grow.
u64 engine_bytes(const Graph& graph) {
  constexpr u64 kBytesPerArc = 96, kBytesPerNode = 256, kSpareBytes = 256 << 20;
  return kBytesPerArc * graph.arc_target.size() + kBytesPerNode * graph.node_count() + kSpareBytes;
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

  std::atomic<u64> detections = 0;
  std::atomic<bool> has_failed = false;
  std::vector<std::optional<HirHide>> engines(workers);
  parallel_jobs(workers, jobs, [&](std::size_t index, int worker) {
    const auto on_detection = [&, is_caller = worker == 0] {
      if (has_failed) throw Stopped{};
      const u64 done = detections++;
      if (is_caller && run.on_progress) run.on_progress({"detections", done, most_detections});
    };
    try {
      if (!engines[worker]) engines[worker].emplace(graph, options, placement, on_detection);
      job(*engines[worker], index);
    } catch (const Stopped&) {
      // Another run has failed, and that failure is the one to report.
    } catch (...) {
      has_failed = true;
      throw;
    }
  });
}

}  // namespace stratawalk::hidden
