#include "kernels/complexes/engine_on.hpp"
#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/module.hpp"

namespace stratawalk::complexes {
namespace {

constexpr u32 kThreads = 64;  // Most nodes have fewer arcs, and barriers between two warps are cheap.
constexpr u32 kTeamsPerMultiprocessor = 16;  // More would leave a search too few registers.
constexpr u32 kMostTeams = 2048;

template <class Work>
__global__ void __launch_bounds__(kThreads, kTeamsPerMultiprocessor)
    node_set_team_kernel(Work work, u32 items) {
  for (u32 item = blockIdx.x; item < items; item += gridDim.x) work(BlockTeam<kThreads>{}, blockIdx.x, item);
}

}  // namespace

struct GpuDevice : GpuExecutor {
  using GpuExecutor::GpuExecutor;

  u32 team_count(u64 bytes_each) const {
    return static_cast<u32>(std::clamp<u64>(free_bytes() / 2 / bytes_each, 1, u64{kMostTeams}));
  }

  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items) const {
    launch(node_set_team_kernel<Work>, {std::min(teams, items), kThreads}, work, items);
  }
};

static std::unique_ptr<Engine> make_gpu_engine(u64 memory) {
  return std::make_unique<EngineOn<GpuExecutor, GpuDevice>>(memory);
}

SW_GPU_EXPORT const GpuComplexesTable stratawalk_gpu_complexes{make_gpu_engine};

}  // namespace stratawalk::complexes
