#include "stratawalk/enrich.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "host/core/random_stream.hpp"
#include "host/enrich/hypergeometric.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::HasSubstr;

double choose(u32 n, u32 k) {
  return k > n ? 0 : k == 0 ? 1 : choose(n - 1, k - 1) * n / k;
}

double tail(u32 hits, u32 draws, u32 marked, u32 population) {
  double ways = 0;
  for (u32 k = hits; k <= draws; ++k) ways += choose(marked, k) * choose(population - marked, draws - k);
  return ways / choose(population, draws);
}

TEST(Hypergeometric, CountsEveryCaseOfASmallPopulation) {
  constexpr u32 kPopulation = 23;
  const Hypergeometric law(kPopulation);
  for (u32 draws = 0; draws <= kPopulation; ++draws) {
    for (u32 marked = 0; marked <= kPopulation; ++marked) {
      for (u32 hits = 0; hits <= std::min(draws, marked); ++hits) {
        ASSERT_NEAR(law.log_tail(hits, draws, marked), std::log(tail(hits, draws, marked, kPopulation)),
                    1e-12);
      }
    }
  }
}

// From scipy.stats.hypergeom.logsf.
TEST(Hypergeometric, AgreesWithScipyFarIntoTheTail) {
  struct Case {
    u32 hits, draws, marked, population;
    double log_tail;
  };
  for (const Case& one : {Case{3, 10, 50, 20000, -13.260123946523},
                          {200, 300, 250, 20000, -806.44944655727},
                          {1000, 2000, 1500, 60000, -2756.9596617918},
                          {140, 3000, 1000, 20000, -0.18659495325266},
                          {1, 5000, 40, 20000, -9.9265463592331e-06}}) {
    EXPECT_NEAR(Hypergeometric(one.population).log_tail(one.hits, one.draws, one.marked), one.log_tail, 1e-9);
  }
}

std::vector<NamedSet> random_sets(u32 count, RandomStream& random) {
  std::vector<NamedSet> sets;
  for (u32 at = 0; at < count; ++at) {
    std::set<std::string> members;
    const u32 centre = random.below(50);
    for (u32 left = 1 + random.below(14); left > 0; --left)
      members.insert(std::to_string(centre + random.below(16)));
    sets.push_back({std::to_string(100 + at), {members.begin(), members.end()}});
  }
  return sets;
}

TEST(Enrich, FollowsTheDefinition) {
  RandomStream random(4);
  std::vector<NamedSet> communities = random_sets(30, random);
  std::vector<NamedSet> sets = random_sets(40, random);
  std::vector<std::string> background(60);
  for (int gene = 0; gene < 60; ++gene) background[gene] = std::to_string(gene);
  const std::array results{enrich(communities, sets, background, {0.05, 0, 3, 9}),
                           enrich(communities, sets, background, {1, 0, 3, 9})};

  for (auto* side : {&communities, &sets}) {
    for (NamedSet& set : *side)
      std::erase_if(set.members, [](const std::string& name) { return stoi(name) >= 60; });
  }
  std::erase_if(sets, [](const NamedSet& set) { return set.members.size() < 3 || set.members.size() > 9; });
  for (const EnrichResult& result : results) {
    ASSERT_EQ(result.sets.size(), sets.size());
    std::size_t expected_rows = 0;
    for (u32 community = 0; community < communities.size(); ++community) {
      std::vector<std::vector<std::string>> shared(sets.size());
      std::vector<double> p;
      for (u32 set = 0; set < sets.size(); ++set) {
        std::ranges::set_intersection(communities[community].members, sets[set].members,
                                      back_inserter(shared[set]));
        p.push_back(
            tail(shared[set].size(), communities[community].members.size(), sets[set].members.size(), 60));
      }
      for (u32 set = 0; set < sets.size(); ++set) {
        double q = 1;
        for (const double higher : p) {
          const auto rank = std::ranges::count_if(p, [&](double other) { return other <= higher; });
          if (higher >= p[set])
            q = std::min(q, higher * static_cast<double>(p.size()) / static_cast<double>(rank));
        }
        if (shared[set].empty() || (&result == results.data() && q > 0.05)) continue;
        ++expected_rows;
        const auto row = std::ranges::find_if(
            result.rows, [&](const Enrichment& one) { return one.community == community && one.set == set; });
        ASSERT_NE(row, result.rows.end());
        EXPECT_NEAR(row->p() / p[set], 1, 1e-11);
        EXPECT_NEAR(row->q() / q, 1, 1e-11);
        std::vector<std::string> genes;
        for (const u32 gene : result.genes_of(*row)) genes.push_back(result.background[gene]);
        EXPECT_EQ(genes, shared[set]);
      }
    }
    EXPECT_GT(expected_rows, 10);
    EXPECT_EQ(result.rows.size(), expected_rows);
  }
}

