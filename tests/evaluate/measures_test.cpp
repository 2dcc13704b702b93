#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>

#include "host/core/random_stream.hpp"
#include "host/evaluate/matching.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/evaluate.hpp"
#include "stratawalk/generate_hidden.hpp"
#include "stratawalk/validate.hpp"

namespace stratawalk {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Table = std::vector<std::vector<double>>;

/// A set with a member for each letter.
NamedSet letters(const std::string& name, std::string_view members) {
  NamedSet set{name, {}};
  for (const char letter : members) set.members.emplace_back(1, letter);
  return set;
}

/// One layer, with an edge for each pair of letters.
Network graph_of(std::initializer_list<std::string_view> pairs, char last) {
  LayerEdges layer{"only", {}, {}};
  for (const std::string_view pair : pairs) layer.edges.push_back({u32(pair[0] - 'a'), u32(pair[1] - 'a')});
  std::vector<std::string> names;
  for (char name = 'a'; name <= last; ++name) names.emplace_back(1, name);
  return make_network(names, {layer});
}

double matched_weight(const Table& table) {
  return evaluation::heaviest_matching(table.size(), table[0].size(), [&](u32 row, auto& offers) {
    for (u32 column = 0; column < table[row].size(); ++column) {
      if (table[row][column] > 0) offers.push_back({table[row][column], column});
    }
  });
}

/// By dynamic programming over the sets of columns that are taken.
double best_over_subsets(const Table& table) {
  std::vector<double> best(std::size_t{1} << table[0].size());
  for (const std::vector<double>& row : table) {
    for (std::size_t taken = best.size(); taken-- > 0;) {
      for (std::size_t column = 0; column < row.size(); ++column) {
        if (taken >> column & 1)
          best[taken] = std::max(best[taken], best[taken ^ 1U << column] + row[column]);
      }
    }
  }
  return best.back();
}

TEST(Matching, EqualsAnExhaustiveSearchEitherWayRound) {
  RandomStream random(1);
  for (int trial = 0; trial < 300; ++trial) {
    Table table(1 + random.below(80), std::vector<double>(1 + random.below(7)));
    Table transposed(table[0].size(), std::vector<double>(table.size()));
    const double density = random.uniform();
    for (std::size_t row = 0; row < table.size(); ++row) {
      for (std::size_t column = 0; column < transposed.size(); ++column) {
        const double weight = trial % 2 == 0 ? random.uniform() : (1 + random.below(3)) / 3.0;
        table[row][column] = transposed[column][row] = random.uniform() < density ? weight : 0;
      }
    }
    const double expected = best_over_subsets(table);
    ASSERT_NEAR(matched_weight(table), expected, 1e-9) << trial;
    ASSERT_NEAR(matched_weight(transposed), expected, 1e-9) << trial;
  }
}

TEST(Matching, ReadsDeepWhereAllRowsWantTheSameColumns) {
  // By the rearrangement inequality, the best pairs the rows and the columns in order.
  Table table(100, std::vector<double>(100));
  double expected = 0;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column)
      table[row * 37 % 100][column] = (row + 1) * (column + 1) / 1e4;
    expected += (row + 1) * (row + 1) / 1e4;
  }
  EXPECT_NEAR(matched_weight(table), expected, 1e-9);
}

TEST(Evaluate, ScoresSetsAsWorkedByHand) {
  const std::vector reference{letters("R1", "abcd"), letters("R2", "defg"), letters("R3", "xyz"),
                              letters("pair", "ab")};
  const std::vector found{letters("tiny", "xy"), letters("F1", "abcdef"), letters("F2", "abh"),
                          letters("F3", "pqr")};
  const Evaluation result = evaluate(found, reference);
  const SetMeasures& measures = result.set_measures;
  EXPECT_EQ(result.protocol, Protocol::sets);
  EXPECT_EQ(result.found, 3);
  const double recall = (4.0 / 6 + 3.0 / 7) / 3, precision = (4.0 / 6 + 2.0 / 5) / 3;
  EXPECT_DOUBLE_EQ(measures.recall, recall);
  EXPECT_DOUBLE_EQ(measures.f1, 2 * recall * precision / (recall + precision));
  EXPECT_DOUBLE_EQ(measures.mmr_jaccard, (2.0 / 5 + 3.0 / 7) / 3);  // The greedy choice would give 4/6.
  EXPECT_DOUBLE_EQ(measures.mmr_overlap, (4.0 / 12 + 9.0 / 24) / 3);
  EXPECT_DOUBLE_EQ(measures.matched, 2.0 / 3);
  EXPECT_DOUBLE_EQ(measures.precision, 2.0 / 3);
  EXPECT_DOUBLE_EQ(measures.accuracy, std::sqrt(7.0 / 11 * 6 / 9));
  EXPECT_DOUBLE_EQ(measures.accuracy_distinct, std::sqrt(7.0 / 11 * 6 / 8));
  ASSERT_EQ(result.references.size(), 3);
  EXPECT_EQ(result.references[1].best, "F1");
  EXPECT_DOUBLE_EQ(result.references[1].overlap, 9.0 / 24);
  EXPECT_EQ(result.references[2].best, "");
  EXPECT_DOUBLE_EQ(evaluate(found, reference, nullptr, {.top = 1}).set_measures.mmr_jaccard, 4.0 / 6 / 3);
}

