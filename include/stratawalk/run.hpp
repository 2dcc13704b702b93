#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "stratawalk/options.hpp"

namespace stratawalk {

/// `automatic` takes a GPU where one is usable and the job is large enough to gain, and goes on with the CPU
/// if the GPU fails. `cuda` throws the failure instead.
enum class DeviceChoice { automatic, cpu, cuda };

inline Choices<DeviceChoice> choices_of(DeviceChoice) {
  return {{"auto", DeviceChoice::automatic}, {"cpu", DeviceChoice::cpu}, {"cuda", DeviceChoice::cuda}};
}

struct Progress {
  std::string_view unit;  ///< What is counted, in the plural.
  std::uint64_t done = 0;
  std::uint64_t total = 0;
};

/// Where and how any job runs. Of these, only `random_seed` changes a result.
struct RunOptions {
  DeviceChoice device = DeviceChoice::automatic;
  int threads = 0;  ///< 0: every core.
  std::uint64_t random_seed = 1;
  std::uint64_t gpu_memory = 0;  ///< The most bytes to take on a GPU. 0: what is free.
  /// Called on the caller's thread between steps. It may throw to stop the job.
  std::function<void(const Progress&)> on_progress;
  /// The GPUs that share a scan of any size, by CUDA's numbers. Empty: the first, if `device` takes one.
  /// Jobs other than scans take one GPU, and do not look here.
  std::vector<int> gpus = {};
  /// Called on the caller's thread with one line, when a job goes on without a GPU that failed.
  std::function<void(std::string_view)> on_warning = {};
};

Options describe(RunOptions& options);

/// From `all`, or numbers such as `0,2`.
std::vector<int> parse_gpus(std::string_view text);

/// The number of threads that `RunOptions::threads` stands for.
int thread_count(int requested);

std::string_view version();

}  // namespace stratawalk
