#include "host/core/require.hpp"
#include "host/generate/planting.hpp"
#include "stratawalk/generate_hidden.hpp"

namespace stratawalk {

void PlantedStrataOptions::check() const {
  check_generator(described(*this), skew);
  require_within("the number of strata", strata.size(), 1, 64);
  double edges = 0;
  for (const std::vector<PlantedLevel>& levels : strata) {
    u32 above = nodes;
    for (const PlantedLevel& level : levels) {
      require_within("a ‹stratum› size, which must fit in the level above and in ‹nodes›,", level.size, 2,
                     above);
      require_within("a ‹stratum› probability", level.probability, 0, 1);
      edges += level.probability * nodes * (level.size - 1) / 2;
      above = level.size;
    }
  }
  require_within("the expected number of edges", edges, 1, kMostEdges);
}

PlantedNetwork generate_hidden(const PlantedStrataOptions& options, const RunOptions& run) {
  options.check();
  std::vector<std::string> names = numbered_names("G", options.nodes);
  Planter planter(options.nodes, options.skew, run.random_seed);
  PlantedNetwork planted;
  std::vector<LayerEdges> layers{{"hidden", {}, {}}};
  for (u32 stratum = 0; stratum < options.strata.size(); ++stratum) {
    RandomStream random(run.random_seed, stratum);
    const std::vector<NodeId> shuffled = random.permutation(options.nodes);
    std::vector<Nodes> parents{shuffled};
    for (u32 depth = 0; depth < options.strata[stratum].size(); ++depth) {
      const PlantedLevel& level = options.strata[stratum][depth];
      std::vector<Nodes> children;
      for (const Nodes parent : parents) {
        for (const Nodes child : planter.split(parent, level.size, random)) {
          children.push_back(child);
          planter.join_within(child, level.probability, random, layers[0].edges);
          planted.truth.push_back(
              named_set(fmt::format("S{}.L{}.C{}", stratum + 1, depth + 1, children.size()), child, names));
        }
      }
      parents = std::move(children);
    }
  }
  planted.network = make_network(std::move(names), std::move(layers), run.threads);
  return planted;
}

}  // namespace stratawalk
