// Walkers and the exact series assume no symmetry: they are given a directed graph that no builder of ours
// makes.
#include "kernels/local/transitions.hpp"

#include <gtest/gtest.h>

#include "host/core/random_stream.hpp"
#include "kernels/common/cpu_executor.hpp"
#include "kernels/local/exact/cpu_power.hpp"
#include "kernels/local/exact/cpu_push.hpp"
#include "kernels/local/walk/team_walk.hpp"
#include "tests/local/reference.hpp"

namespace stratawalk::test {
namespace {

class DirectedGraph : public testing::Test {
 protected:
  static constexpr u32 kNodes = 30;

  // Each node has arcs to a few of those after it, round a ring, so that no arc has an opposite.
  DirectedGraph() {
    RandomStream random(1);
    for (u32 node = 0; node < kNodes; ++node) {
      for (u32 step = 1; step <= 1 + node % 4; ++step) {
        target.push_back((node + 2 * step - 1) % kNodes);
        weight.push_back(static_cast<float>(0.1 + random.uniform()));
        total[node] += weight.back();
      }
      begin.push_back(static_cast<u32>(target.size()));
      for (u32 arc = begin[node]; arc < begin[node + 1]; ++arc)
        chance[node][target[arc]] = weight[arc] / total[node];
    }
    for (u32 node = 0; node <= kNodes; ++node) layers.push_back({node, node});
    std::iota(numbers.begin(), numbers.end(), 0);
    plan.chances.survival = 1U << 31;
    plan.tolerance = 1e-7;
    plan.passes = 30;
    plan.seed_weight = 1.0F / 3;
  }

  Transitions transitions() const {
    return {kNodes,       kNodes,        begin.back(),  layers.data(), numbers.data(), never_changes.data(),
            begin.data(), target.data(), weight.data(), total.data()};
  }

  /// A cascade counts its seed, and then each node that it moves to until it restarts, with chance one half.
  Vector expected_scores() const {
    Vector scores(kNodes), standing(kNodes);
    standing[0] = scores[0] = 1.0 / 3;
    for (int move = 0; move < 60; ++move) {
      Vector next(kNodes);
      for (u32 from = 0; from < kNodes; ++from) {
        for (u32 to = 0; to < kNodes; ++to) next[to] += standing[from] * chance[from][to];
      }
      for (u32 node = 0; node < kNodes; ++node) {
        scores[node] += next[node];
        standing[node] = next[node] / 2;
      }
    }
    return scores;
  }

  std::vector<u32> begin{0}, target, numbers = std::vector<u32>(kNodes),
                                     never_changes = std::vector<u32>(kNodes);
  std::vector<float> weight;
  Vector total = Vector(kNodes);
  Matrix chance{kNodes, Vector(kNodes)};
  std::vector<NodeLayers> layers;
  Plan plan;
  Query query{.first_start = 0,
              .starts = 1,
              .first_seed = 0,
              .seeds = 1,
              .first_key = 0,
              .most_keys = kNodes,
              .floor = 0,
              .visit_bits = 10};
  Start start{0, 1U << 28, 1};
  u32 seed = 0;
  BatchView batch{1, &query, &start, &seed};
};

TEST_F(DirectedGraph, IsWalked) {
  const WalkTables tables(CpuExecutor(1), transitions());
  const PushLayout layout(kNodes, kNodes);
  std::vector<u32> waiting(layout.residual_words()), lists(layout.list_words());
  TeamCounters counters{};
  Vector scores(kNodes);
  const Totals totals = walk_query(SerialTeam{}, {tables.view(), batch, plan.chances}, query,
                                   {layout, waiting.data(), lists.data()}, counters,
                                   [&](u32 node, u32 mass) { scores[node] += mass; });
  for (double& score : scores) score /= totals.mass;
  EXPECT_GT(totals.drawn_moves, 0);
  EXPECT_LT(total_variation(scores, expected_scores()), 1e-3);
}

TEST_F(DirectedGraph, IsSummedByPowerIteration) {
  std::vector<u32> in_begin{0}, source;
  std::vector<float> in_chance;
  for (u32 to = 0; to < kNodes; ++to) {
    for (u32 from = 0; from < kNodes; ++from) {
      if (chance[from][to] == 0) continue;
      source.push_back(from);
      in_chance.push_back(static_cast<float>(chance[from][to]));
    }
    in_begin.push_back(static_cast<u32>(source.size()));
  }
  const OrderedMatrix matrix(transitions(), {in_begin.data(), source.data(), in_chance.data()}, numbers, 1);
  PowerIteration power;
  power.run(matrix, plan, batch, std::vector<u32>{0}, 1);
  EXPECT_LT(total_variation({power.scores(0), power.scores(0) + kNodes}, expected_scores()), 1e-6);
}

TEST_F(DirectedGraph, IsSummedByLocalPush) {
  Transitions within_a_large_network = transitions();
  within_a_large_network.arcs *= 1000;
  LocalPush push;
  ASSERT_TRUE(push.run(within_a_large_network, plan, batch, query));
  Vector scores(kNodes);
  for (const u32 node : push.reached()) scores[node] = push.score(node);
  EXPECT_LT(total_variation(scores, expected_scores()), 1e-6);
}

}  // namespace
}  // namespace stratawalk::test
