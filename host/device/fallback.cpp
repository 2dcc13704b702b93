#include "host/device/fallback.hpp"

#include <fmt/format.h>

#include <utility>

namespace stratawalk {

void warn_of_fallback(const RunOptions& run, const GpuError& error) {
  if (run.on_warning) run.on_warning(fmt::format("{}; going on with the CPU", error.cause()));
}

std::string cpu_name(const RunOptions& run) {
  const int threads = thread_count(run.threads);
  return fmt::format("cpu ({} thread{})", threads, threads == 1 ? "" : "s");
}

std::string gpu_name(const std::string& cards, bool then_cpu, const RunOptions& run) {
  return fmt::format("cuda ({}){}", cards, then_cpu ? ", then " + cpu_name(run) : "");
}

JobDevice::JobDevice(const RunOptions& run, double cpu_seconds, const Canary& canary)
    : run_(run), may_give_up_(run.device != DeviceChoice::cuda) {
  if (!use_gpu(run, cpu_seconds)) return;
  try {
    require_canary(gpu_, canary, run);
    card_ = open_gpu(gpu_).name;
  } catch (const GpuError& error) {
    give_up(error);
  }
}

JobDevice::JobDevice(int gpu, const RunOptions& run) : run_(run), gpu_(gpu), card_(open_gpu(gpu).name) {}

bool JobDevice::is_on_gpu() {
  if (!has_failed_) return !card_.empty();
  warn_once();
  return false;
}

// Whichever thread saw the failure, the caller hears of it on its own.
void JobDevice::warn_once() {
  if (std::this_thread::get_id() == caller_ && !std::exchange(has_warned_, true))
    warn_of_fallback(run_, *failure_);
}

void JobDevice::give_up(const GpuError& error) {
  if (!may_give_up_) throw GpuError(error);
  std::call_once(first_failure_, [&] { failure_ = error; });
  has_failed_ = true;
  warn_once();
}

std::string JobDevice::name() {
  const bool ended_on_gpu = is_on_gpu();
  return card_.empty() ? cpu_name(run_) : gpu_name(card_, !ended_on_gpu, run_);
}

}  // namespace stratawalk
