#include "host/core/require.hpp"
#include "host/generate/planting.hpp"

namespace stratawalk {
namespace {

double nodes_in_modules(const ModularOptions& options) {
  return options.module_size == 0 ? options.nodes
                                  : static_cast<double>(options.modules) * options.module_size;
}

}  // namespace

void ModularOptions::check() const {
  check_generator(described(*this), skew);
  require_within("‹modules›, of two nodes or more,", modules, 1, nodes >> 1);
  const double placed = nodes_in_modules(*this), rest = nodes - placed;
  require_within("‹modules› × ‹module_size›", placed, 2.0 * modules, nodes);
  const double size = placed / modules;
  const double ends =
      placed * (inside * (size - 1) + between * (placed - size + 2 * rest)) + background * rest * (rest - 1);
  require_within("the expected number of edges", ends / 2, 1, kMostEdges);
}

PlantedNetwork generate_modular(const ModularOptions& options, const RunOptions& run) {
  options.check();
  RandomStream random(run.random_seed);
  std::vector<std::string> names = numbered_names("G", options.nodes);
  const std::vector<NodeId> shuffled = random.permutation(options.nodes);
  const Planter planter(options.nodes, options.skew, run.random_seed);
  const Nodes placed = Nodes(shuffled).first(static_cast<std::size_t>(nodes_in_modules(options)));
  const Nodes rest = Nodes(shuffled).subspan(placed.size());
  const std::vector<Nodes> modules = planter.deal(placed, options.modules, random);
  const std::vector<std::string> module_names = numbered_names("module", options.modules);

  PlantedNetwork planted;
  std::vector<u32> module_of(options.nodes);
  for (u32 module = 0; module < modules.size(); ++module) {
    for (const NodeId node : modules[module]) module_of[node] = module;
    planted.truth.push_back(named_set(module_names[module], modules[module], names));
  }
  std::vector<LayerEdges> layers{{"modular", {}, {}}};
  std::vector<Edge>& edges = layers[0].edges;
  if (modules.size() > 1) planter.join_within(placed, options.between, random, edges);
  std::erase_if(edges, [&](Edge edge) { return module_of[edge.source] == module_of[edge.target]; });
  for (const Nodes module : modules) planter.join_within(module, options.inside, random, edges);
  planter.join_across(placed, rest, options.between, random, edges);
  if (!rest.empty()) planter.join_within(rest, options.background, random, edges);
  planted.network = make_network(std::move(names), std::move(layers), run.threads);
  return planted;
}

}  // namespace stratawalk
