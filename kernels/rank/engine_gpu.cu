#include "kernels/cuda/gpu_teams.cuh"
#include "kernels/cuda/module.hpp"
#include "kernels/rank/engine_on.hpp"

namespace stratawalk::ranking {

constexpr u32 kThreads = 256;  // A warp takes the partners of one of the node's partners.
constexpr u32 kTeamsPerMultiprocessor = 4;
constexpr u32 kMostTeams = 512;  // Each has a mass for every node, and these should stay in the cache.

static std::unique_ptr<Engine> make_gpu_engine(const NearnessGraph& graph, u64 memory) {
  return std::make_unique<EngineOn<GpuTeams<kThreads, kTeamsPerMultiprocessor, kMostTeams>>>(graph, memory);
}

SW_GPU_EXPORT const GpuRankTable stratawalk_gpu_rank{make_gpu_engine};

}  // namespace stratawalk::ranking
