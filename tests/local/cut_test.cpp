// From scores to communities, on ordinary networks and awkward ones.
#include <gtest/gtest.h>

#include "stratawalk/error.hpp"
#include "stratawalk/generate.hpp"
#include "stratawalk/graph.hpp"
#include "stratawalk/read.hpp"
#include "tests/local/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using Kind = Cut::Kind;
using Nodes = std::set<NodeId>;

Matrix tie_weights(const DenseModel& dense) {
  Matrix closed(dense.n, Vector(dense.n));
  for (std::size_t i = 0; i < dense.n; ++i) {
    for (std::size_t j = 0; j < dense.n; ++j) closed[i][j] = i == j ? 1 : dense.mean(i, j, false);
  }
  const auto dot = [&](std::size_t i, std::size_t j) {
    return std::inner_product(closed[i].begin(), closed[i].end(), closed[j].begin(), 0.0);
  };
  Matrix ties = closed;
  for (std::size_t i = 0; i < dense.n; ++i) {
    for (std::size_t j = 0; j < dense.n; ++j)
      ties[i][j] = std::sqrt(dense.mean(i, j, true) / dot(i, i) / dot(j, j)) * dot(i, j);
  }
  return ties;
}

Nodes connected_part(const Nodes& set, NodeId seed, const std::function<bool(NodeId, NodeId)>& are_joined) {
  Nodes reached{seed};
  for (std::vector<NodeId> open{seed}; !open.empty();) {
    const NodeId from = open.back();
    open.pop_back();
    for (const NodeId to : set) {
      if (are_joined(from, to) && reached.insert(to).second) open.push_back(to);
    }
  }
  return reached;
}

/// The refined cut from its definition, weighing every set afresh. `ranking` starts with the seed.
Nodes plain_refined_cut(const Matrix& ties, const std::vector<Member>& ranking, Scale scale,
                        double resolution) {
  const auto merit = [&](const Nodes& set) {
    double inside = 0, volume = 0, all = 0;
    for (NodeId i = 0; i < ties.size(); ++i) {
      const double own = std::accumulate(ties[i].begin(), ties[i].end(), 0.0);
      all += own;
      if (!set.contains(i)) continue;
      volume += own;
      for (const NodeId j : set) inside += ties[i][j];
    }
    return std::max(0.0, inside / volume - volume / all) / std::pow(set.size(), resolution);
  };
  const auto scores = [&](const Member& member, double share) {
    return member.is_seed || member.score >= share * ranking[1].score;
  };
  Nodes best, prefix;
  for (const Member& member : ranking) {
    if (scale == Scale::core && !scores(member, 0.3)) break;
    prefix.insert(member.node);
    if (scores(member, 0.5) || merit(prefix) > merit(best)) best = prefix;
  }
  for (Nodes current; scale == Scale::module && current != best;) {
    current = best;
    for (const Member& member : std::span(ranking).subspan(2)) {
      Nodes changed = current;
      if (changed.erase(member.node) == 0) changed.insert(member.node);
      if (merit(changed) > merit(best)) best = changed;
    }
  }
  return connected_part(best, ranking[0].node, [&](NodeId a, NodeId b) { return ties[a][b] > 0; });
}

Network one_layer(u32 nodes, std::vector<Edge> edges, std::vector<double> weights = {}) {
  return make_network(numbered_names("n", nodes), {{"only", std::move(edges), std::move(weights)}});
}

void add_clique(std::vector<Edge>& edges, u32 first, u32 size) {
  for (u32 i = 0; i < size; ++i) {
    for (u32 j = 0; j < i; ++j) edges.push_back({first + i, first + j});
  }
}

TEST(Cut, RefinedFollowsItsDefinition) {
  for (u64 trial = 0; trial < 12; ++trial) {
    const Network network = small_multiplex(trial, 36, 1 + trial % 4);
    LocalModel model(network, {}, on_cpu());
    const Matrix ties = tie_weights(DenseModel(network));
    for (const SeedSet& seed : every_seed(network)) {
      std::vector<Member> ranking = model.local(seed, options_with(Method::exact)).members;
      std::stable_partition(ranking.begin(), ranking.end(), std::mem_fn(&Member::is_seed));
      LocalOptions core = options_with(Method::exact, Kind::refined), module = core;
      core.scale = Scale::core;
      EXPECT_EQ(nodes_of(model.local(seed, core)), plain_refined_cut(ties, ranking, Scale::core, 0.8))
          << trial;
      if (seed.nodes[0] > 2) continue;
      module.resolution = 0.1 + 0.3 * static_cast<double>(trial % 3);
      EXPECT_EQ(nodes_of(model.local(seed, module)),
                plain_refined_cut(ties, ranking, Scale::module, *module.resolution))
          << trial;
    }
  }
}

