// The CPU's executor for work that is written for teams; kernels/cuda/gpu_teams.cuh has the same members.
#pragma once

#include "kernels/common/cpu_executor.hpp"

namespace stratawalk {

/// Each thread is a team, and takes `kGrain` items at a time.
template <u32 kGrain>
struct CpuTeams : CpuExecutor {
  using CpuExecutor::CpuExecutor;

  /// How many teams to make room for, given the bytes that each needs.
  u32 team_count(u64) const { return threads(); }

  /// Calls `work(team, team's number, item)` for each item.
  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items) const {
    parallel_for(static_cast<int>(teams), items, kGrain,
                 [&](std::size_t item, int worker) { work(SerialTeam{}, worker, static_cast<u32>(item)); });
  }
};

}  // namespace stratawalk