TEST(Evaluate, OverlappingSetsArePerfectAgainstThemselves) {
  const std::vector sets{letters("A", "12345"), letters("B", "16789")};
  for (const auto& [name, value] : evaluate(sets, sets).measures()) {
    // ClusterONE's own formula counts the shared node against both sets.
    const double expected = name == "ppv" ? 10.0 / 12 : name == "accuracy" ? std::sqrt(10.0 / 12) : 1;
    EXPECT_DOUBLE_EQ(value, expected) << name;
  }
  std::vector<NamedSet> scan;
  for (char seed = '1'; seed <= '9'; ++seed) scan.push_back({{seed}, sets[seed > '5' ? 1 : 0].members});
  for (const auto& [name, value] : evaluate(scan, sets).measures())
    EXPECT_DOUBLE_EQ(value, name == "fdr" ? 0 : name == "size" ? 5 : 1) << name;
}

TEST(Evaluate, ScoresASeedAsWorkedByHand) {
  const Network network = graph_of({"ab", "cd", "ef", "gh", "ij"}, 'j');
  const std::vector reference{letters("worse", "ahij"), letters("better", "abcdZ")};
  const Evaluation result = evaluate(std::vector{letters("a", "abe")}, reference, &network);
  ASSERT_EQ(result.protocol, Protocol::seeds);
  // Of ten nodes, 2 are in both, 1 only in the community, 2 only in the reference and 5 in neither.
  const double information = 0.2 * std::log(0.2 / 0.12) + 0.1 * std::log(0.1 / 0.18) +
                             0.2 * std::log(0.2 / 0.28) + 0.5 * std::log(0.5 / 0.42);
  const double entropies =
      -0.3 * std::log(0.3) - 0.7 * std::log(0.7) - 0.4 * std::log(0.4) - 0.6 * std::log(0.6);
  const std::map<std::string_view, double> expected{{"specificity", 5.0 / 6},
                                                    {"precision", 2.0 / 3},
                                                    {"recall", 0.5},
                                                    {"accuracy", 0.7},
                                                    {"f1", 4.0 / 7},
                                                    {"mcc", 8 / std::sqrt(3.0 * 4 * 7 * 6)},
                                                    {"fdr", 1.0 / 3},
                                                    {"nmi", 2 * information / entropies},
                                                    {"size", 3}};
  for (const auto& [name, value] : result.measures()) EXPECT_NEAR(value, expected.at(name), 1e-12) << name;
  EXPECT_DOUBLE_EQ(result.references[0].seed_measures.f1, 2.0 / 7);
}

TEST(Evaluate, APartialScanIsNotFlatteredByWhatItMissed) {
  const Evaluation result = evaluate(std::vector{letters("a", "abc")}, std::vector{letters("R", "abcdef")});
  EXPECT_DOUBLE_EQ(result.seed_measures.recall, 0.5);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("‹network›")));
}

TEST(Evaluate, HiddennessCountsStrongerSetsThatAreNotKin) {
  const Network network =
      graph_of({"ab", "ac", "ad", "bc", "bd", "cd", "de", "ef", "gh", "hi", "ij", "fg"}, 'j');
  const std::vector sets{letters("strong", "abcd"), letters("crossing", "def"), letters("part", "abc")};
  const Evaluation result = evaluate(sets, sets, &network);
  EXPECT_EQ(result.references[0].hiddenness, 0);
  EXPECT_DOUBLE_EQ(*result.references[1].hiddenness, (1 + std::exp(-(2.0 / 12 - 1.0 / 9))) / 3);
  EXPECT_EQ(result.references[2].hiddenness, 0);
}