TEST(Cut, LevelsNestAndOneIsTheCommunity) {
  for (u64 trial = 0; trial < 6; ++trial) {
    const Network network = small_multiplex(trial, 60, 1 + trial % 2);
    const Matrix ties = tie_weights(DenseModel(network));
    LocalModel model(network, {}, on_cpu());
    LocalOptions search = options_with(Method::exact, Kind::refined);
    search.scale = trial < 3 ? Scale::core : Scale::module;
    for (const SeedSet& seed : every_seed(network)) {
      search.nested = true;
      const std::vector<Community> levels = scan_all(model, {&seed, 1}, search);
      Nodes outer = nodes_of(model.local(seed, options_with(Method::exact)));
      const Nodes reached = outer;
      const auto sharpness_of = [&](const Nodes& inner) {
        double least_inside = 1, most_outside = 0;
        for (const NodeId node : reached) {
          double share = 0;
          for (const NodeId member : inner)
            share += ties[node][member] / std::accumulate(ties[node].begin(), ties[node].end(), 0.0);
          if (inner.contains(node)) least_inside = std::min(least_inside, share);
          if (!inner.contains(node)) most_outside = std::max(most_outside, share);
        }
        return least_inside - most_outside;
      };
      for (const Community& level : levels) {
        const Nodes inner = nodes_of(level);
        ASSERT_TRUE(std::includes(outer.begin(), outer.end(), inner.begin(), inner.end()));
        ASSERT_TRUE(level.level == 1 || inner.size() < outer.size());
        EXPECT_NEAR(level.sharpness, sharpness_of(inner), 1e-5);
        outer = inner;
      }
      search.nested = false;
      const Nodes chosen = nodes_of(model.local(seed, search));
      EXPECT_TRUE(std::any_of(levels.begin(), levels.end(),
                              [&](const Community& level) { return nodes_of(level) == chosen; }));
    }
  }
}

TEST(Cut, ACommunityMayOutgrowItsFirstCandidates) {
  const PlantedNetwork planted = generate_multiplex({4000, 2, 1000, 30, 0.05, 0.7});
  const std::vector<NodeId> module = seed_set(planted.network, planted.truth[0].members).nodes;
  ASSERT_GT(module.size(), 400);
  LocalModel model(planted.network, {}, on_cpu());
  for (const Method method : {Method::exact, Method::walk})
    EXPECT_EQ(nodes_of(model.local({"", {module[0]}}, options_with(method, Kind::refined))),
              Nodes(module.begin(), module.end()));

  std::vector<Edge> edges{{0, 400}};
  add_clique(edges, 0, 400);
  add_clique(edges, 400, 400);
  const Network cliques = one_layer(800, edges);
  LocalOptions core;
  core.scale = Scale::core;
  EXPECT_EQ(LocalModel(cliques).local({"", {5}}, core).members.size(), 400);
}

/// The scale that the default follows on a few seeds, where the two differ.
std::set<Scale> default_scales(const Network& network) {
  LocalModel model(network, {}, on_cpu());
  const std::vector<SeedSet> all = every_seed(network);
  const auto scan = [&](Scale scale) {
    LocalOptions options;
    options.scale = scale;
    return scan_all(model, std::span(all).first(20), options);
  };
  std::set<Scale> followed;
  for (const Scale scale : {Scale::core, Scale::module}) {
    if (scan(scale) == scan(Scale::automatic)) followed.insert(scale);
  }
  return followed;
}

