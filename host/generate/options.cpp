#include "stratawalk/generate_hidden.hpp"

namespace stratawalk {

static Options describe_planting(std::uint32_t& nodes, Skew& skew) {
  Options all;
  all.add("nodes", nodes, "Number of nodes").within(2, kMostNodes);
  all.add("degree_exponent", skew.degrees, "Skew degrees by a power law, such as 2.5; 0 for even");
  all.add("size_exponent", skew.sizes, "Skew communities' sizes likewise, such as by 1.5");
  return all;
}

static void add_layers(Options& all, std::uint32_t& layers, double& keep) {
  all.add("layers", layers, "Number of layers").within(1, kMostLayers);
  all.add("keep", keep, "Chance that a layer has an edge of the underlying graph").within(0.01, 1);
}

Options describe(SimulateOptions& options) {
  Options all;
  add_layers(all, options.layers, options.keep);
  return all;
}

Options describe(MultiplexOptions& options) {
  Options all = describe_planting(options.nodes, options.skew);
  add_layers(all, options.layers, options.keep);
  all.add("module_size", options.module_size, "Mean size of a module").within(2, kMostNodes);
  all.add("degree", options.degree, "Mean degree in each layer").within(0.001, 1e6);
  all.add("mixing", options.mixing, "Share of edges that ignore the modules").within(0, 1);
  return all;
}

Options describe(ModularOptions& options) {
  Options all = describe_planting(options.nodes, options.skew);
  all.add("modules", options.modules, "Number of modules");
  all.add("module_size", options.module_size, "Mean size of a module; 0 to share all the nodes");
  all.add("inside", options.inside, "Chance of an edge inside a module").within(0, 1);
  all.add("between", options.between, "Chance of one between a module and a node outside it").within(0, 1);
  all.add("background", options.background, "Chance of one among the nodes in no module").within(0, 1);
  return all;
}

Options describe(PlantedStrataOptions& options) {
  const auto get = [&options] {
    Option::PairLists strata;
    for (const std::vector<PlantedLevel>& levels : options.strata) {
      strata.emplace_back();
      for (const PlantedLevel& level : levels) strata.back().emplace_back(level.size, level.probability);
    }
    return strata;
  };
  const auto set = [&options](const Option::PairLists& strata) {
    options.strata.clear();
    for (const auto& levels : strata) {
      options.strata.emplace_back();
      for (const auto& level : levels) options.strata.back().push_back({level.first, level.second});
    }
  };
  Options all = describe_planting(options.nodes, options.skew);
  all.add("strata", Access<Option::PairLists>{get, set}, "SIZE:PROBABILITY,...",
          "For each stratum, each level's community size and edge probability")
      .flagged("stratum");
  return all;
}

}  // namespace stratawalk
