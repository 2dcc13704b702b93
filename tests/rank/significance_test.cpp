#include <gmock/gmock.h>

#include "host/core/random_stream.hpp"
#include "host/device/check_case.hpp"
#include "host/rank/significance.hpp"
#include "host/rank/tail.hpp"
#include "kernels/rank/nearness.hpp"
#include "stratawalk/generate.hpp"

namespace stratawalk::test {
namespace {

using namespace ranking;

TEST(Nearness, IsThatOfADenseProductOfSteps) {
  constexpr u32 kNodes = 120;
  const CheckCase test(kNodes, 3);
  const Network& network = test.network;
  const std::vector<double> shares{0.25, 0.25, 0.5};
  std::vector<double> mass(std::size_t{kNodes} * kNodes);
  for (LayerId layer = 0; layer < shares.size(); ++layer) {
    std::vector<std::vector<double>> step(kNodes, std::vector<double>(kNodes));
    std::vector<double> strength(kNodes);
    for (NodeId node = 0; node < kNodes; ++node) {
      for (u32 state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
        if (network.state_layer[state] != layer) continue;
        for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc)
          strength[node] += step[node][network.arc_target[arc]] = network.arc_weight[arc];
      }
    }
    for (u32 pair = 0; pair < mass.size(); ++pair) {
      double& own = step[pair / kNodes][pair % kNodes];
      if (own > 0) own /= std::sqrt(strength[pair / kNodes] * strength[pair % kNodes]);
    }
    for (u32 pair = 0; pair < mass.size(); ++pair) {
      mass[pair] += shares[layer] * step[pair / kNodes][pair % kNodes];
      for (u32 via = 0; via < kNodes; ++via)
        mass[pair] += shares[layer] * step[pair / kNodes][via] * step[via][pair % kNodes];
    }
  }

  const StepGraph graph(network, {{"weighted", 2}}, 1);
  const NearnessGraph rounded = nearness_graph(graph, DegreeBins(network));
  const auto engine = ranking::make_cpu_engine(rounded, 2);
  std::vector<WeightedSeed> seeds;
  std::vector<u32> nodes;
  for (u32 node = 0; node < kNodes; ++node) {
    seeds.push_back({node, node, 1});
    nodes.push_back(node);
  }
  const std::vector<u32> nearness = engine->nearness_to(seeds, kNodes);
  std::vector<u32> counts(std::size_t{kNodes} * rounded.bins * kNearnessLevels);
  for (u32 pair = 0; pair < mass.size(); ++pair) {
    const u32 one = pair / kNodes, other = pair % kNodes;
    const double units = one == other ? 0 : mass[pair] * kFullStep * kFullStep;
    EXPECT_GE(nearness[pair], nearness_of(static_cast<u32>(units * 0.99)));
    EXPECT_LE(nearness[pair], nearness_of(static_cast<u32>(units * 1.01)));
    EXPECT_EQ(nearness[pair], nearness[other * kNodes + one]);
    if (nearness[pair] > 0)
      ++counts[(one * rounded.bins + rounded.node_bin[other]) * kNearnessLevels + nearness[pair]];
  }
  EXPECT_EQ(engine->count_by_nearness(nodes), counts);
}

TEST(Tail, OfCoinsIsBinomial) {
  std::array<u32, kNearnessLevels> counts{};
  counts[3] = 1;
  const std::vector<Draw> draws{Draw(counts.data(), 100)};
  const std::vector<SeedGroup> groups{{.weight = 2, .bin = 0, .count = 10}};
  EXPECT_NEAR(exact_tail(draws, groups, 1), 1 - std::pow(0.99, 10), 1e-12);
  EXPECT_NEAR(exact_tail(draws, groups, 54) / (10 * 0.99 * 1e-18 + 1e-20), 1, 1e-9);
}

TEST(Tail, StaysNearTheExactOneDownToOneInABillion) {
  RandomStream random(5);
  int approximated = 0;
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<Draw> draws;
    std::vector<SeedGroup> groups;
    const double density = std::pow(10, -2 * random.uniform());
    const u32 most_seeds = 2 + random.below(60);
    for (u32 bin = 0; bin < 4; ++bin) {
      std::array<u32, kNearnessLevels> counts{};
      for (u32 level = 1; level < 20; ++level)
        counts[level] = static_cast<u32>(density * 400 * std::pow(0.7, level) + random.uniform() * 1.3);
      draws.emplace_back(counts.data(), 1000);
      groups.push_back({1 + bin / 2 * (trial % 2), bin, 1 + random.below(most_seeds)});
    }
    for (u32 sum = 1;; sum += 1 + sum / 4) {
      const double exact = exact_tail(draws, groups, sum);
      if (exact < 1e-9) break;
      if (exact > 0.02) continue;
      const double used = upper_tail(draws, groups, sum);
      approximated += used != exact ? 1 : 0;
      EXPECT_NEAR(used / exact, 1, 0.2) << trial << ' ' << sum;
    }
  }
  EXPECT_GT(approximated, 50);
}

TEST(Significance, IsCalibratedOnRandomListsForHubsAndLeaves) {
  MultiplexOptions shape;
  shape.nodes = 2000;
  shape.skew.degrees = 2.5;
  const Network network = generate_multiplex(shape).network;
  RandomStream random(2);
  std::vector<SeedSet> sets(60);
  for (std::size_t at = 0; at < sets.size(); ++at) {
    sets[at] = {std::to_string(at), random.permutation(shape.nodes)};
    sets[at].nodes.resize(5 + at);
    for (std::size_t seed = 0; at % 2 == 1 && seed < 5 + at; ++seed)
      sets[at].weights.push_back(0.1 + random.uniform());
  }
  const RankResult result = rank(network, sets, {.top = RankOptions::kAll});
  std::vector<u32> degrees;
  for (NodeId node = 0; node < shape.nodes; ++node) degrees.push_back(network.degree(node));
  std::ranges::sort(degrees);
  std::array<double, 2> tested{}, small{};
  for (const SetRanking& set : result.sets) {
    for (const Candidate& one : set.candidates) {
      const bool is_hub = network.degree(one.node) > degrees[degrees.size() * 4 / 5];
      tested[is_hub] += 1;
      small[is_hub] += one.p < 0.01 ? 1 : 0;
    }
  }
  for (const int is_hub : {0, 1})
    EXPECT_THAT(small[is_hub] / tested[is_hub], testing::AllOf(testing::Gt(0.003), testing::Lt(0.015)));
  EXPECT_LE(std::ranges::count_if(result.sets, &SetRanking::significant), 6);
  EXPECT_LE(std::ranges::count_if(result.sets, [](const SetRanking& set) { return set.set_p <= 0.05; }), 8);
  EXPECT_GE(std::ranges::count_if(result.sets, [](const SetRanking& set) { return set.set_p <= 0.5; }), 18);
}

}  // namespace
}  // namespace stratawalk::test
