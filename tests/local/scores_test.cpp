// The model, the walkers and the exact scores, against plain readings of the method.
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "host/local/planner.hpp"
#include "kernels/local/build/build.hpp"
#include "kernels/local/engine.hpp"
#include "kernels/local/exact/cpu_push.hpp"
#include "kernels/local/walk/cpu_walker.hpp"
#include "stratawalk/generate.hpp"
#include "stratawalk/read.hpp"
#include "tests/local/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

const std::vector<ModelOptions> kModels{{},
                                        {0, EdgeWeighting::overlap, {}},
                                        {1, EdgeWeighting::entropy, {}},
                                        {0.3, EdgeWeighting::entropy, {{"L1", 4}, {"L3", 0.5}}},
                                        {.model = WalkModel::plcdm},
                                        {0.7, EdgeWeighting::overlap, {{"L2", 2}}, WalkModel::plcdm}};

TEST(Random, IsPhilox) {
  const RandomWords words = random_words(0, 0, 0, 0, 0);
  EXPECT_EQ((std::vector{words.x, words.y, words.z, words.w}),
            (std::vector<u32>{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
}

TEST(Model, TablesHoldTheFormulasProbabilities) {
  for (u64 trial = 0; trial < 12; ++trial) {
    const Network network = small_multiplex(trial, 30, 3 + trial % 3);
    const ModelOptions& options = kModels[trial % kModels.size()];
    const DenseModel dense(network, options);
    const CpuExecutor executor(1);
    const Model model(executor, network, WeightedNetwork(network, options).settings());
    const WalkTables tables(executor, model.transitions(executor).view);
    for (u32 state = 0; state < model.view().states; ++state) {
      const StateRow row = tables.view().rows[state];
      const LayerId layer = network.state_layer[state];
      Vector moves(dense.n), shares(dense.n);
      for (u32 arc = row.begin; arc < row.begin + row.degree; ++arc)
        shares[network.arc_target[arc]] = tables.view().chance[arc] * 0x1p-32;
      EXPECT_LT(total_variation(shares, dense.move[layer][row.node]), 1e-6);
      for (const AliasSlot& slot : std::span(tables.view().slots + row.begin, row.degree)) {
        ASSERT_EQ(network.state_layer[slot.alias], layer);
        moves[model.view().state_node[slot.keep]] += slot.threshold * 0x1p-32 / row.degree;
        moves[model.view().state_node[slot.alias]] += (1 - slot.threshold * 0x1p-32) / row.degree;
      }
      EXPECT_LT(total_variation(moves, dense.move[layer][row.node]), 1e-6);
      const LayerChanges changes = model.view().changes(row.node, state);
      for (u32 to = 0; to < changes.count; ++to) {
        const LayerId next = network.state_layer[changes.first_state + to];
        const double expected = options.layer_change * dense.change[row.node][layer][next] +
                                (next == layer ? 1 - options.layer_change : 0);
        EXPECT_NEAR(changes.probability(state - changes.first_state, to), expected, 1e-6);
      }
    }
  }
}

TEST(Scores, ExactAndWalkedMatchTheDenseSeries) {
  for (u64 trial = 0; trial < 16; ++trial) {
    const Network network = small_multiplex(100 + trial);
    const ModelOptions& options = kModels[trial % kModels.size()];
    const double restart = std::array{0.5, 0.15, 0.9, 1.0}[trial / 4];
    const Vector expected = DenseModel(network, options).scores(0, restart);
    LocalModel model(network, options, on_cpu(trial));
    for (const auto& [method, limit] : {std::pair{Method::exact, 2e-6}, std::pair{Method::walk, 0.006}}) {
      LocalOptions search = options_with(method);
      search.restart = restart;
      EXPECT_LT(total_variation(scores_of(model.local({"", {0}}, search), network), expected), limit)
          << trial;
    }
  }
}

TEST(Scores, ShortWalksAreUnbiased) {
  const Network network = small_multiplex(7);
  const WeightedNetwork weighted(network, {});
  const auto engine = make_cpu_engine(network, weighted.settings(), 1);
  const Vector expected = DenseModel(network).scores(0, 0.5);
  // From walkers alone to mostly pushes.
  for (const auto& [walkers, limit] : {std::pair{5U, 0.01}, {100U, 0.002}, {1000U, 0.0005}}) {
    LocalOptions search = options_with(Method::walk);
    search.walkers = walkers;
    search.cascades = 1;
    Vector visits(network.node_names.size());
    for (u64 random_seed = 0; random_seed < 4000; ++random_seed) {
      Planner planner(weighted, search, random_seed);
      Batch batch;
      planner.start_by(engine->state_weights());
      planner.add({"", {0}}, batch);
      engine->prepare(planner.plan());
      const Answers answers = engine->answer(planner.plan(), batch);
      for (const u64 key : std::span(answers.keys).first(answers.end[0]))
        visits[Key::node(key)] += Key::mass(key);
    }
    normalise(visits);
    EXPECT_LT(total_variation(visits, expected), limit) << walkers;
  }
}

TEST(Scores, WalksErrNoMoreThanIndependentVisitsAndSumToOne) {
  const Network network = generate_multiplex({3000, 3, 50, 10, 0.3, 0.5}).network;
  LocalModel model(network, {}, on_cpu());
  for (const double restart : {0.5, 0.1}) {
    LocalOptions search = options_with(Method::exact);
    search.restart = restart;
    const Vector exact = scores_of(model.local({"", {7}}, search), network);
    search.method = Method::walk;
    for (const u32 cascades : {4U, 64U}) {
      search.cascades = cascades;
      ScanReport report;
      const Vector walked = scores_of(model.local({"", {7}}, search, &report), network);
      const double visits = 2048.0 * cascades * (1 + 1 / restart);
      double independent = 0;
      for (const double score : exact) independent += std::min(score, 0.4 * std::sqrt(score / visits));
      EXPECT_LT(total_variation(walked, exact),
                independent * (restart < 0.5 ? 1.2 : 1));  // Long walks linger.
      EXPECT_NEAR(std::accumulate(walked.begin(), walked.end(), 0.0), 1, 1e-6);
      EXPECT_LT(report.drawn_moves, visits * 0.6);
    }
  }
}

TEST(Scores, TheLongestWalkHasNoBitsForFractionsAndNoBias) {
  const Network network = small_multiplex(9);
  LocalOptions search = options_with(Method::walk);
  search.cascades = 300000;
  EXPECT_LT(total_variation(scores_of(LocalModel(network, {}, on_cpu()).local({"", {0}}, search), network),
                            DenseModel(network).scores(0, 0.5)),
            1e-5);
}

TEST(Scores, AreTheSameFromKeptPathsOnEveryInstructionSet) {
  // With many layers, crowds outgrow what is kept. With many nodes, visits are listed as they come.
  for (const MultiplexOptions& shape :
       {MultiplexOptions{40, 70, 10, 3, 0.3, 0.3}, {4000, 2, 20, 4, 0.3, 0.5}}) {
    const Network network = generate_multiplex(shape).network;
    const WeightedNetwork weighted(network, {});
    const CpuExecutor executor(2);
    const Model model(executor, network, weighted.settings());
    const WalkTables tables(executor, model.transitions(executor).view);
    LocalOptions search = options_with(Method::walk);
    search.walkers = shape.layers > 2 ? 512 : 8;
    Planner planner(weighted, search, 5);
    Batch batch;
    planner.start_by({model.view().state_weight, model.view().states});
    planner.add({"", {3, 4}}, batch);
    const KeptPaths paths(tables.view(), planner.plan().chances, executor);
    const auto visits = [&](const KeptPaths* kept) {
      CpuTally tally(model.view().nodes);
      const Totals totals = CpuWalker(tables.view())
                                .walk({1, batch.queries.data(), batch.starts.data(), batch.seeds.data()},
                                      batch.queries[0], planner.plan().chances, kept, tally.view());
      std::map<u32, u32> masses{{~0U, totals.mass}};
      for (const u32 node : std::span(tally.view().reached, tally.view().reached_count))
        masses[node] += tally.view().visits[node];
      return masses;
    };
    const std::map<u32, u32> walked = visits(nullptr);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_EQ(visits(&paths), walked) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Model, AGuessAtTheLayerNeverChangesTheOneFound) {
  const Network network = generate_multiplex({30, 90, 10, 3, 0.3, 0.3}).network;
  const CpuExecutor executor(1);
  const Model model(executor, network,
                    WeightedNetwork(network, {0.5, {}, {{"L05", 40}, {"L80", 40}}}).settings());
  for (u32 state = 0; state < model.view().states; state += 7) {
    const u32 node = model.view().state_node[state];
    const LayerChanges row = model.view().changes(node, state);
    for (u32 word = 0; word < row.leave(); word += row.leave() / 500) {
      ASSERT_EQ(change_layer(model.view(), node, state, row.leave(), word) - row.first_state,
                std::upper_bound(row.cumulative, row.cumulative + row.count, word) - row.cumulative);
    }
  }
}

TEST(Scores, MatchOneLiteralWalker) {
  const Network network = small_multiplex(3);
  const DenseModel dense(network);
  const Vector fresh_layer = dense.literal_walk(0, 0.5, 300000, false);
  const Vector as_published = dense.literal_walk(0, 0.5, 300000, true);
  LocalModel model(network, {}, on_cpu());
  for (const Method method : {Method::exact, Method::walk}) {
    const Vector scores = scores_of(model.local({"", {0}}, options_with(method)), network);
    EXPECT_LT(total_variation(scores, fresh_layer), 0.006);
    EXPECT_LT(total_variation(scores, as_published), 0.03);
  }
}

TEST(Scores, AreNearThePublishedChainOnAucs) {
  REQUIRE_SHARED_DATA();
  const Network network = read_network({shared_data("aucs/edges.tsv")}).network;
  const DenseModel dense(network);
  LocalModel model(network, {}, on_cpu());
  double mean = 0;
  for (NodeId seed = 0; seed < 60; seed += 6) {
    const Vector scores = scores_of(model.local({"", {seed}}, options_with(Method::walk)), network);
    mean += total_variation(scores, dense.literal_walk(seed, 0.5, 100000, true)) / 10;
  }
  EXPECT_LT(mean, 0.025);
}

TEST(Scores, OfASetAreTheMeanOfItsSeeds) {
  const Network network = small_multiplex(5, 30, 2);
  const DenseModel dense(network);
  Vector mean = dense.scores(0, 0.5);
  const Vector other = dense.scores(21, 0.5);
  for (std::size_t node = 0; node < mean.size(); ++node) mean[node] = (mean[node] + other[node]) / 2;
  LocalModel model(network, {}, on_cpu());
  EXPECT_LT(
      total_variation(scores_of(model.local({"", {21, 0, 21}}, options_with(Method::exact)), network), mean),
      2e-6);
  EXPECT_LT(total_variation(scores_of(model.local({"", {21, 0}}, options_with(Method::walk)), network), mean),
            0.006);
}

TEST(Scores, AStrayEdgeDoesNotTakeAWholeLayersShare) {
  // The seed is in a clique in one layer, and has one edge, to a hub, in the other.
  LayerEdges clique{"clique", {}, {}}, stray{"stray", {{0, 6}}, {}};
  for (u32 node = 1; node < 6; ++node) {
    for (u32 other = 0; other < node; ++other) clique.edges.push_back({node, other});
  }
  for (u32 leaf = 7; leaf < 60; ++leaf) stray.edges.push_back({6, leaf});
  const Network network = make_network(numbered_names("n", 60), {clique, stray});
  const auto hub_over_partner = [&](WalkModel model) {
    const Vector scores = scores_of(
        LocalModel(network, {.model = model}).local({"", {0}}, options_with(Method::exact)), network);
    return scores[6] / scores[1];
  };
  EXPECT_GT(hub_over_partner(WalkModel::plcdm), 3);
  EXPECT_LT(hub_over_partner(WalkModel::refined), 0.5);
}

TEST(Scores, PushIsTakenOnlyWhereMassStaysLocal) {
  for (const double mixing : {0.0, 0.3}) {
    const Network network = generate_multiplex({4000, 2, 10, 4, mixing, 0.7}).network;
    const WeightedNetwork weighted(network, {});
    const CpuExecutor executor(1);
    const Model model(executor, network, weighted.settings());
    Planner planner(weighted, options_with(Method::exact), 1);
    Batch batch;
    planner.start_by({model.view().state_weight, model.view().states});
    planner.add(every_seed(network)[0], batch);
    const BatchView view{1, batch.queries.data(), batch.starts.data(), batch.seeds.data()};
    EXPECT_EQ(LocalPush().run(model.transitions(executor).view, planner.plan(), view, batch.queries[0]),
              mixing == 0);
  }
}

TEST(Scores, PushMatchesTheDenseSeries) {
  const Network network = small_multiplex(11);
  const WeightedNetwork weighted(network, kModels[3]);
  const CpuExecutor executor(1);
  const Model model(executor, network, weighted.settings());
  const auto weighed = model.transitions(executor);
  Transitions within_a_large_network = weighed.view;
  within_a_large_network.arcs *= 1000;
  Planner planner(weighted, options_with(Method::exact), 1);
  planner.start_by({model.view().state_weight, model.view().states});
  LocalPush push;
  for (const NodeId seed : {0, 17}) {
    Batch batch;
    planner.add({"", {seed}}, batch);
    ASSERT_TRUE(push.run(within_a_large_network, planner.plan(),
                         {1, batch.queries.data(), batch.starts.data(), batch.seeds.data()},
                         batch.queries[0]));
    Vector scores(network.node_names.size());
    for (const u32 node : push.reached()) scores[node] = push.score(node);
    EXPECT_LT(total_variation(scores, DenseModel(network, kModels[3]).scores(seed, 0.5)), 1e-6);
  }
}

TEST(Scores, DependOnNeitherThreadsCompanyNorInstructionSet) {
  const Network network = small_multiplex(13, 60);
  const std::vector<SeedSet> sets = every_seed(network);
  for (const Method method : {Method::exact, Method::walk}) {
    LocalOptions search = options_with(method, Cut::Kind::refined);
    search.cascades = 3;
    LocalModel alone(network, {}, on_cpu());
    std::vector<Community> expected;
    expected.reserve(sets.size());
    for (const SeedSet& set : sets) expected.push_back(alone.local(set, search));
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      LocalModel together(network, {}, on_cpu(1, 3));
      EXPECT_EQ(scan_all(together, sets, search), expected) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
    LocalModel reseeded(network, {}, on_cpu(2));
    EXPECT_EQ(scan_all(reseeded, sets, search) == expected, method == Method::exact);
  }
}

}  // namespace
}  // namespace stratawalk::test
