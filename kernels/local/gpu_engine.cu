// Gives TeamEngine a GPU to run on.
#include <optional>

#include "kernels/cuda/module.hpp"
#include "kernels/cuda/sparse.cuh"
#include "kernels/local/build/gpu_products.cuh"
#include "kernels/local/team_engine.hpp"

namespace stratawalk {
namespace {

constexpr u32 kResidentThreads = 1024;  // More would leave the walk too few registers.

// Blocks stay resident and take items as they fall free, so scratch memory is per block, not per item.
template <class Work>
__global__ void __launch_bounds__(Work::kThreads, kResidentThreads / Work::kThreads)
    team_kernel(Work work, u32 items, u32* taken) {
  __shared__ u32 next;
  const BlockTeam<Work::kThreads> team;
  while (true) {
    team.once([&] { next = atomicAdd(taken, 1); });
    const u32 item = team.read(next);
    if (item >= items) return;
    work(team, blockIdx.x, item, dynamic_shared_words());
  }
}

}  // namespace

class GpuDevice : public GpuExecutor {
 public:
  using GpuExecutor::GpuExecutor;

  /// Little enough for two blocks on a multiprocessor to leave it a quarter as cache, or else 48 KB.
  u32 fast_words() const {
    constexpr int kStaticBytes = 1024;  // The kernel's own, for reductions.
    return (std::max(48 << 10, gpu_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / 8 * 3) -
            kStaticBytes) /
           sizeof(u32);
  }

  template <class Work>
  u32 resident_teams(u32 words) const {
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel<Work>(), Work::kThreads,
                                                        words * sizeof(u32)));
    return std::max(blocks, 1) * gpu_attribute(cudaDevAttrMultiProcessorCount);
  }

  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items, u32 words) const {
    const Array<u32> taken = zeros<u32>(1);
    launch(kernel<Work>(), {teams, Work::kThreads, words * sizeof(u32)}, work, items, taken.data());
  }

  bool drives_display() const { return gpu_attribute(cudaDevAttrKernelExecTimeout) != 0; }

  DenseProduct product(const Transitions& model, const InArcs& in, const float* input, float* output,
                       u32 width) const {
    if (!sparse_) sparse_.emplace(*this);
    return {*sparse_,
            {model.states, model.states, model.arcs, in.begin, in.source, in.chance},
            input,
            output,
            width};
  }

 private:
  /// The limit on shared memory belongs to the kernel, which all threads share. So it is always the largest.
  template <class Work>
  auto kernel() const {
    check(cudaFuncSetAttribute(team_kernel<Work>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               fast_words() * sizeof(u32)));
    return team_kernel<Work>;
  }

  mutable std::optional<Sparse> sparse_;
};

static std::unique_ptr<Engine> make_gpu_engine(const Network& network, const ModelSettings& settings,
                                               u64 memory) {
  return std::make_unique<TeamEngine<GpuDevice>>(network, settings, memory);
}

SW_GPU_EXPORT const GpuLocalTable stratawalk_gpu_local{make_gpu_engine, masked_square_on_gpu,
                                                       library_product_on_gpu};

}  // namespace stratawalk