TEST(Evaluate, NamesTheCauseWhereNothingCanBeScored) {
  const Network network = graph_of({"ab", "bc"}, 'c');
  const std::vector abc{letters("F", "abc")};
  EXPECT_THAT([&] { evaluate(abc, std::vector{letters("R", "XYZ")}, &network); },
              ThrowsMessage<InputError>(HasSubstr("‹map›")));
  EXPECT_THAT([&] { evaluate(abc, std::vector{letters("R", "ab")}); },
              ThrowsMessage<InputError>(HasSubstr("‹min_size›")));
  EXPECT_THAT([&] { evaluate(abc, abc, nullptr, {.protocol = Protocol::seeds}); },
              ThrowsMessage<InputError>(HasSubstr("named after its seed")));
  EXPECT_EQ(evaluate({}, abc).set_measures.f1, 0);
}

/// Leave-one-out AUROC and recall at `top`, by comparing every pair.
template <class Scores>
std::pair<double, double> by_every_pair(const Network& network, const SeedSet& set, double top,
                                        const Scores& scores_of) {
  double auroc = 0, recall = 0;
  for (const NodeId held : set.nodes) {
    SeedSet rest = set;
    std::erase(rest.nodes, held);
    const std::vector<float> scores = scores_of(rest);
    double above = 0, tied = 0, others = 0;
    for (NodeId node = 0; node < scores.size(); ++node) {
      if (!network.has_edge(node) || std::ranges::count(set.nodes, node) > 0) continue;
      ++others;
      above += scores[node] > scores[held] ? 1 : 0;
      tied += scores[node] == scores[held] ? 1 : 0;
    }
    auroc += 1 - (above + tied / 2) / others;
    recall += std::clamp((top - above) / (tied + 1), 0.0, 1.0);
  }
  return {auroc / set.nodes.size(), recall / set.nodes.size()};
}

TEST(Validate, AgreesWithOneWalkForEachSeedAndEveryPair) {
  // So sparse that some nodes lack a layer and some are never reached.
  const PlantedNetwork planted =
      generate_multiplex({.nodes = 200, .layers = 2, .module_size = 16, .degree = 1.5});
  const Network& network = planted.network;
  SeedSet set = seed_set(network, planted.truth[0].members);
  std::erase_if(set.nodes, [&](NodeId node) { return !network.has_edge(node); });
  const auto walk = [&](const ModelOptions& options) {
    return [&network, options](const SeedSet& seeds) {
      std::vector<float> scores(network.node_names.size());
      LocalOptions everything;
      everything.cut.kind = Cut::Kind::none;
      for (const Member& member : LocalModel(network, options).local(seeds, everything).members)
        scores[member.node] = member.score;
      return scores;
    };
  };
  const auto degree = [&](const SeedSet&) {
    std::vector<float> scores(network.node_names.size());
    for (NodeId node = 0; node < scores.size(); ++node) scores[node] = network.degree(node);
    return scores;
  };
  ValidateOptions options;
  options.folds = 1000;
  options.top = {12};
  const std::vector<Recovery> rows = validate(network, {&set, 1}, options).mean.recoveries;
  ASSERT_EQ(rows.size(), 7);
  EXPECT_EQ(rows[4].layer, "L2");
  const std::map<int, std::pair<double, double>> expected{
      {0, by_every_pair(network, set, 12, walk({}))},
      {1, by_every_pair(network, set, 12, degree)},
      {4, by_every_pair(network, set, 12, walk({.layer_weights = {{"L2", 0}}}))}};
  for (const auto& [row, figures] : expected) {
    EXPECT_NEAR(rows[row].auroc, figures.first, 1e-3) << row;
    EXPECT_NEAR(rows[row].recall[0], figures.second, 1e-9) << row;
  }
}

TEST(Validate, TellsAModuleFromRandomNodesWhateverElseIsInTheBatch) {
  const PlantedNetwork planted = generate_multiplex({.nodes = 1000, .layers = 2, .degree = 10});
  const SeedSet module = seed_set(planted.network, planted.truth[0].members);
  SeedSet scattered{"scattered", RandomStream(5).permutation(1000)};
  scattered.nodes.resize(60);
  const Validation all = validate(planted.network, std::vector{scattered, SeedSet{"lone", {3}}, module});
  ASSERT_EQ(all.sets.size(), 2);
  EXPECT_THAT(all.warnings, ElementsAre(HasSubstr("lone")));
  EXPECT_NEAR(all.sets[0].recoveries[0].auroc, 0.5, 3 * all.sets[0].recoveries[0].auroc_error);
  EXPECT_GT(all.sets[1].recoveries[0].auroc, 0.99);
  EXPECT_DOUBLE_EQ(2 * all.mean.recoveries[1].auroc,
                   all.sets[0].recoveries[1].auroc + all.sets[1].recoveries[1].auroc);
  EXPECT_THAT(validate(planted.network, {&module, 1}).verdict(), HasSubstr(": better than"));
  const Validation alone = validate(planted.network, {&scattered, 1});
  EXPECT_THAT(alone.verdict(), HasSubstr("not clearly"));
  EXPECT_EQ(alone.mean.recoveries[0].auroc, all.sets[0].recoveries[0].auroc);
}