class EnrichCommand : public testing::Test {
 protected:
  EnrichCommand() {
    space.write("net.tsv", "A\tB\nB\tC\nA\tC\nC\tD\nD\tE\nE\tF\nD\tF\nG\tH\nI\tJ\n");
    space.write("sets.gmt", "first\tna\tA\tB\tC\tZ\n=cmd\tna\tD\tE\n");
    space.write("genes.txt", "Gene\nA\nB\nC\n");
  }

  Workspace space;
};

TEST_F(EnrichCommand, TakesTheNetworksNodesForTheBackground) {
  const std::string header =
      "community\tset\toverlap\tcommunity_size\tset_size\tbackground\tfold\tp\tq\tgenes\n";
  const std::string row = "\tfirst\t3\t3\t3\t10\t3.3333333\t8.333333333e-3\t1.666666667e-2\tA,B,C\n";
  for (const std::string file : {"found.tsv", "found.gmt"}) {
    const Outcome outcome =
        space.shell(fmt::format("stratawalk local net.tsv --seed A --cut top:2 -o {0} && stratawalk enrich "
                                "{0} --sets sets.gmt --network net.tsv",
                                file));
    EXPECT_EQ(outcome.out, (header + "A").append(row));
  }
  space.write("all.txt", "symbol\nA\nB\nC\nD\nE\nF\nG\nH\nI\nJ\n");
  EXPECT_EQ(space.shell("stratawalk enrich genes.txt --sets sets.gmt --background all.txt").out,
            header + "genes" + row);

  const Outcome scanned = space.shell(
      "stratawalk scan net.tsv --cut top:2 --quiet | stratawalk enrich - --sets sets.gmt --max-q 1");
  EXPECT_THAT(scanned.out, HasSubstr("A" + row));
  EXPECT_THAT(scanned.out, HasSubstr("\t'=cmd\t"));
  EXPECT_THAT(scanned.err, testing::Not(HasSubstr("warning")));
  EXPECT_THAT(space.shell("stratawalk enrich genes.txt --sets sets.gmt --quiet").err,
              HasSubstr("the background is the 6 names"));
}

TEST_F(EnrichCommand, TestsEachLevelOfANestedTable) {
  space.write("nested.tsv", "seed\tnode\tlevel\nA\tA\t1\nA\tB\t1\nA\tC\t1\nA\tA\t2\nA\tB\t2\n");
  EXPECT_EQ(
      space.shell("stratawalk enrich nested.tsv --sets sets.gmt --network net.tsv --max-q 1 | cut -f 1,4")
          .out,
      "community\tcommunity_size\nA/1\t3\nA/2\t2\n");
}

TEST_F(EnrichCommand, WritesChancesTooSmallForADouble) {
  const Outcome outcome = space.shell(
      "seq 20000 >all.txt; seq 300 >top.txt; (printf 'top\\tna\\t'; seq -s $'\\t' 300) >top.gmt;"
      "stratawalk enrich top.txt --sets top.gmt --background all.txt --format json");
  EXPECT_THAT(outcome.out, HasSubstr("\"p\":1.430895314e-675"));  // 1 over 20,000 choose 300.
}

TEST_F(EnrichCommand, RefusesNamesThatNeverMeet) {
  space.write("entrez.gmt", "first\tna\t3161\t1894\n");
  for (const std::string flags :
       {"genes.txt --sets entrez.gmt", "genes.txt --sets entrez.gmt --network net.tsv",
        "entrez.gmt --sets sets.gmt --network net.tsv"}) {
    const Outcome outcome = space.shell("stratawalk enrich " + flags);
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_THAT(outcome.err, HasSubstr("name genes like \"3161\""));
  }
  for (const std::string flags : {"--max-q 5", "--min-size 50", "-o sets.gmt", "-o out.gmt"}) {
    EXPECT_EQ(space.shell("stratawalk enrich genes.txt --sets sets.gmt " + flags).exit_code, 2) << flags;
  }
}

}  // namespace
}  // namespace stratawalk::test
