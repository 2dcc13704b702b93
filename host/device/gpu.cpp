#include "host/device/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <numeric>

#include "host/core/words.hpp"
#include "host/device/fallback.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

/// About what it costs to start and stop the driver, as measured on an H100.
constexpr double kGpuStartSeconds = 0.5;

double gpu_start_seconds() {
  const char* const chosen = std::getenv("STRATAWALK_GPU_START_SECONDS");
  if (chosen == nullptr) return kGpuStartSeconds;
  if (const std::optional<double> seconds = parse_decimal<double>(chosen); seconds >= 0) return *seconds;
  throw InputError(
      fmt::format("STRATAWALK_GPU_START_SECONDS is '{}'; give a number from 0, or unset it", chosen));
}

void* load(const char* library, std::string_view meaning) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) throw GpuError(fmt::format("{} ({})", meaning, dlerror()));
  return handle;
}

pid_t process_that_loaded = 0;

struct Module {
  Module() { process_that_loaded = getpid(); }

  // The driver comes first, so that a machine without one never maps the large CUDA libraries.
  void* driver = load("libcuda.so.1", "no NVIDIA driver is installed");
  void* kernels = load("libstratawalk_cuda.so", "built without CUDA, or its libraries are missing");
};

const Module& module() {
  static const Module loaded;
  return loaded;
}

int count_gpus() {
  try {
    if (const int count = gpu_table<GpuDeviceTable>().count(); count > 0) return count;
    throw GpuError("CUDA finds no GPU");
  } catch (const GpuError& error) {
    throw InputError(fmt::format("‹gpus›: no usable GPU: {}; leave out ‹gpus›", error.cause()));
  }
}

}  // namespace

std::vector<int> parse_gpus(std::string_view text) {
  std::vector<int> gpus;
  if (text == "all") {
    gpus.resize(count_gpus());
    std::iota(gpus.begin(), gpus.end(), 0);
    return gpus;
  }
  for (const std::string_view part : split(text, ',')) {
    const std::optional<int> gpu = parse_decimal<int>(part);
    if (!gpu) throw InputError(fmt::format("‹gpus› {}: give all, or the GPUs' numbers, as in 0,1", text));
    gpus.push_back(*gpu);
  }
  return gpus;
}

void check_gpus(const RunOptions& run) {
  if (run.gpus.empty()) return;
  if (run.device == DeviceChoice::cpu) throw InputError("‹gpus› contradicts ‹device› cpu; leave out one");
  const int count = count_gpus();
  for (const int gpu : run.gpus) {
    if (gpu >= 0 && gpu < count) continue;
    throw InputError(
        fmt::format("‹gpus›: there is no GPU {}; give all, or numbers from 0 to {}", gpu, count - 1));
  }
}

const void* gpu_symbol(const char* name) {
  void* const kernels = module().kernels;
  if (process_that_loaded != getpid()) {
    throw GpuError("this process is a fork of one that had used the GPU",
                   "start it by spawning, or use ‹device› cpu");
  }
  const void* symbol = dlsym(kernels, name);
  if (symbol == nullptr) throw GpuError(fmt::format("the GPU module lacks {}", name), "reinstall");
  return symbol;
}

void free_on_gpu(int gpu, const std::function<void()>& free) noexcept {
  try {
    call_on_gpu(gpu, free);
  } catch (const GpuError&) {
    // CUDA's calls then fail and do nothing, but the host's memory is still worth freeing.
    if (process_that_loaded == getpid()) free();
  }
}

// Only success is remembered: a GPU that another program has filled may be free for the next job.
GpuDescription open_gpu(int gpu) {
  // This comes before the lock, which a fork may have copied while it was held.
  const GpuDeviceTable& devices = gpu_table<GpuDeviceTable>();
  static std::mutex mutex;
  static std::map<int, GpuDescription> opened;
  const std::lock_guard lock(mutex);
  if (!opened.contains(gpu)) opened.emplace(gpu, call_on_gpu(gpu, devices.open));
  return opened.at(gpu);
}

GpuStatus gpu_status(int gpu) {
  GpuStatus status;
  try {
    module();
    status.cards = 1;
    status.cards = gpu_table<GpuDeviceTable>().count();
    if (status.cards == 0) throw GpuError("CUDA finds no GPU");
    status.gpu = open_gpu(gpu);
  } catch (const GpuError& error) {
    status.problem = error;
  }
  return status;
}

void require_gpu() {
  if (const GpuStatus status = gpu_status(); status.problem)
    throw InputError(fmt::format("‹device› cuda: no usable GPU: {}", status.problem->what()));
}

bool use_gpu(const RunOptions& run, double cpu_seconds) {
  if (run.device == DeviceChoice::cuda) require_gpu();
  if (run.device != DeviceChoice::automatic) return run.device == DeviceChoice::cuda;
  if (std::max(cpu_seconds, 0.0) / thread_count(run.threads) < gpu_start_seconds()) return false;
  const GpuStatus status = gpu_status();
  if (status.problem && status.cards > 0) warn_of_fallback(run, *status.problem);
  return !status.problem;
}

}  // namespace stratawalk
