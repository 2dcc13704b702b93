#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "host/device/fallback.hpp"
#include "host/hidden/canary.hpp"
#include "host/hidden/link_communities.hpp"
#include "kernels/common/cpu_executor.hpp"
#include "kernels/common/team.hpp"
#include "kernels/hidden/engine_on.hpp"
#include "kernels/hidden/hash_tally.hpp"
#include "stratawalk/error.hpp"
#include "tests/hidden/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::hidden::test {
namespace {

constexpr std::array kObjectives = {Objective::modularity, Objective::connected_modularity,
                                    Objective::map_equation};

std::vector<Members> cluster(const Graph& graph, Objective objective, u64 key) {
  return members_of(make_cpu_engine(graph, 1)->cluster(objective, 1, key));
}

Graph ring_of_cliques(u32 cliques, u32 size) {
  std::vector<Edge> edges;
  for (u32 node = 0; node < cliques * size; ++node) {
    for (u32 other = node / size * size; other < node; ++other) edges.push_back({node, other});
    if (node % size == 0) edges.push_back({node, (node + size + 1) % (cliques * size)});
  }
  return sum_layers(network_of(cliques * size, edges));
}

/// The GPU's way of moving and merging, on one thread and in reverse order.
struct TableSchedule : CpuExecutor {
  using CpuExecutor::CpuExecutor;

