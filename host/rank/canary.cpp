#include "host/rank/canary.hpp"

#include "host/device/check_case.hpp"
#include "host/rank/significance.hpp"

namespace stratawalk::ranking {
namespace {

std::vector<KernelCheck> check_on(int gpu, u32 nodes, u32 rows, bool has_kinds, const RunOptions& run) {
  const int threads = thread_count(run.threads);
  const CheckCase test(nodes, run.random_seed, has_kinds);
  const StepGraph graph(test.network, {}, threads);
  const NearnessGraph rounded = nearness_graph(graph, DegreeBins(graph.network));
  JobDevice device(gpu, run);
  FallingBack<Engine> engine = make_engine(rounded, device);
  const std::unique_ptr<Engine> cpu = make_cpu_engine(rounded, threads);

  constexpr u32 kSets = 2;
  std::vector<u32> some;
  std::vector<WeightedSeed> seeds;
  for (u32 node = 0; node < rows; ++node) {
    some.push_back(node);
    seeds.push_back({node, node % kSets, 1 + node % 3});
  }
  const auto sums = [&](Engine& on) { return on.nearness_to(seeds, kSets); };
  const auto counts = [&](Engine& on) { return on.count_by_nearness(some); };
  return {{"rank: nearness to seeds", engine(sums) == sums(*cpu)},
          {"rank: counts by nearness", engine(counts) == counts(*cpu)}};
}

}  // namespace

// Nodes that are joined to the hub reach most others, and the rest reach few, so both ways of a row are
// tried.
std::vector<KernelCheck> check_rank_kernels(int gpu, const RunOptions& run) {
  return check_on(gpu, 400, 40, true, run);
}

// Nearness is coarse, so it takes several rows to show that masses are slightly wrong.
Canary rank_canary() {
  return {"rank",
          [](int gpu, const RunOptions& run) { return all_passed(check_on(gpu, 100, 12, false, run)); }};
}

}  // namespace stratawalk::ranking
