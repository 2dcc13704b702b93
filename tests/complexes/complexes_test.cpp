// The ranking, the screen and the kernels, against plain recounts and planted answers.
#include "stratawalk/complexes.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <set>

#include "host/complexes/canary.hpp"
#include "host/complexes/patterns.hpp"
#include "host/complexes/pool.hpp"
#include "host/device/check_case.hpp"
#include "kernels/complexes/engine_on.hpp"
#include "stratawalk/error.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::complexes {
namespace {

using ::testing::ElementsAre;

Network network_of(u32 nodes, std::vector<Edge> edges, std::vector<double> weights = {}) {
  std::vector<std::string> names;
  for (u32 node = 0; node < nodes; ++node) names.push_back(fmt::format("p{:06}", node));
  return make_network(std::move(names), {{"ppi", std::move(edges), std::move(weights)}});
}

/// Cliques of 4 to 9, of which every third shares a node with the next, in weaker random edges.
struct Planted {
  Planted(u32 count, u32 noise_per_node, bool weighted, u32 seed) {
    std::mt19937 random(seed);
    std::vector<Edge> edges;
    u32 nodes = 0;
    for (u32 at = 0; at < count; ++at) {
      nodes -= at % 3 == 1 ? 1 : 0;
      Members& members = sets.emplace_back();
      while (members.size() < 4 + at % 6) {
        for (const NodeId other : members) edges.push_back({other, nodes});
        members.push_back(nodes++);
      }
    }
    const std::size_t inner = edges.size();
    nodes *= 2;
    while (edges.size() < inner + std::size_t{nodes} * noise_per_node) {
      edges.push_back({static_cast<u32>(random() % nodes), static_cast<u32>(random() % nodes)});
    }
    std::vector<double> weights;
    for (std::size_t at = 0; weighted && at < edges.size(); ++at) {
      weights.push_back((at < inner ? 0.6 : 0.01) + static_cast<double>(random() % 300) / 1000);
    }
    network = network_of(nodes, edges, weights);
  }

  NamedSet named(std::size_t at) const {
    NamedSet set{fmt::format("set {}", at), {}};
    for (const NodeId node : sets[at]) set.members.push_back(network.node_names[node]);
    return set;
  }

