#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "stratawalk/error.hpp"
#include "stratawalk/generate_hidden.hpp"
#include "stratawalk/hidden.hpp"
#include "stratawalk/read.hpp"
#include "tests/hidden/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::hidden::test {
namespace {

using stratawalk::test::Outcome;
using stratawalk::test::shared_data;
using stratawalk::test::Workspace;
using testing::HasSubstr;

/// The mean best Jaccard similarity, over the sets whose name starts with `prefix`.
double recall(const HiddenResult& result, const Network& network, const std::vector<NamedSet>& truth,
              const std::string& prefix = "") {
  std::vector<double> best;
  for (const NamedSet& set : truth) {
    if (!set.name.starts_with(prefix)) continue;
    Members members;
    for (const std::string& name : set.members) members.push_back(network.find_node(name).value());
    std::sort(members.begin(), members.end());
    best.push_back(0);
    for (const HiddenCommunity& found : result.communities)
      best.back() = std::max(best.back(), jaccard(members, found.members));
  }
  return sum_of(best) / static_cast<double>(best.size());
}

PlantedNetwork small_strata() {
  return generate_hidden({120, {{{40, 0.3}, {20, 0.5}}, {{30, 0.35}}}});
}

/// The graph that the second stratum is sought in, when the first is `communities`.
Matrix weakened(const Network& network, const std::vector<Members>& communities, Weakening method) {
  Matrix seen;
  HiddenOptions options{.strata = 2, .levels = 1, .rounds = 0, .repeats = 0, .weaken = method};
  options.custom_base = [&](const Graph& graph, u64) {
    seen = matrix_of(graph);
    return communities;
  };
  find_hidden(network, options);
  return seen;
}

TEST(SumLayers, AddsScaledLayersAndLosesNoEdge) {
  const Graph graph =
      sum_layers(make_network({"a", "b", "c", "d"}, {{"x", {{0, 1}, {1, 2}, {2, 3}}, {1e12, 5e11, 1e-12}},
                                                     {"y", {{1, 0}, {0, 3}}, {}}}));
  const Matrix matrix = matrix_of(graph);
  EXPECT_EQ(graph.arc_target, (std::vector<u32>{1, 3, 0, 2, 1, 3, 0, 2}));
  EXPECT_NEAR(matrix[0][1] / matrix[0][3], 2, 1e-6);
  EXPECT_NEAR(matrix[2][1] / matrix[0][3], 0.5, 1e-6);
  EXPECT_EQ(matrix[2][3], 1);
}

TEST(Weakening, FollowsTheFormulaAndTakesTheLargestCommunity) {
  const Network network = random_network(30, 0.5, true, 1);
  const Matrix before = matrix_of(sum_layers(network));
  std::vector<Members> dense;
  for (const HiddenCommunity& found :
       find_hidden(network, {.strata = 2, .levels = 1, .keep = Keep::all}).communities)
    dense.push_back(found.members);
  std::sort(dense.begin(), dense.end(), is_larger);
  for (const std::vector<Members>& communities : {dense, {dense[0]}}) {
    const Matrix scaled = weakened(network, communities, Weakening::weight);
    const Matrix removed = weakened(network, communities, Weakening::remove);
    for (NodeId a = 0; a < 30; ++a) {
      for (NodeId b = 0; b < 30; ++b) {
        const auto holder = std::find_if(communities.begin(), communities.end(), [&](const Members& members) {
          return std::binary_search(members.begin(), members.end(), a) &&
                 std::binary_search(members.begin(), members.end(), b);
        });
        double factor = 1;
        if (holder != communities.end()) {
          const Shares shares = shares_of(before, *holder);
          const auto n = static_cast<double>(holder->size());
          factor =
              std::min(1.0, (shares.volume - shares.inner) / (n * (30 - n)) / (shares.inner / (n * (n - 1))));
        }
        ASSERT_NEAR(scaled[a][b], before[a][b] * factor, 1);
        ASSERT_EQ(removed[a][b], holder == communities.end() ? before[a][b] : 0);
      }
    }
  }
}

TEST(Weakening, SamplesDownToTheBackgroundAndSparesTheWholeGraph) {
  const PlantedNetwork planted = generate_hidden({200, {{{200, 0.2}, {100, 0.75}}}});
  Members half;
  for (const std::string& name : planted.truth[1].members)
    half.push_back(planted.network.find_node(name).value());
  const Matrix sampled = weakened(planted.network, {half}, Weakening::sample);
  double kept = 0;
  for (const NodeId a : half) {
    for (const NodeId b : half) {
      ASSERT_EQ(sampled[a][b], sampled[b][a]);
      kept += sampled[a][b] > 0 ? 1 : 0;
    }
  }
  EXPECT_NEAR(kept / (100 * 99), 0.2, 0.025);

  Members all(200);
  std::iota(all.begin(), all.end(), 0);
  const Matrix spared = weakened(planted.network, {all, half}, Weakening::remove);
  EXPECT_NEAR(modularity(spared, {half}), modularity(matrix_of(sum_layers(planted.network)), {half}), 1e-9);
}

TEST(Likeness, MatchesWorkedExamples) {
  const auto cover = [](const std::vector<Members>& communities) { return make_cover(6, communities); };
  const Likeness crossing = compare(cover({{0, 1, 2}, {3, 4, 5}}), cover({{0, 1}, {2, 3}, {4, 5}}));
  EXPECT_NEAR(crossing.rand, 0.8 / 3.3, 1e-12);
  EXPECT_NEAR(crossing.nesting, 0.8 / 1.8, 1e-12);
  EXPECT_EQ(compare(cover({{0, 1, 2, 3}, {4, 5}}), cover({{0, 1}, {2, 3}, {4, 5}})).nesting, 1);
}

TEST(HirHide, FindsTheStrataAndLevelsOfG360) {
  const PlantedNetwork planted = generate_hidden();
  const HiddenResult result = find_hidden(planted.network);
  EXPECT_EQ(result.strata.size(), 2U) << result.choice;
  for (const char* level : {"S1.L1", "S1.L2", "S2.L1"})
    EXPECT_GE(recall(result, planted.network, planted.truth, level), 0.97);
  EXPECT_LE(result.communities.size(), planted.truth.size());
  EXPECT_GE(
      recall(find_hidden(planted.network, {.keep = Keep::all}), planted.network, planted.truth, "S2.L2"),
      0.55);
  EXPECT_LT(recall(find_hidden(planted.network, {.strata = 1, .levels = 1}), planted.network, planted.truth,
                   "S2.L1"),
            0.3);
}

TEST(HirHide, TellsOneStratumFromNone) {
  EXPECT_EQ(
      find_hidden(generate_hidden({200, {{{200, 0.02}, {25, 0.4}}}}).network, {.rounds = 5}).strata.size(),
      1U);
  const HiddenResult noise = find_hidden(random_network(200, 0.05, false, 1), {.rounds = 5});
  EXPECT_THAT(noise.choice, HasSubstr("no number of strata is reproducible"));
  EXPECT_LT(noise.strata[0].agreement.value(), 0.4);
}

TEST(HirHide, IsFooledNeitherByLumpedGroupsNorByTinyGraphs) {
  const HiddenResult lumped =
      find_hidden(generate_hidden({3000, {{{3000, 0.0005}, {10, 0.8}}}}).network, {.levels = 1, .rounds = 1});
  EXPECT_EQ(lumped.strata.size(), 1U) << lumped.choice;
  for (u64 seed = 0; seed < 5; ++seed) {
    EXPECT_THAT(find_hidden(random_network(20, 0.2, false, seed)).choice,
                testing::AnyOf(HasSubstr("chose 1"), HasSubstr("no number")));
  }
}

TEST(HirHide, RefinementRevealsHiCodesStrata) {
  REQUIRE_SHARED_DATA();
  const Network network = read_network({shared_data("hicode/edges.tsv")}).network;
  const HiddenResult refined = find_hidden(network, {.strata = 3, .repeats = 0});
  const HiddenResult unrefined = find_hidden(network, {.strata = 3, .levels = 1, .rounds = 0, .repeats = 0});
  for (const std::string stratum : {"1", "2", "3"}) {
    const std::vector<NamedSet> truth = read_sets(shared_data("hicode/layer" + stratum + ".txt"));
    EXPECT_GE(recall(refined, network, truth), 0.92);
    EXPECT_LT(recall(unrefined, network, truth), 0.6);
  }
}

void expect_sound(const HiddenResult& result, const Matrix& matrix) {
  const std::vector<HiddenCommunity>& all = result.communities;
  const auto descends = [&](std::size_t child, std::size_t from) {
    for (std::optional<std::size_t> at = child; at; at = all[*at].parent) {
      if (*at == from) return true;
    }
    return false;
  };
  ASSERT_FALSE(all.empty());
  for (std::size_t at = 0; at < all.size(); ++at) {
    const HiddenCommunity& community = all[at];
    const Members& members = community.members;
    ASSERT_GE(members.size(), 3U);
    ASSERT_EQ(community.parent.has_value(), community.level > 1);
    if (community.parent) {
      const HiddenCommunity& parent = all[*community.parent];
      ASSERT_EQ(std::pair(parent.stratum, parent.level + 1), std::pair(community.stratum, community.level));
      ASSERT_LT(members.size(), parent.members.size());
      ASSERT_TRUE(
          std::includes(parent.members.begin(), parent.members.end(), members.begin(), members.end()));
    }
    ASSERT_NEAR(community.modularity, modularity(matrix, {members}), 1e-9);
    std::vector<bool> covered(matrix.size());
    for (std::size_t other = 0; other < all.size(); ++other) {
      if (all[other].modularity <= community.modularity || descends(at, other) || descends(other, at))
        continue;
      for (const NodeId node : all[other].members) covered[node] = true;
    }
    const double share =
        std::count_if(members.begin(), members.end(), [&](NodeId node) { return covered[node]; }) /
        static_cast<double>(members.size());
    ASSERT_NEAR(community.hiddenness, share / (1 / (1 + std::exp(-community.modularity))), 1e-9);
    ASSERT_THAT(community.reproducibility.value(), testing::AllOf(testing::Ge(0), testing::Le(1)));
  }
}

TEST(HirHide, EveryVariantGivesSoundForests) {
  const Network network = generate_hidden({60, {{{20, 0.3}, {10, 0.6}}, {{15, 0.3}}}}).network;
  const Matrix matrix = matrix_of(sum_layers(network));
  int variant = 0;
  for (const Base base : {Base::louvain, Base::leiden, Base::infomap, Base::link}) {
    for (const Weakening weaken : {Weakening::weight, Weakening::sample, Weakening::remove}) {
      for (const WeakenAt at : {WeakenAt::roots, WeakenAt::leaves}) {
        SCOPED_TRACE(++variant);
        expect_sound(find_hidden(network, {.base = base,
                                           .strata = 2,
                                           .split_tries = 2,
                                           .rounds = 2,
                                           .weaken = weaken,
                                           .weaken_at = at,
                                           .subdivide_on = static_cast<SubdivideOn>(variant / 2 % 3),
                                           .keep = Keep::all}),
                     matrix);
      }
    }
  }
}

TEST(HirHide, WhatIsKeptIsASoundForestToo) {
  const Network network = generate_hidden().network;
  expect_sound(find_hidden(network, {.strata = 2}), matrix_of(sum_layers(network)));
}

TEST(HirHide, LevelsAndSplitSizeStopSubdividing) {
  const Network network = small_strata().network;
  const auto depth = [&](HiddenOptions options) {
    options.keep = Keep::all;
    return find_hidden(network, options).communities.back().level;
  };
  EXPECT_GT(depth({.strata = 1}), 2);
  EXPECT_EQ(depth({.strata = 1, .levels = 2}), 2);
  EXPECT_EQ(depth({.strata = 1, .split_size = 100}), 1);
}

TEST(HirHide, ReproducibilityTellsSignalFromNoise) {
  const HiddenResult result =
      find_hidden(small_strata().network, {.strata = 2, .repeats = 3, .keep = Keep::all});
  std::map<bool, std::vector<double>> by_size;
  for (const HiddenCommunity& found : result.communities)
    by_size[found.members.size() >= 20].push_back(found.reproducibility.value());
  EXPECT_GT(sum_of(by_size[true]) / by_size[true].size(), 0.95);
  EXPECT_LT(*std::min_element(by_size[false].begin(), by_size[false].end()), 0.7);
}

TEST(HirHide, PassesOnWhatCallersThrowAndRefusesTheirMistakes) {
  const Network network = small_strata().network;
  EXPECT_THROW(
      find_hidden(network, {},
                  {.threads = 1, .on_progress = [](const Progress&) { throw std::domain_error("stop"); }}),
      std::domain_error);
  EXPECT_THROW(find_hidden(network,
                           {.custom_base =
                                [](const Graph&, u64) {
                                  return std::vector<Members>{{0, 500}};
                                }},
                           {.threads = 2, .on_progress = nullptr}),
               InputError);
  EXPECT_THROW(find_hidden(network, {.rounds = -1}), InputError);
}

TEST(HiddenCommand, GivesTheSameBytesForAnyThreadsOrderOrScale) {
  const Workspace workspace;
  const Outcome outcome = workspace.shell(
      "stratawalk generate hidden --nodes 120 --stratum 40:0.3,20:0.5 --stratum 30:0.35 -o g.tsv --truth "
      "t.gmt && "
      "awk '/^G/ {print $1, $2, 1.5 + NR % 7}' g.tsv >a.txt && awk '{print $2, $1, 2 * $3}' a.txt | sort -r "
      ">b.txt && "
      "stratawalk hidden a.txt --rounds 3 --threads 1 -o a.out && stratawalk hidden b.txt --rounds 3 "
      "--threads 3 -o b.out && "
      "cmp a.out b.out && grep -q S1.L1.C1 a.out && stratawalk hidden a.txt --rounds 3 --keep all -o all.out "
      "&& "
      "stratawalk hidden a.txt --rounds 3 --keep all --random-seed 2 -o c.out && ! cmp -s all.out c.out");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("independent runs agree"));
  EXPECT_THAT(workspace.read("t.gmt"), HasSubstr("S2.L1.C4\tsize=30\t"));
}

