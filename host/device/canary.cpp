#include "host/device/canary.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "host/device/gpu.hpp"

namespace stratawalk {
namespace {

/// Some engines size their scratch by what they may take, and zeroing more would take most of a canary's
/// time.
constexpr std::uint64_t kCanaryBytes = 8 << 20;

struct Record {
  std::set<std::string> tried;
  bool was_wrong = false;
};

}  // namespace

void require_canary(int gpu, const Canary& canary, const RunOptions& run) {
  open_gpu(gpu);
  static std::mutex mutex;
  static std::map<int, Record> records;
  std::unique_lock lock(mutex);
  Record& record = records[gpu];
  if (!record.was_wrong && !record.tried.contains(canary.kind)) {
    RunOptions tiny;
    tiny.device = DeviceChoice::cuda;
    tiny.threads = 1;
    tiny.gpu_memory = run.gpu_memory == 0 ? kCanaryBytes : std::min(run.gpu_memory, kCanaryBytes);
    lock.unlock();  // Several GPUs are tried at once.
    const bool agrees = canary.agrees(gpu, tiny);
    lock.lock();
    record.was_wrong = record.was_wrong || !agrees;
    record.tried.insert(canary.kind);
  }
  if (record.was_wrong) throw wrong_answer_error();
}

GpuError wrong_answer_error() {
  return GpuError("the GPU gave a wrong answer in a check (run `stratawalk doctor` to see which kernels do)");
}

}  // namespace stratawalk
