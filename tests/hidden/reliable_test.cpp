// What `hidden` reports by default.
#include <gtest/gtest.h>

#include "stratawalk/generate.hpp"
#include "stratawalk/hidden.hpp"
#include "tests/local/reference.hpp"

namespace stratawalk::test {
namespace {

using Sets = std::set<std::vector<NodeId>>;

Sets sets_of(const HiddenResult& result) {
  Sets sets;
  for (const HiddenCommunity& community : result.communities) sets.insert(community.members);
  return sets;
}

HiddenOptions one_stratum(Keep keep = Keep::reproducible) {
  HiddenOptions options;
  options.strata = 1;
  options.keep = keep;
  return options;
}

TEST(Reliable, RandomGraphsHaveNone) {
  RandomStream random(1);
  for (const auto& [nodes, degree] : {std::pair{40U, 6.0}, {400U, 12.0}, {1500U, 1.5}}) {
    for (const bool is_weighted : {false, true}) {
      LayerEdges layer{"random", {}, {}};
      add_random_edges(random.permutation(nodes), degree / nodes, random, layer.edges);
      while (is_weighted && layer.weights.size() < layer.edges.size())
        layer.weights.push_back(0.01 + random.uniform());
      const HiddenResult result =
          find_hidden(make_network(numbered_names("n", nodes), {layer}), {}, on_cpu());
      EXPECT_EQ(result.strata.size(), 1) << nodes;
      EXPECT_GT(result.found, 3) << nodes;
      EXPECT_EQ(sets_of(result), Sets{}) << nodes;
    }
  }
}

TEST(Reliable, FlatModulesComeOnceEachWithoutTheirLumpsOrPieces) {
  const PlantedNetwork planted = generate_multiplex({6000, 2, 20, 8, 0.2, 0.7});
  Sets modules;
  for (const NamedSet& module : planted.truth) {
    std::vector<NodeId> members = seed_set(planted.network, module.members).nodes;
    std::ranges::sort(members);
    modules.insert(members);
  }
  const HiddenResult all = find_hidden(planted.network, one_stratum(Keep::all), on_cpu());
  const HiddenResult kept = find_hidden(planted.network, one_stratum(), on_cpu());
  const auto roots = std::ranges::count(all.communities, 1, &HiddenCommunity::level);
  ASSERT_LT(roots, 0.8 * modules.size()) << "modularity must lump some modules";
  EXPECT_EQ(kept.found, all.communities.size());
  EXPECT_TRUE(std::ranges::includes(sets_of(all), sets_of(kept)));
  EXPECT_LE(kept.communities.size(), 1.05 * modules.size());
  EXPECT_GE(std::ranges::count_if(sets_of(kept), [&](const auto& set) { return modules.contains(set); }),
            0.95 * modules.size());
  for (const HiddenCommunity& community : kept.communities) {
    EXPECT_EQ(community.hiddenness, 0);
    EXPECT_EQ(community.level, community.parent ? kept.communities[*community.parent].level + 1 : 1);
  }
}

TEST(Reliable, WeightsAloneCanBeatChance) {
  RandomStream random(1);
  LayerEdges complete{"complete", {}, {}};
  add_random_edges(random.permutation(60), 1, random, complete.edges);
  for (const Edge edge : complete.edges)
    complete.weights.push_back((edge.source % 3 == edge.target % 3 ? 0.6 : 0.4) + 0.1 * random.uniform());
  const HiddenResult result =
      find_hidden(make_network(numbered_names("n", 60), {complete}), one_stratum(), on_cpu());
  ASSERT_EQ(result.communities.size(), 3);
  for (const HiddenCommunity& community : result.communities) EXPECT_EQ(community.members.size(), 20);
}

}  // namespace
}  // namespace stratawalk::test