TEST(HiddenCommand, WritesEveryFormat) {
  const Workspace workspace;
  workspace.write("g.tsv", "007\tNA\nNA\tIL-1β\nIL-1β\t007\nNA\tx\nx\ty\ny\tz\"\nz\"\tx\n");
  const auto output = [&](const std::string& format) {
    return workspace.shell("stratawalk hidden g.tsv --strata 1 --keep all --format " + format).out;
  };
  EXPECT_THAT(output("tsv"),
              testing::StartsWith(
                  "community\tnode\tstratum\tlevel\tparent\tsize\tmodularity\thiddenness\treproducibility\n"
                  "S1.L1.C1\t007\t1\t1\tNA\t3\t0.178571\t0\t1\n"));
  EXPECT_THAT(output("gmt"), HasSubstr("reproducibility=1\t007\tIL-1β\tNA\nS1.L1.C2\t"));
  workspace.write("found.graphml", output("graphml"));
  EXPECT_THAT(workspace.read("found.graphml"), HasSubstr("hiddenness"));
  EXPECT_EQ(workspace.shell("stratawalk convert found.graphml | cut -f 1,2").out,
            "source\ttarget\n007\tIL-1β\n007\tNA\nIL-1β\tNA\nx\ty\nx\tz\"\ny\tz\"\n");
  const auto json = nlohmann::json::parse(output("json"));
  EXPECT_EQ(json["communities"][1]["members"], nlohmann::json({"x", "y", "z\""}));
  EXPECT_EQ(json["parameters"]["base"], "louvain");
  EXPECT_NEAR(json["strata"][0]["modularity"], 5.0 / 14, 1e-6);
}