  template <class Body>
  void for_each_adding(std::size_t count, const Body& body) const {
    while (count-- > 0) body(count);
  }
  template <class Body>
  void for_each_row(const GraphView& graph, const Body& body) const {
    for_each_adding(graph.nodes, body);
  }
  template <class Rule>
  u64 sweep(const Rule& rule) const {
    std::vector<std::vector<u32>> steps(1 + kSteps);
    for_each_row(rule.graph, [&](u32 node) { steps[rule.deal(node)].push_back(node); });
    u64 gain = 0;
    for (u32 step = 0; step < kSteps; ++step) {
      std::vector<u32>& nodes = steps[1 + step];
      for (const u32 node : nodes) {
        std::vector<u32> room(2 *
                              HashTally::slots_for(rule.graph.rows[node].end - rule.graph.rows[node].begin));
        gain += choose_by_team(SerialTeam{}, rule, node, step, room.data());
      }
      std::erase_if(nodes, [&](u32 node) { return rule.choice[node] == rule.community[node]; });
      for (const u32 node : nodes) rule.settle(node);
      for (const u32 node : nodes) rule.commit(node);
    }
    return gain;
  }
  void merge_arcs(const GraphView& graph, const u32* group, GraphArrays<TableSchedule>& merged) {
    merge_arcs_in_tables(*this, graph, group, merged);
  }
};

TEST(Optimiser, FindsTheCliquesOfARing) {
  const Graph graph = ring_of_cliques(8, 6);
  for (const Objective objective : kObjectives) {
    for (u64 key = 0; key < 20; ++key) {
      const std::vector<Members> found = cluster(graph, objective, key);
      ASSERT_EQ(found.size(), 8U);
      for (const Members& members : found) EXPECT_EQ(members.front() / 6, members.back() / 6);
    }
  }
}

TEST(Optimiser, EndsOnTiesAndFractionalWeights) {
  const std::vector<Edge> edges{{0, 1}, {0, 2}, {0, 5}, {0, 6}, {1, 2},
                                {1, 4}, {2, 3}, {2, 5}, {2, 6}, {3, 4}};
  for (const Graph& graph : {sum_layers(network_of(7, edges)),
                             sum_layers(network_of(7, edges, {.1, .1, .3, .3, .1, .7, .7, .3, .3, .1}))}) {
    for (const Objective objective : kObjectives) {
      for (u64 key = 0; key < 200; ++key) {
        const std::vector<Members> found = cluster(graph, objective, key);
        ASSERT_GT(modularity(matrix_of(graph), found), objective == Objective::map_equation ? -1e-9 : 0.05)
            << key;
      }
    }
  }
}

TEST(Optimiser, JoinsEveryLonePair) {
  std::vector<Edge> edges;
  for (u32 pair = 0; pair < 500; ++pair) edges.push_back({2 * pair, 2 * pair + 1});
  for (const Objective objective : kObjectives) {
    EXPECT_EQ(cluster(sum_layers(network_of(1000, edges)), objective, 1).size(), 500U);
    for (u64 key = 0; key < 100; ++key)
      EXPECT_EQ(cluster(sum_layers(network_of(2, {{0, 1}})), objective, key).size(), 1U);
  }
}

TEST(Optimiser, LeavesNoNodeMuchToGain) {
  for (u64 seed = 0; seed < 6; ++seed) {
    const Graph graph = sum_layers(random_network(40, 0.08, seed % 2 == 1, seed));
    const Matrix matrix = matrix_of(graph);
    for (const Objective objective : kObjectives) {
      const auto quality = [&](const std::vector<Members>& communities) {
        return objective == Objective::map_equation ? -code_length(matrix, communities)
                                                    : modularity(matrix, communities);
      };
      const std::vector<Members> found = cluster(graph, objective, seed);
      const double reached = quality(found);
      for (NodeId node = 0; node < 40; ++node) {
        for (std::size_t to = 0; to < found.size(); ++to) {
          std::vector<Members> moved = found;
          for (Members& members : moved) std::erase(members, node);
          moved[to].push_back(node);
          ASSERT_LT(quality(moved), reached + 0.005);
        }
      }
    }
  }
}

TEST(Optimiser, LeidenCommunitiesAreConnected) {
  for (u64 seed = 0; seed < 40; ++seed) {
    const Graph graph = sum_layers(random_network(400, 0.004 + 0.0003 * seed, seed % 2 == 1, seed));
    for (const Members& members : cluster(graph, Objective::connected_modularity, seed)) {
      ASSERT_TRUE(is_connected(graph, members)) << seed;
    }
  }
}

TEST(Optimiser, TakesALargeStarAndALargeClique) {
  std::vector<Edge> edges;
  for (u32 leaf = 1; leaf <= 100'000; ++leaf) edges.push_back({0, leaf});
  for (const Graph& graph : {sum_layers(network_of(100'001, edges)), ring_of_cliques(1, 400)}) {
    EXPECT_EQ(cluster(graph, Objective::modularity, 1).size(), 1U);
    EXPECT_EQ(cluster(graph, Objective::connected_modularity, 1).size(), 1U);
  }
}

TEST(Optimiser, EntropyChangeKeepsItsDigits) {
  const auto x_log_x = [](long double x) { return x > 0 ? x * std::log(x) : 0; };
  for (const float from : {0.0F, 5.0F, 1000.0F, 3e6F, 4e9F}) {
    for (const float change : {-from, -from / 4, 3.0F, 700.0F, 1e9F}) {
      const auto exact =
          static_cast<double>(x_log_x(static_cast<long double>(from) + change) - x_log_x(from));
      EXPECT_NEAR(entropy_change(from, change), exact, 0.05 + 1e-6 * std::abs(exact))
          << from << ' ' << change;
    }
  }
}

TEST(Engines, HashTablesAgreeWithDenseTallies) {
  for (const bool weighted : {false, true}) {
    const Graph graph = hidden_check_graph(600, weighted, 3);
    EngineOn<TableSchedule> tables(graph, 1);
    stratawalk::test::expect_all_passed(compare_with_cpu(tables, graph, 1));
  }
}

TEST(Engines, ThreadsChangeNothing) {
  const Graph graph = sum_layers(random_network(1500, 0.07, true, 5));
  for (const Objective objective : {Objective::modularity, Objective::map_equation}) {
    EXPECT_TRUE(make_cpu_engine(graph, 1)->cluster(objective, 1, 1) ==
                make_cpu_engine(graph, 2)->cluster(objective, 1, 1));
  }
}

TEST(Engines, VectorInstructionsChangeNothing) {
  const Graph graph = hidden_check_graph(600, true, 4);
  for (const Objective objective : kObjectives) {
    const std::vector<Members> expected = cluster(graph, objective, 1);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(cluster(graph, objective, 1), expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(GpuEngines, AgreeWithTheCpu) {
  REQUIRE_GPU();
  const RunOptions run;
  JobDevice gpu(0, run);
  for (const bool weighted : {false, true}) {
    for (const u32 nodes : {40, 30'000}) {
      const Graph graph = hidden_check_graph(nodes, weighted, nodes);
      stratawalk::test::expect_all_passed(compare_with_cpu(*make_engine(graph, {&gpu}), graph, 2));
    }
    const Graph graph = hidden_check_graph(1000, weighted, 1);
    EXPECT_EQ(link_communities(graph, {&gpu}, 50'000), link_communities(graph, {}));
  }
}

TEST(LinkCommunities, EqualAPlainReadingOfTheDefinition) {
  for (u64 seed = 0; seed < 24; ++seed) {
    const Graph graph = sum_layers(random_network(16 + seed % 5, 0.15 + 0.01 * seed, seed % 3 == 2, seed));
    const std::vector<Members> found =
        link_communities(graph, {.threads = 1 + static_cast<int>(seed % 2)}, 1 + seed * seed);
    EXPECT_EQ(std::multiset<Members>(found.begin(), found.end()), plain_link_communities(graph)) << seed;
  }
}

TEST(LinkCommunities, OverlapAtASharedNode) {
  const Graph bow_tie = sum_layers(network_of(5, {{0, 1}, {0, 2}, {1, 2}, {2, 3}, {2, 4}, {3, 4}}));
  EXPECT_THAT(link_communities(bow_tie, {}),
              testing::UnorderedElementsAre(Members{0, 1, 2}, Members{2, 3, 4}));
}

TEST(LinkCommunities, RefuseTooManyPairs) {
  std::vector<Edge> edges;
  for (u32 leaf = 1; leaf <= 70'000; ++leaf) edges.push_back({0, leaf});
  EXPECT_THROW(link_communities(sum_layers(network_of(70'001, edges)), {}), InputError);
}

}  // namespace
}  // namespace stratawalk::hidden::test
