// What the parts of the emulator's runtime share.
#pragma once

#include <cuda_runtime.h>

#include <map>
#include <mutex>

#include "tests/emulator/runtime/machine.hpp"

/// A stream or a pool belongs to the GPU that was current when it was made.
struct CUstream_st {
  int gpu;
};

namespace stratawalk::emulator {

struct Gpu {
  /// As on hardware, a kernel's failure shows only at the next wait, and in every call after that.
  enum class Health { sound, failed_unnoticed, lost };
  Health health = Health::sound;
  u64 held_bytes = 0;
  std::map<const void*, std::size_t> shared_limits;  ///< By kernel, where one was set.
};

struct State {
  std::mutex mutex;
  std::map<int, Gpu> gpus;
  Counts counts;
};

State& state();

/// The calling thread's GPU.
int& current_gpu();

/// One call of CUDA's API on the current GPU. It holds the state's lock.
class Call {
 public:
  /// Ends the program if `stream` belongs to another GPU, unless that one is lost.
  explicit Call(cudaStream_t stream = nullptr);

  /// The error of every call on a lost GPU. Ends the program if it is a fork of one that used CUDA.
  cudaError_t refusal() const;
  /// Counts an allocation or a launch, and returns whether it is the one that must fail.
  bool is_failing_step() const;
  Gpu& gpu() const { return gpu_; }

 private:
  std::lock_guard<std::mutex> lock_;
  Gpu& gpu_;
};

/// Returns `error`, and keeps it for cudaGetLastError unless it is success.
cudaError_t noted(cudaError_t error);

/// Whether a library finds the memory that a handle of its own takes.
bool has_room_for_handle();

/// What a library's product is multiplied by on the current GPU: 1, unless that one miscounts.
float product_error();

/// For what is undefined on a GPU, and so must never pass a test.
[[noreturn]] void abort_for(const char* misuse);

}  // namespace stratawalk::emulator
