#include "kernels/common/cpu_teams.hpp"
#include "kernels/complexes/engine_on.hpp"

namespace stratawalk::complexes {

std::unique_ptr<Engine> make_cpu_engine(int threads) {
  constexpr u32 kSetsAtATime = 64;
  return std::make_unique<EngineOn<CpuExecutor, CpuTeams<kSetsAtATime>>>(threads);
}

}  // namespace stratawalk::complexes