TEST(HiddenCommand, TakesTinyNetworksAndRefusesBadFlags) {
  const Workspace workspace;
  workspace.write("pair.tsv", "p53\tmdm2\n");
  workspace.write("apart.tsv", "a\tb\nb\tc\nc\ta\nx\ty\ny\tz\nz\tx\n");
  for (const std::string base : {"louvain", "leiden", "infomap", "link"}) {
    const Outcome pair = workspace.shell("stratawalk hidden pair.tsv --format gmt --base " + base);
    EXPECT_EQ(std::pair(pair.exit_code, pair.out), std::pair(0, std::string())) << pair.err;
    const std::string apart = workspace.shell("stratawalk hidden apart.tsv --format gmt --base " + base).out;
    EXPECT_EQ(std::count(apart.begin(), apart.end(), '\n'), 2) << apart;
  }
  for (const std::string flags :
       {"--strata 0", "--strata many", "--strata 65", "--levels -1", "--base x", "--split-size 0"}) {
    const Outcome outcome = workspace.shell("stratawalk hidden pair.tsv " + flags);
    EXPECT_EQ(outcome.exit_code, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(flags.substr(0, flags.find(' '))));
  }
  EXPECT_EQ(workspace.shell("stratawalk generate hidden --stratum 30").exit_code, 2);
  EXPECT_EQ(workspace.shell("stratawalk generate hidden --stratum 30:0.1,60:0.2").exit_code, 2);
}

}  // namespace
}  // namespace stratawalk::hidden::test