TEST(Survey, FindsModulesThatAreLargeOrClear) {
  EXPECT_EQ(default_scales(generate_multiplex({600, 1, 100, 20, 0.5, 1}).network), std::set{Scale::module});
  EXPECT_EQ(default_scales(generate_multiplex({11'000, 1, 50, 10, 0.2, 1}).network), std::set{Scale::module});
}

TEST(Survey, FindsCoresWhereSmallGroupsOverlapWithoutEnd) {
  // Each node is in about five cliques of eight, as a protein is in several complexes.
  constexpr u32 kNodes = 11'000;
  RandomStream random(1);
  std::vector<Edge> edges;
  for (u32 group = 0; group < kNodes * 5 / 8; ++group) {
    std::vector<NodeId> members(8);
    for (NodeId& member : members) member = random.below(kNodes);
    add_random_edges(members, 1, random, edges);
  }
  EXPECT_EQ(default_scales(one_layer(kNodes, edges)), std::set{Scale::core});
}

TEST(Cut, ASeedGetsItsBestNeighbourFromBeyondTheCandidates) {
  // The seed's many neighbours each pass its mass on to some of fewer hubs, which so outrank them all.
  constexpr u32 kHubs = 400, kNeighbours = 2000;
  std::vector<Edge> edges;
  for (u32 neighbour = 1 + kHubs; neighbour <= kHubs + kNeighbours; ++neighbour) {
    edges.push_back({0, neighbour});
    for (u32 link = 0; link < 40; ++link)
      edges.push_back({neighbour, 1 + scramble(40 * neighbour + link) % kHubs});
  }
  const Network network = one_layer(1 + kHubs + kNeighbours, edges);
  LocalModel model(network, {}, on_cpu());
  const std::vector<SeedSet> sets{{"hub", {1}}, {"seed", {0}}};
  for (const Method method : {Method::exact, Method::walk}) {
    const std::vector<Member> ranking = model.local(sets[1], options_with(method, Kind::none)).members;
    const auto best = std::ranges::find_if(ranking, [](const Member& member) { return member.node > kHubs; });
    ASSERT_GT(best - ranking.begin(), 300);
    LocalOptions options = options_with(method, Kind::refined);
    for (const bool nested : {false, true}) {
      options.nested = nested;
      const Community found = scan_all(model, sets, options).back();
      EXPECT_EQ(found.members, (std::vector{ranking[0], *best}));
    }
  }
}

TEST(Cut, EveryLevelIsConnectedAndInOrder) {
  // Cliques and leaves hang on a hub, which is too large to join any of them.
  std::vector<Edge> edges;
  for (u32 first = 1; first < 60; first += 6) add_clique(edges, first, 6);
  for (u32 node = 1; node < 900; ++node) edges.push_back({0, node});
  for (const Network& network :
       {one_layer(900, edges), generate_multiplex({400, 2, 12, 2, 0.5, 0.5}).network}) {
    const Graph graph = sum_layers(network);
    const auto are_joined = [&](NodeId a, NodeId b) {
      return std::binary_search(graph.arc_target.begin() + graph.node_arcs[a],
                                graph.arc_target.begin() + graph.node_arcs[a + 1], b);
    };
    LocalModel model(network, {}, on_cpu());
    LocalOptions search = options_with(Method::exact, Kind::refined);
    for (const bool nested : {false, true}) {
      search.nested = nested;
      for (const Community& found : scan_all(model, every_seed(network), search)) {
        const Nodes nodes = nodes_of(found);
        ASSERT_GT(nodes.size(), 1);
        ASSERT_EQ(connected_part(nodes, *network.find_node(found.name), are_joined), nodes) << found.name;
        ASSERT_TRUE(std::ranges::is_sorted(found.members, std::greater(), &Member::score));
      }
    }
  }
}

TEST(Cut, ZscoreAndTopArePartsOfTheWholeRanking) {
  const Network network = generate_multiplex({3000, 2, 30, 8, 0.3, 0.5}).network;
  const auto nodes = static_cast<double>(network.connected_node_count());
  LocalModel model(network, {}, on_cpu());
  for (const Method method : {Method::walk, Method::exact}) {
    const std::vector<Member> all = model.local({"", {5}}, options_with(method)).members;
    EXPECT_TRUE(std::is_sorted(all.begin(), all.end(), [](const Member& a, const Member& b) {
      return std::pair(b.score, a.node) < std::pair(a.score, b.node);
    }));
    double variance = (nodes - static_cast<double>(all.size())) / nodes / nodes / nodes;
    for (const Member& member : all) variance += std::pow(member.score - 1 / nodes, 2) / nodes;
    for (const Member& member : all)
      EXPECT_NEAR(member.z, (member.score - 1 / nodes) / std::sqrt(variance), 1e-4);

    const auto below =
        std::find_if(all.begin(), all.end(), [&](const Member& member) { return member.score <= 1 / nodes; });
    EXPECT_EQ(model.local({"", {5}}, options_with(method, Kind::zscore)).members,
              std::vector(all.begin(), below));
    for (const u32 count : {1, 40, 1500}) {
      LocalOptions search = options_with(method, Kind::top);
      search.cut.count = count;
      EXPECT_EQ(model.local({"", {5}}, search).members, std::vector(all.begin(), all.begin() + count + 1));
    }
  }
}

TEST(Cut, RecoversPlantedModules) {
  const PlantedNetwork planted = generate_multiplex({2000, 3, 50, 20, 0.3, 0.5});
  LocalModel model(planted.network, {}, on_cpu());
  for (const NamedSet& module : std::span(planted.truth).first(10)) {
    const std::vector<NodeId> members = seed_set(planted.network, module.members).nodes;
    EXPECT_EQ(nodes_of(model.local({"", {members[0]}}, options_with(Method::walk, Kind::refined))),
              Nodes(members.begin(), members.end()));
  }
}

TEST(Cut, SeesModulesThatOnlyWeightsShow) {
  std::vector<Edge> edges;
  add_clique(edges, 0, 40);
  std::vector<double> weights;
  weights.reserve(edges.size());
  for (const Edge& edge : edges) weights.push_back(edge.source % 4 == edge.target % 4 ? 0.9 : 0.05);
  const Network network = one_layer(40, edges, weights);
  EXPECT_EQ(nodes_of(LocalModel(network).local({"", {0}})), (Nodes{0, 4, 8, 12, 16, 20, 24, 28, 32, 36}));
}

TEST(Cut, MeetsItsQualityOnPublicData) {
  REQUIRE_SHARED_DATA();
  const auto mean_f1 = [](const std::string& edges, const std::string& reference) {
    const Network network = read_network({shared_data(edges)}).network;
    LocalModel model(network, {}, on_cpu());
    std::map<NodeId, double> best;
    for (const SeedSet& truth : match_seeds(network, read_sets(shared_data(reference)), reference).sets) {
      for (const NodeId seed : truth.nodes) {
        const Nodes found = nodes_of(model.local({"", {seed}}, options_with(Method::walk, Kind::refined)));
        const double both = std::count_if(truth.nodes.begin(), truth.nodes.end(),
                                          [&](NodeId node) { return found.contains(node); });
        if (truth.nodes.size() >= 3)
          best[seed] =
              std::max(best[seed], 2 * both / static_cast<double>(found.size() + truth.nodes.size()));
      }
    }
    return std::accumulate(best.begin(), best.end(), 0.0,
                           [](double sum, const auto& seed) { return sum + seed.second; }) /
           static_cast<double>(best.size());
  };
  EXPECT_GE(mean_f1("aucs/edges.tsv", "aucs/groups.txt"), 0.83);
  EXPECT_GE(mean_f1("graph-challenge/multiplex100.tsv", "graph-challenge/blocks100.txt"), 0.94);
  EXPECT_GE(mean_f1("email/edges.txt", "email/departments.txt"), 0.45);
  EXPECT_GE(mean_f1("yeast/yeastnet.tsv", "yeast/cyc.txt"), 0.68);
}

class EitherMethod : public testing::TestWithParam<Method> {
 protected:
  Community find(const Network& network, std::vector<NodeId> seeds, Kind cut = Kind::none,
                 const ModelOptions& model = {}) const {
    return LocalModel(network, model, on_cpu(1, 2))
        .local({"", std::move(seeds)}, options_with(GetParam(), cut));
  }
};

INSTANTIATE_TEST_SUITE_P(Local, EitherMethod, testing::Values(Method::walk, Method::exact),
                         [](const auto& method) { return method.param == Method::walk ? "walk" : "exact"; });

TEST_P(EitherMethod, ASeedWithoutEdgesIsItsOwnCommunity) {
  const Network network = one_layer(4, {{0, 1}, {2, 2}});
  const Community alone = find(network, {2}, Kind::refined);
  ASSERT_EQ(nodes_of(alone), Nodes{2});
  EXPECT_EQ(alone.members[0].score, 1);
  EXPECT_TRUE(std::isfinite(alone.members[0].z));
  EXPECT_EQ(scores_of(find(network, {0, 3}), network), scores_of(find(network, {0}), network));
  EXPECT_EQ(nodes_of(find(network, {0, 3})), (Nodes{0, 1, 3}));
}

TEST_P(EitherMethod, NeverCrossesComponents) {
  std::vector<Edge> edges;
  add_clique(edges, 0, 3);
  add_clique(edges, 3, 4);
  const Network network = one_layer(7, edges);
  for (const Kind cut : {Kind::refined, Kind::zscore, Kind::none})
    EXPECT_EQ(nodes_of(find(network, {1}, cut)), (Nodes{0, 1, 2}));
}

TEST_P(EitherMethod, HonoursTheEndsOfItsRanges) {
  const Network network =
      make_network(numbered_names("n", 4), {{"a", {{0, 1}, {1, 3}}, {}}, {"b", {{1, 2}}, {}}});
  EXPECT_EQ(nodes_of(find(network, {0})), (Nodes{0, 1, 2, 3}));
  EXPECT_EQ(nodes_of(find(network, {0}, Kind::none, {0, EdgeWeighting::overlap, {}})), (Nodes{0, 1, 3}));
  LocalOptions search = options_with(GetParam());
  search.restart = 1;
  EXPECT_EQ(scores_of(LocalModel(network).local({"", {0}}, search), network), (Vector{0.5, 0.5, 0, 0}));
  search.restart = 0;
  EXPECT_THROW(LocalModel(network).local({"", {0}}, search), InputError);
}

TEST_P(EitherMethod, ALayerOfWeightZeroIsLeftOut) {
  const LayerEdges kept{"kept", {{0, 1}, {1, 2}, {0, 2}, {2, 3}}, {}};
  const Network both = make_network(numbered_names("n", 5), {kept, {"gone", {{0, 3}, {0, 4}}, {}}});
  const Network one = make_network(numbered_names("n", 5), {kept});
  EXPECT_EQ(find(both, {0}, Kind::none, {0.5, EdgeWeighting::overlap, {{"gone", 0}}}), find(one, {0}));
}

TEST_P(EitherMethod, ManySeedsStillFindOthers) {
  const Network network = generate_multiplex({3000, 2, 30, 8, 0.3, 0.5}).network;
  std::vector<NodeId> seeds(700);
  std::iota(seeds.begin(), seeds.end(), 0);
  const Community found = find(network, seeds, Kind::refined);
  EXPECT_GT(found.members.size(), seeds.size());
  EXPECT_EQ(std::count_if(found.members.begin(), found.members.end(),
                          [](const Member& member) { return member.is_seed; }),
            700);
}

TEST_P(EitherMethod, TakesThreeHundredLayers) {
  const Network network = small_multiplex(1, 12, 300);
  const Vector expected = DenseModel(network).scores(0, 0.5);
  EXPECT_LT(total_variation(scores_of(find(network, {0}), network), expected),
            GetParam() == Method::walk ? 0.005 : 3e-6);
}

TEST_P(EitherMethod, TakesAStarOfAMillionLeaves) {
  constexpr u32 kLeaves = 1'000'000;
  std::vector<Edge> edges;
  edges.reserve(kLeaves);
  for (u32 leaf = 1; leaf <= kLeaves; ++leaf) edges.push_back({0, leaf});
  // A leaf's walk is at the hub after every odd move: 4/3 of a cascade's 3 visits.
  const Community found = find(one_layer(kLeaves + 1, std::move(edges)), {7}, Kind::refined);
  ASSERT_EQ(found.members.size(), 2);
  EXPECT_EQ(found.members[0].node, 0);
  EXPECT_NEAR(found.members[0].score, 4.0 / 9, 2e-5);
  EXPECT_EQ(found.members[1].node, 7);
}

TEST_P(EitherMethod, KeepsTheFaintestEdge) {
  const Network network = one_layer(5, {{0, 1}, {1, 2}, {2, 3}, {3, 4}}, {1e12, 1, 3e-12, 1e-12});
  LocalOptions search = options_with(GetParam());
  search.restart = 1;
  const Vector scores = scores_of(LocalModel(network).local({"", {3}}, search), network);
  EXPECT_NEAR(scores[2] / scores[4], 2, 1e-3);
  if (GetParam() == Method::exact) {
    EXPECT_EQ(nodes_of(find(network, {1})), (Nodes{0, 1, 2, 3, 4}));
  }
}

TEST(Cut, GreedyGrowthEndsDespiteTies) {
  const Network network =
      one_layer(7, {{0, 1}, {0, 2}, {0, 5}, {0, 6}, {1, 2}, {1, 4}, {2, 3}, {2, 5}, {2, 6}, {3, 4}});
  LocalOptions search = options_with(Method::walk, Kind::refined);
  search.walkers = 2;
  for (u64 random_seed = 0; random_seed < 100; ++random_seed) {
    LocalModel model(network, {}, on_cpu(random_seed));
    for (const Community& found : scan_all(model, every_seed(network), search))
      EXPECT_GE(found.members.size(), 2);
  }
}

// Counts in a clique pass 255; this one is as large as a quick test allows.
TEST(Scores, AreEvenInAClique) {
  constexpr u32 kSize = 600;
  std::vector<Edge> edges;
  add_clique(edges, 0, kSize);
  const Network network = one_layer(kSize, std::move(edges));
  const Vector scores = scores_of(LocalModel(network).local({"", {0}}, options_with(Method::exact)), network);
  for (u32 node = 1; node < kSize; ++node) EXPECT_NEAR(scores[node] * (kSize - 1), 1 - scores[0], 2e-5);
}

}  // namespace
}  // namespace stratawalk::test
