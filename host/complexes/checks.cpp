#include "host/complexes/checks.hpp"

#include "host/complexes/ranking.hpp"
#include "host/device/gpu.hpp"
#include "host/local/checks.hpp"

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

std::vector<KernelCheck> check_complex_kernels(const RunOptions& run) {
  return compare_with_cpu(*gpu_table<GpuComplexesTable>().make_engine(run.gpu_memory),
                          CheckCase(200, run.random_seed).network, run);
}

}  // namespace stratawalk::complexes
