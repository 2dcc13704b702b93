#include "kernels/complexes/engine_on.hpp"

namespace stratawalk::complexes {
namespace {

struct CpuDevice : CpuExecutor {
  using CpuExecutor::CpuExecutor;

  u32 team_count(u64) const { return threads(); }

  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items) const {
    parallel_for(static_cast<int>(teams), items, 64,
                 [&](std::size_t item, int worker) { work(SerialTeam{}, worker, static_cast<u32>(item)); });
  }
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(int threads) {
  return std::make_unique<EngineOn<CpuExecutor, CpuDevice>>(threads);
}

}  // namespace stratawalk::complexes
