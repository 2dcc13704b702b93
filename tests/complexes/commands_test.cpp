// `complexes`, as a user runs it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

class ComplexCommands : public testing::Test {
 protected:
  ComplexCommands() {
    space.write("ppi.tsv",
                "A\tB\nA\tC\nA\t=D\nB\tC\nB\t=D\nC\t=D\n007\tIL-1β\n007\theat shock\nIL-1β\theat shock\n");
    space.write("known.gmt", "Core\t-\tA\tB\tC\tE\n");
  }

  Outcome run(const std::string& flags) const { return space.shell("stratawalk complexes " + flags); }

  Workspace space;
};

TEST_F(ComplexCommands, WritesEveryFormat) {
  const std::string tsv = run("ppi.tsv").out;
  EXPECT_THAT(tsv,
              StartsWith("complex\tnode\trank\tsize\tscore\tfound\tdensity\thiddenness\nC1\t'=D\t1\t4\t"));
  EXPECT_THAT(run("ppi.tsv --format gmt").out, HasSubstr("density=1;hiddenness=0\t007\tIL-1β\theat shock\n"));
  EXPECT_THAT(run("ppi.tsv --format graphml").out, HasSubstr("</graphml>"));
  EXPECT_EQ(space.shell("tac ppi.tsv | stratawalk complexes - --threads 3").out, tsv);
  EXPECT_THAT(run("ppi.tsv --top 50").err, HasSubstr("there are only"));
}

TEST_F(ComplexCommands, NamesTheNearestKnownComplex) {
  const Outcome outcome = run("ppi.tsv --known known.gmt --top 2 --format json");
  EXPECT_THAT(outcome.err, HasSubstr("1 known, 1 new"));
  EXPECT_THAT(outcome.err, HasSubstr("not screened"));
  const nlohmann::json list = nlohmann::json::parse(outcome.out)["complexes"];
  ASSERT_EQ(list.size(), 2);
  EXPECT_EQ(list[0]["nearest_known"], "Core");
  EXPECT_EQ(list[0]["overlap"], 0.75);
  EXPECT_EQ(list[0]["extra"].dump() + list[0]["missing"].dump(), R"(["=D"]["E"])");
  EXPECT_EQ(list[1]["status"], "new");
  EXPECT_TRUE(list[1]["nearest_known"].is_null());

  space.write("more.gmt", "Other\t-\t007\tIL-1β\theat shock\n");
  const std::string both = run("--known known.gmt --known more.gmt ppi.tsv").out;
  EXPECT_THAT(both, HasSubstr("known\tknown:Core\t0.75\t'=D\tE\t"));
  EXPECT_THAT(both, HasSubstr("known\tmore:Other\t1\t"));
}

TEST_F(ComplexCommands, PartOfAKnownComplexIsNotNew) {
  std::string edges = "P1\tP2\nP2\tP3\nP1\tP3\n";
  std::string large = "Large\t-\tP1\tP2\tP3";
  for (int at = 0; at < 9; ++at) {
    edges += fmt::format("Q{0}\tR{0}\n", at);
    large += fmt::format("\tQ{0}\tR{0}", at);
  }
  const std::string files =
      space.write("part.tsv", edges) + " --known " + space.write("large.gmt", large + "\n");
  EXPECT_THAT(run(files).out, HasSubstr("\tknown\tLarge\t0.142857\t"));
}

TEST_F(ComplexCommands, RanksGivenCandidatesToo) {
  space.write("chain.tsv", "A\tB\nB\tC\nC\tD\nD\tE\nE\tF\nX\tY\n");
  space.write("mine.gmt", "path\t-\tB\tC\tD\tE\napart\t-\tA\tB\tX\tY\n");
  const std::string flags = "chain.tsv --top 99 --max-overlap 1 --format gmt";
  const std::string with = run(flags + " --candidates mine.gmt").out;
  EXPECT_THAT(with, HasSubstr("\tB\tC\tD\tE\n"));
  EXPECT_THAT(with, Not(HasSubstr("X")));
  EXPECT_NE(with, run(flags).out);
}

TEST_F(ComplexCommands, LeavesOutGeneticInteractionsUnlessAsked) {
  std::string table =
      "Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System Type\n";
  std::string mitab;
  for (const std::string pair : {"AB", "BC", "AC", "XY", "YZ", "XZ"}) {
    const bool genetic = pair[0] >= 'X';
    table += fmt::format("{}\t{}\t{}\n", pair[0], pair[1], genetic ? "genetic" : "physical");
    mitab += fmt::format(
        "uniprotkb:{}\tuniprotkb:{}\t-\t-\t-\t-\t-\t-\t-\ttaxid:1\ttaxid:1\tpsi-mi:\"MI:{})\t-\t-\t-\n",
        pair[0], pair[1], genetic ? "0794\"(synthetic genetic interaction" : "0915\"(physical association");
  }
  for (const std::string& file : {space.write("biogrid.txt", table), space.write("biogrid.mitab", mitab)}) {
    const Outcome outcome = run(file + " --format gmt");
    EXPECT_THAT(outcome.err, HasSubstr("left out 3 genetic interactions"));
    EXPECT_THAT(outcome.out, HasSubstr("\tA\tB\tC\n"));
    EXPECT_THAT(outcome.out, Not(HasSubstr("X")));
    EXPECT_THAT(run(file + " --format gmt --genetic").out, HasSubstr("\tX\tY\tZ\n"));
    EXPECT_THAT(run(file + " --format gmt --layers genetic").out, HasSubstr("\tX\tY\tZ\n"));
  }
}

TEST_F(ComplexCommands, RefusesWhatCannotBeMeant) {
  space.write("other.txt", "P1 P2 P3\nP4 P5 P6\n");
  space.write("genetic.tsv", "P1\tP2\nP2\tP3\n");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ppi.tsv --top 0", "--top"},           {"ppi.tsv --max-overlap 2", "from 0 to 1"},
      {"ppi.tsv --screened", "--known"},      {"ppi.tsv --screened --known known.gmt", "too few"},
      {"ppi.tsv --known other.txt", "--map"}, {"ppi.tsv --known known.gmt -o known.gmt", "input"},
      {"ppi.tsv --without salt", "novelty"},  {"genetic.tsv", "--genetic"}};
  for (const auto& refusal : cases) {
    const Outcome outcome = run(refusal.first);
    EXPECT_EQ(outcome.exit_code, 2) << refusal.first;
    EXPECT_THAT(outcome.err, HasSubstr(refusal.second));
  }
  EXPECT_THAT(space.read("known.gmt"), StartsWith("Core"));
}

TEST_F(ComplexCommands, MostOfTheBestYeastComplexesAreCurated) {
  REQUIRE_SHARED_DATA();
  const Outcome outcome =
      run(fmt::format("{} --known {} --top 100 --format json", shared_data("yeast/krogan_core.tsv"),
                      shared_data("yeast/cyc.txt")));
  const nlohmann::json list = nlohmann::json::parse(outcome.out)["complexes"];
  EXPECT_GE(std::count_if(list.begin(), list.end(),
                          [](const nlohmann::json& one) { return one["status"] == "known"; }),
            80);
}

}  // namespace
}  // namespace stratawalk::test
