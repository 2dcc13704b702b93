// A GPU's executor for work that is written for teams. kernels/common/cpu_teams.hpp documents the members.
#pragma once

#include "kernels/cuda/executor.cuh"

namespace stratawalk {

template <u32 kThreads, u32 kTeamsPerMultiprocessor, class Work>
__global__ void __launch_bounds__(kThreads, kTeamsPerMultiprocessor) item_team_kernel(Work work, u32 items) {
  for (u32 item = blockIdx.x; item < items; item += gridDim.x) work(BlockTeam<kThreads>{}, blockIdx.x, item);
}

template <u32 kThreads, u32 kTeamsPerMultiprocessor, u32 kMostTeams>
struct GpuTeams : GpuExecutor {
  using GpuExecutor::GpuExecutor;

  u32 team_count(u64 bytes_each) const {
    return static_cast<u32>(std::clamp<u64>(free_bytes() / 2 / bytes_each, 1, u64{kMostTeams}));
  }

  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items) const {
    launch(item_team_kernel<kThreads, kTeamsPerMultiprocessor, Work>, {std::min(teams, items), kThreads},
           work, items);
  }
};

}  // namespace stratawalk
