#include <algorithm>

#include "host/core/require.hpp"
#include "host/generate/planting.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/generate.hpp"

namespace stratawalk {
namespace {

std::vector<Nodes> split_into_modules(Nodes nodes, u32 mean_size, RandomStream& random) {
  const u32 smallest = divide_up(mean_size, 2U);
  std::vector<Nodes> modules;
  while (!nodes.empty()) {
    std::size_t size = smallest + random.below(2 * (mean_size - smallest) + 1);
    if (size + smallest > nodes.size()) size = nodes.size();
    modules.push_back(nodes.first(size));
    nodes = nodes.subspan(size);
  }
  return modules;
}

std::vector<LayerEdges> sample_layers(const LayerEdges& graph, const SimulateOptions& options,
                                      const RunOptions& run) {
  const std::vector<std::string> names = numbered_names("L", options.layers);
  std::vector<LayerEdges> layers(options.layers);
  parallel_for(thread_count(run.threads), layers.size(), 1, [&](std::size_t number, int) {
    LayerEdges& layer = layers[number];
    layer.name = names[number];
    RandomStream(run.random_seed, number + 1).sample(graph.edges.size(), options.keep, [&](u64 edge) {
      layer.edges.push_back(graph.edges[edge]);
      if (!graph.weights.empty()) layer.weights.push_back(graph.weights[edge]);
    });
  });
  return layers;
}

/// The edges of all layers as one list, with repeats.
LayerEdges listed_edges(const Network& network) {
  LayerEdges list;
  list.edges.reserve(network.edge_count());
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    const u32 first = network.state_arcs[network.node_states[node]];
    for (u32 arc = first; arc < first + network.degree(node); ++arc) {
      if (network.arc_target[arc] < node) continue;
      list.edges.push_back({node, network.arc_target[arc]});
      if (!network.arc_weight.empty()) list.weights.push_back(network.arc_weight[arc]);
    }
  }
  return list;
}

}  // namespace

void SimulateOptions::check() const {
  described(*this).check();
}

Network simulate_multiplex(const Network& graph, const SimulateOptions& options, const RunOptions& run) {
  options.check();
  LayerEdges list = listed_edges(graph);
  if (graph.layer_names.size() > 1) list = listed_edges(make_network(graph.node_names, {list}, run.threads));
  require_within("the edges, the graph's × ‹layers› × ‹keep›,",
                 options.keep * options.layers * static_cast<double>(list.edges.size()), 0, kMostEdges);
  std::vector<LayerEdges> layers = sample_layers(list, options, run);
  list = {};
  return make_network(graph.node_names, std::move(layers), run.threads);
}

void MultiplexOptions::check() const {
  check_generator(described(*this), skew);
  require_within("the edges, ‹nodes› × ‹layers› × ‹degree› / 2,", degree * nodes * layers / 2, 0, kMostEdges);
}

PlantedNetwork generate_multiplex(const MultiplexOptions& options, const RunOptions& run) {
  options.check();
  RandomStream random(run.random_seed);
  std::vector<std::string> names = numbered_names("G", options.nodes);
  // Modules are scattered over the names, as in real data.
  const std::vector<NodeId> shuffled = random.permutation(options.nodes);
  Planter planter(options.nodes, options.skew, run.random_seed);
  const std::vector<Nodes> modules = options.skew.sizes > 0
                                         ? planter.split(shuffled, options.module_size, random)
                                         : split_into_modules(shuffled, options.module_size, random);
  const std::vector<std::string> module_names = numbered_names("module", static_cast<u32>(modules.size()));

  PlantedNetwork planted;
  LayerEdges graph;
  const double degree = options.degree / options.keep;
  double inner_ends = 0;
  for (const Nodes module : modules) {
    const auto others = static_cast<double>(module.size() - 1);
    const double inner_degree = std::min(others, degree * (1 - options.mixing));
    if (others > 0) planter.join_within(module, inner_degree / others, random, graph.edges);
    inner_ends += inner_degree * (others + 1);
    planted.truth.push_back(named_set(module_names[planted.truth.size()], module, names));
  }
  if (options.mixing > 0)
    planter.join_within(shuffled, (degree - inner_ends / options.nodes) / (options.nodes - 1), random,
                        graph.edges);

  std::vector<LayerEdges> layers = sample_layers(graph, {options.layers, options.keep}, run);
  graph = {};
  planted.network = make_network(std::move(names), std::move(layers), run.threads);
  return planted;
}

void write_sets(std::span<const NamedSet> sets, OutputFile& file) {
  ResultTable table{"sets"};
  table.rows.add("name", sets, &NamedSet::name);
  table.rows.add("size", sets, [](const NamedSet& set) { return set.members.size(); });
  const TextLists members = std::get<TextLists>(Table().add("", sets, &NamedSet::members).values);
  table.members.add("node", members.items);
  table.first_member = members.first_item;
  write_table(file, Format::gmt, table);
}

}  // namespace stratawalk