/// Edges inside modules, between a module and another node, and among the rest, over their pairs.
std::vector<double> densities(const PlantedNetwork& planted) {
  const Network& network = planted.network;
  std::vector<int> module(network.node_names.size(), -1);
  for (int number = 0; number < std::ssize(planted.truth); ++number) {
    for (const NodeId node : seed_set(network, planted.truth[number].members).nodes) module[node] = number;
  }
  const auto kind = [&](NodeId a, NodeId b) { return module[a] != module[b] ? 1 : module[a] < 0 ? 2 : 0; };
  std::vector<double> edges(3), pairs(3);
  for (NodeId node = 0; node < module.size(); ++node) {
    for (NodeId other = 0; other < module.size(); ++other) pairs[kind(node, other)] += other != node ? 1 : 0;
    const u32 first = network.state_arcs[network.node_states[node]];
    for (u32 arc = first; arc < first + network.degree(node); ++arc)
      ++edges[kind(node, network.arc_target[arc])];
  }
  return {edges[0] / pairs[0], edges[1] / pairs[1], edges[2] / pairs[2]};
}

double largest_over_mean_degree(const Network& network) {
  u32 largest = 0;
  for (NodeId node = 0; node < network.node_names.size(); ++node)
    largest = std::max(largest, network.degree(node));
  return static_cast<double>(largest) * network.node_names.size() / network.arc_target.size();
}

TEST(Generate, AModularGraphHasItsThreeDensitiesEvenWhenSkewed) {
  for (const Skew skew : {Skew{}, Skew{2.2, 1.5}}) {
    const PlantedNetwork planted = generate_modular({1000, 12, 50, 0.4, 0.03, 0.08, skew});
    EXPECT_THAT(densities(planted),
                ElementsAre(DoubleNear(0.4, 0.015), DoubleNear(0.03, 0.001), DoubleNear(0.08, 0.004)));
    EXPECT_EQ(largest_over_mean_degree(planted.network) > 5, skew.degrees > 0);
  }
  EXPECT_THAT(densities(generate_modular({60, 2, 20, 1, 0, 1, {2, 2}})), ElementsAre(1, 0, 1));
  EXPECT_THROW(generate_modular({.nodes = 10, .modules = 3, .module_size = 4}), InputError);
}

TEST(Generate, SkewKeepsTheMeansAndTheNesting) {
  const PlantedNetwork modules = generate_multiplex({.nodes = 5000, .degree = 8, .skew = {2.5, 1.5}});
  EXPECT_NEAR(modules.network.edge_count(), 5000 * 3 * 8 / 2.0, 1500);
  EXPECT_GT(largest_over_mean_degree(modules.network), 5);
  std::multiset<std::size_t> sizes;
  for (const NamedSet& set : modules.truth) sizes.insert(set.members.size());
  EXPECT_EQ(sizes.size(), 100);
  EXPECT_GT(*sizes.rbegin(), 8 * *sizes.begin());

  const std::vector<NamedSet> truth = generate_hidden({.skew = {2.5, 1.5}}).truth;
  std::map<std::string, std::size_t> covered;
  for (const NamedSet& set : truth) {
    covered[set.name.substr(0, 5)] += set.members.size();
    EXPECT_TRUE(std::ranges::any_of(truth, [&](const NamedSet& root) {
      return root.name.starts_with(set.name.substr(0, 4) + "1") &&
             std::ranges::includes(root.members, set.members);
    }));
  }
  EXPECT_THAT(covered, testing::AllOf(testing::SizeIs(4), Each(testing::Pair(testing::_, 360))));
}

TEST(Generate, SimulatedLayersSampleEachDistinctEdgeIndependently) {
  const Network graph = generate_modular().network;
  const Network twice = simulate_multiplex(graph, {2, 1});
  EXPECT_EQ(twice.edge_count(), 2 * graph.edge_count());
  const Network sampled = simulate_multiplex(graph, {3, 0.5});
  EXPECT_EQ(simulate_multiplex(twice, {3, 0.5}), sampled);
  EXPECT_NEAR(sampled.edge_count(), 1.5 * graph.edge_count(), 120);
  EXPECT_NEAR(simulate_multiplex(sampled, {1, 1}).edge_count(), 0.875 * graph.edge_count(), 50);
}

}  // namespace
}  // namespace stratawalk