  std::vector<Members> sets;
  Network network;
};

double shared(const Members& a, const Members& b) {
  return static_cast<double>(
      std::ranges::count_if(a, [&](NodeId node) { return std::ranges::binary_search(b, node); }));
}

double jaccard(const Members& a, const Members& b) {
  return shared(a, b) / (static_cast<double>(a.size() + b.size()) - shared(a, b));
}

std::vector<Complex> first(const Network& network, std::int64_t top, int threads = 1) {
  ComplexOptions options;
  options.top = top;
  RunOptions run;
  run.threads = threads;
  return find_complexes(network, options, run).complexes;
}

auto facts(std::span<const Complex> list) {
  std::vector<std::tuple<Members, double, u32, double>> all;
  for (const Complex& one : list) all.emplace_back(one.members, one.score, one.found, one.hiddenness);
  return all;
}

TEST(Complexes, PlantedComplexesHeadAShortDefaultList) {
  for (const Planted& planted : {Planted(24, 1, false, 1), Planted(24, 12, true, 2)}) {
    std::vector<Complex> list = first(planted.network, 0);
    EXPECT_LE(list.size(), 3 * planted.sets.size());
    list.resize(planted.sets.size());
    const auto is_listed = [&](const Members& set) {
      return std::ranges::count(list, set, &Complex::members) == 1;
    };
    EXPECT_GE(std::ranges::count_if(planted.sets, is_listed), 22);
  }
}

TEST(Complexes, RandomGraphHasFew) {
  std::mt19937 random(3);
  std::vector<Edge> edges(3000);
  for (Edge& edge : edges) edge = {static_cast<u32>(random() % 600), static_cast<u32>(random() % 600)};
  EXPECT_LE(first(network_of(600, edges), 0).size(), 20);
}

TEST(Complexes, EveryListStartsEveryLongerOneAtAnyThreadCount) {
  const Planted planted(18, 3, true, 4);
  const std::vector<Complex> all = first(planted.network, 1'000'000);
  ASSERT_GT(all.size(), 100);
  for (const std::int64_t top : {0, 1, 7, 100}) {
    const std::vector<Complex> part = first(planted.network, top, 3);
    ASSERT_TRUE(top == 0 || std::ssize(part) == top);
    EXPECT_EQ(facts(part), facts(std::span(all).first(part.size())));
  }
}

TEST(Complexes, ListIsOrderedDistinctAndMeasuredAsDefined) {
  const Planted planted(18, 2, false, 5);
  const std::vector<Complex> list = first(planted.network, 150);
  const Graph graph = sum_layers(planted.network);
  std::vector<double> modularity;
  for (const Complex& one : list) {
    double inner = 0;
    double volume = 0;
    for (const NodeId node : one.members) {
      const Members around(graph.arc_target.begin() + graph.node_arcs[node],
                           graph.arc_target.begin() + graph.node_arcs[node + 1]);
      EXPECT_GT(shared(around, one.members), 0);
      inner += shared(around, one.members);
      volume += static_cast<double>(around.size());
    }
    EXPECT_DOUBLE_EQ(one.density, inner / static_cast<double>(one.members.size() * (one.members.size() - 1)));
    const auto arcs = static_cast<double>(graph.arc_target.size());
    modularity.push_back(inner / arcs - (volume / arcs) * (volume / arcs));
  }
  for (std::size_t at = 0; at < list.size(); ++at) {
    const Members& members = list[at].members;
    std::set<NodeId> stronger;
    for (std::size_t other = 0; other < list.size(); ++other) {
      const Members& theirs = list[other].members;
      EXPECT_TRUE(other >= at || (jaccard(members, theirs) <= 0.75 && list[other].score >= list[at].score));
      const bool nested = std::ranges::includes(members, theirs) || std::ranges::includes(theirs, members);
      if (nested || list[other].score < kGoodScore || modularity[other] <= modularity[at]) continue;
      stronger.insert(theirs.begin(), theirs.end());
    }
    const double covered =
        shared(members, {stronger.begin(), stronger.end()}) / static_cast<double>(members.size());
    EXPECT_NEAR(list[at].hiddenness, covered * (1 + std::exp(-modularity[at])), 1e-12);
  }
}

TEST(Complexes, OddGraphsEnd) {
  EXPECT_TRUE(first(network_of(4, {{0, 1}, {2, 3}}), 5).empty());
  EXPECT_THAT(first(network_of(3, {{0, 1}, {1, 2}, {0, 2}}), 0).at(0).members, ElementsAre(0, 1, 2));
  std::vector<Edge> star, clique;
  for (u32 leaf = 1; leaf < 50'000; ++leaf) star.push_back({0, leaf});
  EXPECT_TRUE(first(network_of(50'000, star), 0).empty());
  for (u32 a = 0; a < 60; ++a) {
    for (u32 b = 0; b < a; ++b) clique.push_back({a, b});
  }
  EXPECT_EQ(first(network_of(60, clique), 0).at(0).members.size(), 60);
  EXPECT_THROW(first(network_of(1, {}), 0), InputError);
}

TEST(Complexes, OneHugeWeightHidesNothing) {
  std::vector<Edge> edges{{90, 91}};
  for (u32 at = 0; at < 90; ++at) edges.push_back({at, at / 3 * 3 + (at + 1) % 3});
  std::vector<double> weights(edges.size(), 1);
  weights[0] = 1e12;
  EXPECT_EQ(first(network_of(92, edges, weights), 0).size(), 30);
}

TEST(ComplexScreen, MarksTheKnownAndPassesTheHeldOut) {
  const Planted planted(60, 1, false, 6);
  ComplexOptions options;
  options.top = 200;
  for (std::size_t at = 0; at < 42; ++at) options.known.push_back(planted.named(at));
  options.known[5].members[0] = "absent";
  const ComplexResult result = find_complexes(planted.network, options);
  EXPECT_EQ(facts(result.complexes), facts(first(planted.network, 200)));
  int held_out_passed = 0, noise = 0, noise_passed = 0;
  for (const Complex& one : result.complexes) {
    const auto at =
        static_cast<std::size_t>(std::ranges::find(planted.sets, one.members) - planted.sets.begin());
    EXPECT_NE(one.known, one.screening.has_value());
    if (at < 42) {
      ASSERT_TRUE(one.known);
      EXPECT_EQ(one.nearest->name, options.known[at].name);
      EXPECT_EQ(one.nearest->extra, at == 5 ? Members{planted.sets[5][0]} : Members{});
      EXPECT_EQ(one.nearest->missing, std::vector<std::string>(at == 5 ? 1 : 0, "absent"));
    } else if (at < planted.sets.size()) {
      ASSERT_FALSE(one.known);
      held_out_passed += one.screening->passed && !one.screening->patterns.empty() ? 1 : 0;
    } else if (!one.known && one.density < 0.7) {
      ++noise;
      noise_passed += one.screening->passed ? 1 : 0;
    }
  }
  EXPECT_GE(held_out_passed, 16);
  EXPECT_LT(noise_passed * 5, noise);
}

TEST(ComplexScreen, MinesOnlyMinimalPatterns) {
  // Complexes have the first two features alike, and the others unlike: neither tells anything alone.
  std::vector<Features> complexes, others;
  for (int at = 0; at < 40; ++at) {
    complexes.push_back({1.0 * (at % 2), 1.0 * (at % 2)});
    others.push_back({1.0 * (at % 2), 1.0 - at % 2});
  }
  const PatternScreen screen(complexes, others);
  EXPECT_THAT(screen.judge({0, 0}).patterns, ElementsAre("size <= 0 & density <= 0 (50% of known vs 0%)"));
  EXPECT_EQ(screen.judge({1, 1}).score, 1);
  EXPECT_EQ(screen.judge({0, 1}).score, 0);
}

TEST(ComplexScreen, DescribesATriangleWithATail) {
  const Graph graph = sum_layers(network_of(5, {{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}}));
  const Features features = describe(Subgraph(graph, strengths(graph), Members{0, 1, 2, 3}), 1);
  // The eigenvalues are the roots of (x + 1)(x³ − x² − 3x + 1).
  const Features expected{4,      2 / 3.0,  2,      0.5,    2,      3,  29 / 12.0, 0.2292, 7 / 12.0,
                          0.1875, 7 / 12.0, 0.1181, 2.1701, 0.3111, -1, 8 / 9.0,   2.25};
  EXPECT_THAT(features, testing::Pointwise(testing::DoubleNear(1e-3), expected));
}

/// Runs every phase, and the items, backwards and on reused memory, as a GPU might.
struct BackwardDevice : CpuExecutor {
  struct Team : SerialTeam {
    template <class Body>
    void each(u32 count, const Body& body) const {
      while (count > 0) body(--count);
    }
  };
  using CpuExecutor::CpuExecutor;

  static u32 team_count(u64) { return 5; }
  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items) const {
    Team{}.each(items, [&](u32 item) { work(Team{}, item % teams, item); });
  }
};

TEST(ComplexKernels, NoResultDependsOnOrder) {
  EngineOn<CpuExecutor, BackwardDevice> engine(1);
  test::expect_all_passed(compare_with_cpu(engine, CheckCase(200, 1).network, {}));
}

TEST(ComplexKernels, SearchesEndWhereNoMoveGains) {
  const std::unique_ptr<Engine> engine = make_cpu_engine(1);
  const Views views = make_views(sum_layers(Planted(6, 3, true, 7).network), true, *engine, 1);
  const ThinGraph& graph = views.plain;
  const auto quality = [&](const std::set<u32>& set) {
    double inner = 0;
    double volume = 0;
    for (const u32 node : set) {
      volume += static_cast<double>(graph.strength[node]);
      for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
        inner += set.contains(graph.target[arc]) ? graph.weight[arc] : 0;
      }
    }
    return inner / volume / std::sqrt(set.size());
  };
  Schedule schedule{1, 0, {}};
  for (u32 size = 1; size <= kMostSize + 1; ++size)
    schedule.size_factor[0][size] = 1 / std::sqrt(static_cast<float>(size));
  std::vector<Start> starts;
  for (u32 node = 0; node < 30; ++node) starts.push_back({node, graph.target[graph.node_arcs[node]]});
  engine->load(graph);
  for (const Trail& trail : engine->search(starts, schedule)) {
    const auto toggled = [](std::set<u32> set, u32 node) {
      if (set.erase(node) == 0) set.insert(node);
      return set;
    };
    const auto set = std::accumulate(trail.moves, trail.moves + trail.ends[0], std::set<u32>{}, toggled);
    for (u32 node = 0; node < graph.strength.size(); ++node) {
      const std::set<u32> moved = toggled(set, node);
      EXPECT_TRUE(moved.size() < kLeastSize || quality(moved) <= quality(set) * 1.0001) << node;
    }
  }
}

TEST(GpuComplexes, MatchesTheCpu) {
  REQUIRE_GPU();
  const std::unique_ptr<Engine> engine = gpu_table<GpuComplexesTable>().make_engine(0);
  for (const Network& network : {CheckCase(5000, 2).network, Planted(300, 150, true, 8).network}) {
    test::expect_all_passed(compare_with_cpu(*engine, network, {}));
  }
}

}  // namespace
}  // namespace stratawalk::complexes
