// The boundary of the GPU module. Each capability exports one constant table of functions, which the
// host finds by the table's `kSymbol`. No CUDA type crosses it.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

/// Defines an exported table: `SW_GPU_EXPORT const Table name{...};`, with name equal to Table::kSymbol.
#define SW_GPU_EXPORT extern "C" __attribute__((visibility("default")))

namespace stratawalk {

/// A GPU could not do what it was asked, and the CPU still might. The message is the cause and the remedy.
class __attribute__((visibility("default"))) GpuError : public std::runtime_error {
 public:
  explicit GpuError(const std::string& cause, const std::string& remedy = "use ‹device› cpu")
      : std::runtime_error(cause + "; " + remedy), cause_length_(cause.size()) {}

  static GpuError out_of_memory() {
    return GpuError("out of GPU memory", "free some, raise ‹gpu_memory›, or use ‹device› cpu");
  }
  /// An error that CUDA or one of its libraries reports in its own words.
  static GpuError reported(const std::string& library, const char* words) {
    return GpuError(library + ": " + words, "run `stratawalk doctor`, or use ‹device› cpu");
  }

  std::string cause() const { return {what(), cause_length_}; }

 private:
  std::size_t cause_length_;
};

struct GpuDescription {
  std::string name;
  int major = 0;
  int minor = 0;
  std::uint64_t memory = 0;
};

struct GpuDeviceTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_device";
  /// Readies this thread's GPU, or throws the reason why it cannot run our kernels.
  GpuDescription (*open)();
  int (*count)();
  /// Makes a GPU the calling thread's. Until then it has the first.
  void (*select)(int gpu);
};

}  // namespace stratawalk
