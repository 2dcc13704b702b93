// Under the automatic device, a job whose GPU fails goes on from that step on the CPU. Both give the same
// bytes for each step, so the result does not show where that was.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "host/device/canary.hpp"
#include "host/device/gpu.hpp"

namespace stratawalk {

/// Gives the one line that says why a job goes on with the CPU.
void warn_of_fallback(const RunOptions& run, const GpuError& error);

/// For people: the CPU and its threads.
std::string cpu_name(const RunOptions& run);

/// For people: a job's GPUs, and then the CPU if that took over.
std::string gpu_name(const std::string& cards, bool then_cpu, const RunOptions& run);

/// Where one job runs. Its threads share it, and all leave the GPU once one has seen it fail.
class JobDevice {
 public:
  /// Takes the first GPU if `use_gpu` says so and the canary passes. The options must outlive it.
  JobDevice(const RunOptions& run, double cpu_seconds, const Canary& canary);
  /// For checks: that GPU, untried, and its failures are thrown.
  JobDevice(int gpu, const RunOptions& run);

  const RunOptions& run() const { return run_; }
  int gpu() const { return gpu_; }
  bool is_on_gpu();
  /// Moves the job to the CPU, or throws the error where the GPU was demanded.
  void give_up(const GpuError& error);
  /// For people, when the job is done: where it ran.
  std::string name();

 private:
  void warn_once();

  const RunOptions& run_;
  int gpu_ = 0;
  bool may_give_up_ = false;
  std::string card_;  ///< Empty unless the job started on a GPU.
  std::thread::id caller_ = std::this_thread::get_id();
  std::once_flag first_failure_;
  std::atomic<bool> has_failed_ = false;
  std::optional<GpuError> failure_;
  bool has_warned_ = false;
};

/// An engine that is on the job's GPU for as long as the job is, and then is made anew on the CPU.
/// For one thread at a time.
template <class Engine>
class FallingBack {
 public:
  using Make = std::function<std::unique_ptr<Engine>()>;

  /// `make_on_cpu` must bring its engine to where the calls so far have brought the GPU's.
  FallingBack(JobDevice& device, Make make_on_gpu, Make make_on_cpu)
      : device_(device), make_on_gpu_(std::move(make_on_gpu)), make_on_cpu_(std::move(make_on_cpu)) {}

  /// Returns `call(engine)`. A call that fails on the GPU is made again on the CPU.
  template <class Call>
  auto operator()(const Call& call) {
    if (device_.is_on_gpu()) {
      try {
        if (!gpu_) gpu_.emplace(device_.gpu(), make_on_gpu_);
        return (*gpu_)(call);
      } catch (const GpuError& error) {
        device_.give_up(error);
      }
    }
    gpu_.reset();
    if (!cpu_) cpu_ = make_on_cpu_();
    return call(*cpu_);
  }

  /// The engine that took the last call, for members that do not call CUDA.
  Engine& last() const { return gpu_ ? gpu_->on_host() : *cpu_; }

 private:
  JobDevice& device_;
  Make make_on_gpu_, make_on_cpu_;
  std::optional<OnGpu<Engine>> gpu_;
  std::unique_ptr<Engine> cpu_;
};

}  // namespace stratawalk
