#include "kernels/common/cpu_teams.hpp"
#include "kernels/rank/engine_on.hpp"

namespace stratawalk::ranking {

std::unique_ptr<Engine> make_cpu_engine(const NearnessGraph& graph, int threads) {
  constexpr u32 kNodesAtATime = 16;
  return std::make_unique<EngineOn<CpuTeams<kNodesAtATime>>>(graph, threads);
}

}  // namespace stratawalk::ranking
