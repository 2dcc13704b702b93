#include "host/hidden/canary.hpp"

#include <algorithm>
#include <tuple>

#include "host/core/random_stream.hpp"
#include "host/device/fallback.hpp"
#include "host/hidden/link_communities.hpp"

namespace stratawalk::hidden {
namespace {

std::vector<u32> mixed_factors(const Cover& cover) {
  std::vector<u32> factors(cover.count());
  for (u32 label = 0; label < cover.count(); ++label) factors[label] = kWholeFactor / 4 * (label % 5);
  return factors;
}

/// Each community of a partition, and its union with the next.
Cover overlapping_cover(const Cover& partition) {
  std::vector<Members> communities = members_of(partition);
  for (u32 label = 0; label + 1 < partition.count(); label += 2) {
    Members both;
    std::merge(communities[label].begin(), communities[label].end(), communities[label + 1].begin(),
               communities[label + 1].end(), std::back_inserter(both));
    communities.push_back(std::move(both));
  }
  return make_cover(static_cast<u32>(partition.labels.size()), communities);
}

/// The square of a small graph's pattern, left of the diagonal. Clusters may well survive an error in it.
std::vector<double> lower_square(Graph graph, const Placement& placement) {
  graph.arc_weight.clear();
  const std::size_t nodes = graph.node_count();
  std::vector<double> square(nodes * nodes);
  const std::unique_ptr<Squarer> squarer = make_squarer(graph, placement);
  squarer->prepare(0, nodes);
  for (NodeId row = 0; row < nodes; ++row) squarer->add_row(row, &square[row * nodes]);
  return square;
}

}  // namespace

Graph hidden_check_graph(u32 nodes, bool weighted, u64 random_seed) {
  RandomStream random(random_seed);
  const std::vector<NodeId> shuffled = random.permutation(nodes);
  LayerEdges layer;
  for (u32 first = 0; first + 20 <= nodes; first += 20) {
    add_random_edges(std::span(shuffled).subspan(first, 20), 0.3, random, layer.edges);
  }
  add_random_edges(shuffled, 2.0 / nodes, random, layer.edges);
  for (u32 hub = 0, degree = nodes; degree > 20; ++hub, degree /= 3) {
    for (u32 at = 0; at < degree; ++at) layer.edges.push_back({hub, shuffled[at]});
  }
  while (weighted && layer.weights.size() < layer.edges.size())
    layer.weights.push_back(0.1 + random.uniform());
  return sum_layers(make_network(numbered_names("G", nodes + 1), {layer}, 1), 1);
}

std::vector<KernelCheck> compare_with_cpu(Engine& engine, const Graph& graph, int threads) {
  const std::unique_ptr<Engine> cpu = make_cpu_engine(graph, threads);
  std::vector<KernelCheck> checks;
  const auto check = [&](const std::string& name, const auto& work) {
    cpu->restore();
    engine.restore();
    checks.push_back({name + (graph.arc_weight.empty() ? "" : ", weighted"), work(*cpu) == work(engine)});
  };
  check("Louvain", [](Engine& on) { return on.cluster(Objective::modularity, 1, 1); });
  check("Leiden", [](Engine& on) { return on.cluster(Objective::connected_modularity, 1, 2); });
  check("Infomap", [](Engine& on) { return on.cluster(Objective::map_equation, 1, 3); });

  const Cover partition = cpu->cluster(Objective::modularity, 1, 4);
  check("subdividing in one batch", [&](Engine& on) {
    on.confine(partition);
    const Cover by_modularity = on.cluster(Objective::modularity, 0.8F, 5);
    return std::pair(by_modularity, on.cluster(Objective::map_equation, 1, 6));
  });
  for (const Cover& cover : {partition, overlapping_cover(partition)}) {
    check(cover.is_partition() ? "weakening" : "weakening with overlaps", [&](Engine& on) {
      on.weaken(cover, mixed_factors(cover), false, 0);
      const Graph scaled = on.download();
      on.weaken(cover, mixed_factors(cover), true, 7);
      const CoverWeights weights = on.measure(cover);
      return std::tuple(scaled, on.download(), weights);
    });
  }
  return checks;
}

std::vector<KernelCheck> check_hidden_kernels(int gpu, const RunOptions& run) {
  JobDevice device(gpu, run);
  const Placement on_cpu{nullptr, thread_count(run.threads)};
  const Placement on_gpu{&device, on_cpu.threads, run.gpu_memory};
  const Graph graph = hidden_check_graph(3000, true, run.random_seed);
  std::vector<KernelCheck> checks = compare_with_cpu(*make_engine(graph, on_gpu), graph, on_cpu.threads);
  checks.push_back(
      {"Link Communities, by SpGEMM", link_communities(graph, on_gpu) == link_communities(graph, on_cpu)});
  return checks;
}

Canary hidden_canary(Base base) {
  const auto agrees = [base](int gpu, const RunOptions& run) {
    const Graph graph = hidden_check_graph(24, true, run.random_seed);
    HiddenOptions options;
    options.base = base;
    const auto detect_and_weaken = [&](const Placement& placement) {
      const std::unique_ptr<Engine> engine = make_engine(graph, placement);
      const Cover cover = make_detector(*engine, graph, options, placement)->detect(run.random_seed);
      const CoverWeights weights = engine->measure(cover);
      engine->weaken(cover, std::vector(cover.count(), kWholeFactor / 3), false, 0);
      return std::tuple(cover, weights, engine->download());
    };
    JobDevice device(gpu, run);
    const Placement on_gpu{&device, 1, run.gpu_memory};
    return detect_and_weaken(on_gpu) == detect_and_weaken({}) &&
           (base != Base::link || lower_square(graph, on_gpu) == lower_square(graph, {}));
  };
  return {"hidden " + name_of(base), agrees};
}

}  // namespace stratawalk::hidden
