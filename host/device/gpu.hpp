// Finds the GPUs, loading the CUDA module on first use, and makes calls on them.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "kernels/cuda/module.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {

struct GpuStatus {
  std::optional<GpuDescription> gpu;
  std::optional<GpuError> problem;  ///< Why there is none to use.
  int cards = 0;  ///< How many the machine has. With a driver that CUDA cannot use, that is taken to be one.
};

/// Starts a GPU, unless it has been started. Throws GpuError if it cannot run our kernels.
GpuDescription open_gpu(int gpu);

/// The same, without throwing.
GpuStatus gpu_status(int gpu = 0);

/// Throws InputError unless the first GPU is usable.
void require_gpu();

/// Throws InputError unless each GPU that is named is there.
void check_gpus(const RunOptions& run);

/// Whether a job that would take one CPU thread about `cpu_seconds` starts on the first GPU.
/// Throws InputError where `cuda` was asked for and there is none.
bool use_gpu(const RunOptions& run, double cpu_seconds);

const void* gpu_symbol(const char* name);

/// A capability's table of functions in the module. Throws GpuError where there is no driver or no module,
/// and in a fork of a process that has used the module, since CUDA does not survive that.
template <class Table>
const Table& gpu_table() {
  return *static_cast<const Table*>(gpu_symbol(Table::kSymbol));
}

/// Returns `call()`, made with `gpu` as the current one. That choice belongs to a thread, and the caller's
/// may be in other use, so the call runs on a new thread. Whatever goes wrong in it is thrown as a GpuError.
template <class Call>
auto call_on_gpu(int gpu, const Call& call) {
  const GpuDeviceTable& devices = gpu_table<GpuDeviceTable>();
  try {
    return std::async(std::launch::async,
                      [&] {
                        devices.select(gpu);
                        return call();
                      })
        .get();
  } catch (const GpuError&) {
    throw;
  } catch (const std::exception& error) {
    throw GpuError(error.what());
  }
}

/// Calls `free` as `call_on_gpu` would, but also on a GPU that is lost. A fork leaves what it has inherited.
void free_on_gpu(int gpu, const std::function<void()>& free) noexcept;

/// Owns an object of the GPU module, which is made, called and destroyed on one GPU.
template <class Object>
class OnGpu {
 public:
  template <class Make>
  OnGpu(int gpu, const Make& make) : gpu_(gpu), object_(call_on_gpu(gpu, make).release()) {}

  ~OnGpu() {
    free_on_gpu(gpu_, [this] { delete object_; });
  }
  OnGpu(const OnGpu&) = delete;
  OnGpu& operator=(const OnGpu&) = delete;

  /// Returns `call(object)`.
  template <class Call>
  auto operator()(const Call& call) const {
    return call_on_gpu(gpu_, [&] { return call(*object_); });
  }

  /// For the members that do not call CUDA.
  Object& on_host() const { return *object_; }

 private:
  int gpu_;
  Object* object_;
};

}  // namespace stratawalk
