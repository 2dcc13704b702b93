#include "host/complexes/canary.hpp"

#include "host/complexes/placement.hpp"
#include "host/complexes/ranking.hpp"
#include "host/device/check_case.hpp"

namespace stratawalk::complexes {

std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Network& network, const RunOptions& run) {
  const int threads = thread_count(run.threads);
  const std::unique_ptr<Engine> cpu = make_cpu_engine(threads);
  const Graph graph = sum_layers(network, threads);
  const Views views = make_views(graph, true, *cpu, threads);
  const Pool pool = grow_candidates(views, {}, *cpu, run);
  return {{"complexes: shared neighbours", make_views(graph, true, engine, threads) == views},
          {"complexes: searches", grow_candidates(views, {}, engine, run) == pool},
          {"complexes: measures", merits(views, pool, {}, engine) == merits(views, pool, {}, *cpu)}};
}

static std::vector<KernelCheck> check_on(int gpu, u32 nodes, const RunOptions& run) {
  JobDevice device(gpu, run);
  return compare_with_cpu(*make_engine(device), CheckCase(nodes, run.random_seed).network, run);
}

std::vector<KernelCheck> check_complex_kernels(int gpu, const RunOptions& run) {
  return check_on(gpu, 200, run);
}

Canary complexes_canary() {
  return {"complexes", [](int gpu, const RunOptions& run) { return all_passed(check_on(gpu, 8, run)); }};
}

}  // namespace stratawalk::complexes
