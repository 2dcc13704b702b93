#include <algorithm>

#include "host/generate/sampling.hpp"
#include "host/require.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/generate.hpp"

namespace stratawalk {
namespace {

std::vector<std::span<const NodeId>> split_into_modules(std::span<const NodeId> nodes, u32 mean_size,
                                                        RandomStream& random) {
  const u32 smallest = divide_up(mean_size, 2U);
  std::vector<std::span<const NodeId>> modules;
  while (!nodes.empty()) {
    std::size_t size = smallest + random.below(2 * (mean_size - smallest) + 1);
    if (size + smallest > nodes.size()) size = nodes.size();
    modules.push_back(nodes.first(size));
    nodes = nodes.subspan(size);
  }
  return modules;
}

}  // namespace

void MultiplexOptions::check() const {
  require_within("--nodes", nodes, 2, kMostNodes);
  require_within("--layers", layers, 1, kMostLayers);
  require_within("--module-size", module_size, 2, kMostNodes);
  require_within("--degree", degree, 0.001, 1e6);
  require_within("--mixing", mixing, 0, 1);
  require_within("--keep", keep, 0.01, 1);
  require_within("the edges, --nodes × --layers × --degree / 2,", degree * nodes * layers / 2, 0, kMostEdges);
}

PlantedNetwork generate_multiplex(const MultiplexOptions& options, const RunOptions& run) {
  options.check();
  RandomStream random(run.random_seed);
  std::vector<std::string> names = numbered_names("G", options.nodes);
  // Modules are scattered over the names, as in real data.
  const std::vector<NodeId> shuffled = random.permutation(options.nodes);
  const auto modules = split_into_modules(shuffled, options.module_size, random);
  const std::vector<std::string> module_names = numbered_names("module", static_cast<u32>(modules.size()));

  PlantedNetwork planted;
  std::vector<Edge> graph;
  const double degree = options.degree / options.keep;
  double inner_ends = 0;
  for (const std::span<const NodeId> module : modules) {
    const auto others = static_cast<double>(module.size() - 1);
    const double inner_degree = std::min(others, degree * (1 - options.mixing));
    if (others > 0) add_random_edges(module, inner_degree / others, random, graph);
    inner_ends += inner_degree * (others + 1);
    NamedSet& truth = planted.truth.emplace_back(NamedSet{module_names[planted.truth.size()], {}});
    for (const NodeId node : module) truth.members.push_back(names[node]);
    std::sort(truth.members.begin(), truth.members.end());
  }
  if (options.mixing > 0)
    add_random_edges(shuffled, (degree - inner_ends / options.nodes) / (options.nodes - 1), random, graph);

  const std::vector<std::string> layer_names = numbered_names("L", options.layers);
  std::vector<LayerEdges> layers(options.layers);
  parallel_for(thread_count(run.threads), layers.size(), 1, [&](std::size_t layer, int) {
    layers[layer].name = layer_names[layer];
    RandomStream(run.random_seed, layer + 1).sample(graph.size(), options.keep, [&](u64 edge) {
      layers[layer].edges.push_back(graph[edge]);
    });
  });
  graph = std::vector<Edge>();
  planted.network = make_network(std::move(names), std::move(layers), run.threads);
  return planted;
}

void write_sets(std::span<const NamedSet> sets, OutputFile& file) {
  for (const NamedSet& set : sets) {
    file.write(fmt::format("{}\tsize={}\t{}\n", set.name, set.members.size(), fmt::join(set.members, "\t")));
  }
}

}  // namespace stratawalk
