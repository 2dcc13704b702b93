// Usage: planted_faults NAME. Runs a kernel with one known fault, which the emulator or a sanitizer must
// catch. With `none` it runs the same kernel whole, which they must let pass.
#include <cstdio>
#include <map>
#include <string>

#include "kernels/cuda/executor.cuh"

namespace stratawalk {
namespace {

constexpr u32 kThreads = 64, kBlocks = 2;

enum class Fault { none, dropped_barrier, dropped_warp_barrier, split_barrier, plain_addition, overrun };

/// Each thread passes its number to the next warp, and that to a neighbouring lane. All are then summed.
__global__ void pass_and_sum(Fault fault, u32* sum) {
  __shared__ u32 by_warp[kThreads], by_lane[kThreads];
  by_warp[threadIdx.x] = threadIdx.x;
  if (fault == Fault::split_barrier && threadIdx.x == 0) {
    __syncthreads();
  } else if (fault != Fault::dropped_barrier) {
    __syncthreads();
  }
  by_lane[threadIdx.x] = by_warp[(threadIdx.x + WarpLane::count) % kThreads];
  if (fault != Fault::dropped_warp_barrier) __syncwarp();
  const u32 total = BlockTeam<kThreads>{}.sum(kThreads, [&](u32 thread) { return by_lane[thread ^ 1]; });
  if (threadIdx.x != 0) return;
  if (fault == Fault::plain_addition) {
    *sum += total;  // Only blocks race here.
  } else {
    atomicAdd(fault == Fault::overrun ? sum + blockIdx.x : sum, total);
  }
}

}  // namespace
}  // namespace stratawalk

int main(int /*argc*/, char** argv) {
  using namespace stratawalk;
  const std::map<std::string, Fault> faults{{"none", Fault::none},
                                            {"dropped_barrier", Fault::dropped_barrier},
                                            {"dropped_warp_barrier", Fault::dropped_warp_barrier},
                                            {"split_barrier", Fault::split_barrier},
                                            {"plain_addition", Fault::plain_addition},
                                            {"overrun", Fault::overrun}};
  const GpuExecutor executor(0);
  const GpuArray<u32> sum = executor.zeros<u32>(1);
  executor.launch(pass_and_sum, {kBlocks, kThreads}, faults.at(argv[1]), sum.data());
  const bool is_right = executor.download(sum.data(), 1)[0] == kBlocks * kThreads * (kThreads - 1) / 2;
  std::puts(is_right ? "the right sum" : "a wrong sum");
}
