#include "host/device/gpu.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

// About what it costs to start and stop the driver.
constexpr double kGpuStartSeconds = 0.5;

void* load(const char* library, std::string_view meaning) {
  void* handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) throw std::runtime_error(fmt::format("{} ({})", meaning, dlerror()));
  return handle;
}

GpuStatus find_gpu() {
  try {
    // The driver comes first, so that a machine without one never maps the large CUDA libraries.
    load("libcuda.so.1", "no NVIDIA driver is installed");
    return {gpu_table<GpuDeviceTable>().open(), ""};
  } catch (const std::runtime_error& error) {
    return {std::nullopt, error.what()};
  }
}

}  // namespace

const void* gpu_symbol(const char* name) {
  static void* const module =
      load("libstratawalk_cuda.so", "built without CUDA, or its libraries are missing");
  const void* symbol = dlsym(module, name);
  if (symbol == nullptr) throw std::runtime_error(fmt::format("the GPU module lacks {}; reinstall", name));
  return symbol;
}

const GpuStatus& gpu_status() {
  static const GpuStatus status = find_gpu();
  return status;
}

bool use_gpu(const RunOptions& run, double cpu_seconds) {
  if (run.device == DeviceChoice::cpu) return false;
  if (run.device == DeviceChoice::automatic) {
    return cpu_seconds / thread_count(run.threads) > kGpuStartSeconds && gpu_status().gpu.has_value();
  }
  if (gpu_status().gpu) return true;
  throw InputError(fmt::format("--device cuda: no usable GPU: {}; use --device cpu", gpu_status().problem));
}

std::string device_name(const RunOptions& run, bool on_gpu) {
  if (on_gpu) return fmt::format("cuda ({})", gpu_status().gpu->name);
  const int threads = thread_count(run.threads);
  return fmt::format("cpu ({} thread{})", threads, threads == 1 ? "" : "s");
}

}  // namespace stratawalk
