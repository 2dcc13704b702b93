#include "kernels/complexes/engine_on.hpp"
#include "kernels/cuda/gpu_teams.cuh"
#include "kernels/cuda/module.hpp"

namespace stratawalk::complexes {

constexpr u32 kThreads = 64;  // Most nodes have fewer arcs, and barriers between two warps are cheap.
constexpr u32 kTeamsPerMultiprocessor = 16;  // More would leave a search too few registers.
constexpr u32 kMostTeams = 2048;

static std::unique_ptr<Engine> make_gpu_engine(u64 memory) {
  return std::make_unique<EngineOn<GpuExecutor, GpuTeams<kThreads, kTeamsPerMultiprocessor, kMostTeams>>>(
      memory);
}

SW_GPU_EXPORT const GpuComplexesTable stratawalk_gpu_complexes{make_gpu_engine};

}  // namespace stratawalk::complexes
