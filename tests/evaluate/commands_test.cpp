#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "stratawalk/error.hpp"
#include "stratawalk/sets.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

json scores(const Workspace& space, const std::string& arguments) {
  const Outcome outcome = space.shell("stratawalk evaluate --json " + arguments);
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  json result = json::parse(outcome.out);
  result.erase("inputs");
  return result;
}

TEST(EvaluateCommand, ReadsEveryFormatThatTheCommandsWrite) {
  const Workspace space;
  space.shell("stratawalk generate modular --between 0.05 -o net.tsv --truth truth.gmt");
  for (const std::string command : {"scan --cascades 2", "hidden --strata 1", "complexes"}) {
    space.shell(fmt::format("for as in gmt tsv json; do stratawalk {} net.tsv -o found.$as; done", command));
    const json expected = scores(space, "found.gmt --reference truth.gmt --network net.tsv");
    EXPECT_EQ(expected["protocol"], command.starts_with("scan") ? "seeds" : "sets");
    EXPECT_GT(expected["recall"], 0.9) << command;
    EXPECT_EQ(scores(space, "found.tsv --reference truth.gmt --network net.tsv"), expected) << command;
    EXPECT_EQ(scores(space, "- --reference truth.gmt --network net.tsv < found.json"), expected) << command;
  }
}

TEST(EvaluateCommand, ReadsOtherToolsOutput) {
  const Workspace space;
  const std::pair<std::string, std::string> files[] = {
      {"out.mcl", "1\t2\t3\n4\t5\t6\n"},
      {"clusterone.csv", "Cluster,Size,Density,Members\n1,3,1.0,\"1 2 3\"\n2,3,1.0,\"4 5 6\"\n"},
      {"membership.txt", "1 0\n2 0\n3 0\n4 1\n5 1\n6 1\n"},
      {"infomap.clu",
       "# v2.8\n# node_id module flow\n1 1 0.2\n2 1 0.2\n3 1 0.1\n4 2 0.2\n5 2 0.2\n6 2 0.1\n"},
      {"infomap.tree",
       "# path flow name node_id\n1:1 0.2 \"1\" 7\n1:2 0.2 \"2\" 8\n1:3 0.1 \"3\" 9\n"
       "2:1 0.2 \"4\" 1\n2:2 0.2 \"5\" 2\n2:3 0.1 \"6\" 3\n"},
      {"pajek.clu", "*Vertices 6\n1\n1\n1\n2\n2\n2\n"},
      {"lists.json", "[[1, 2, 3], [4, 5, 6]]"},
      {"named.json", R"({"x": ["1", "2", "3"], "y": ["4", "5", "6"]})"}};
  for (const auto& [name, text] : files) {
    const std::vector<NamedSet> sets = read_found(space.write(name, text));
    ASSERT_EQ(sets.size(), 2) << name;
    EXPECT_THAT(sets[0].members, ElementsAre("1", "2", "3")) << name;
    EXPECT_THAT(sets[1].members, ElementsAre("4", "5", "6")) << name;
  }
  for (const char* text : {"[[1, 2", "[[1.5]]", R"({"nodes": 3})", "# node_id module flow\n1\n"})
    EXPECT_THROW(read_found(space.write("broken", text)), InputError) << text;
}

TEST(EvaluateCommand, ALineNumberIsNeverTakenForASeed) {
  const Workspace space;
  space.write("sets.txt", "1 2 3\n2 4 5\n");
  EXPECT_EQ(space.shell("stratawalk evaluate sets.txt --reference sets.txt --per-set").out,
            "reference\treference_size\thiddenness\tbest\tjaccard\toverlap\tmatched\n"
            "1\t3\tNA\tline 1\t1\t1\t1\n2\t3\tNA\tline 2\t1\t1\t1\n");
  EXPECT_EQ(space.shell("stratawalk evaluate sets.txt --reference sets.txt -o sets.txt").exit_code, 2);
  EXPECT_EQ(space.shell("stratawalk evaluate sets.txt --reference sets.txt -o scores.gmt").exit_code, 2);
  EXPECT_THAT(space.files(), ElementsAre("sets.txt"));
}

TEST(EvaluateCommand, GivesHirHidesPublishedFiguresFromItsPublishedOutput) {
  REQUIRE_SHARED_DATA();
  const std::tuple<const char*, double, double> published[] = {{"biogrid_cyc", 0.525, 0.548},
                                                               {"biogrid_mips", 0.410, 0.481},
                                                               {"krogan_cyc", 0.642, 0.687},
                                                               {"krogan_mips", 0.475, 0.586}};
  for (const auto& [name, ratio, recall] : published) {
    const json ours = scores(Workspace(), fmt::format("{0}{1}.published.txt --reference {0}{1}.reference.txt",
                                                      shared_data("yeast/paper/"), name));
    EXPECT_NEAR(ours["mmr_jaccard"], ratio, 5e-4) << name;
    EXPECT_NEAR(ours["recall"], recall, 5e-4) << name;
  }
}

TEST(EvaluateCommand, AgreesWithTheIndependentScorer) {
  REQUIRE_SHARED_DATA();
  const Workspace space;
  const std::string python =
      fmt::format("PATH={}/.venv/bin:$PATH python3", std::filesystem::current_path().string());
  if (space.shell(python + " -c 'import scipy'").exit_code != 0) GTEST_SKIP() << "the scorer needs SciPy";
  const std::string network = shared_data("yeast/paper/krogan_mips.edges.tsv"),
                    reference = shared_data("yeast/mips.txt");
  space.shell(fmt::format("stratawalk scan {} --cascades 1 -o found.gmt", network));
  const std::string scorer = fmt::format("{} {}", python, shared_data("../tools/score.py"));
  const std::string cut = fmt::format(" --network {} --top 400", network);
  for (const auto& [kind, flags] : {std::pair("local", std::string()), std::pair("complexes", cut)}) {
    const json theirs =
        json::parse(space.shell(fmt::format("{} {} found.gmt {}{}", scorer, kind, reference, flags)).out);
    const json ours = scores(space, fmt::format("found.gmt --reference {}{} --as {}", reference, flags,
                                                flags.empty() ? "auto" : "sets"));
    EXPECT_GE(theirs.size(), 3);
    for (const auto& item : theirs.items())
      EXPECT_NEAR(ours.at(item.key()), item.value(), 6e-5) << item.key();
  }
}

TEST(ValidateCommand, TakesAListAsOneSetAndGmtAsMany) {
  const Workspace space;
  space.shell(
      "stratawalk generate modular --between 0.05 --truth truth.gmt | stratawalk generate layers - --layers "
      "2 -o net.tsv;"
      "head -1 truth.gmt | cut -f3- | tr '\\t' '\\n' > list.txt; echo unknown >> list.txt");
  const Outcome list = space.shell("stratawalk validate net.tsv --seeds list.txt --top 4,20");
  EXPECT_THAT(
      list.out,
      StartsWith(
          "set\tseeds\tranking\tlayer\tauroc\tauroc_error\trecall_at_4\trecall_at_20\taverage_precision\n"));
  EXPECT_THAT(list.out, HasSubstr("\t20\twalk_without_layer\tL2\t"));
  EXPECT_THAT(list.err, HasSubstr("unknown"));
  const std::string many = "stratawalk validate net.tsv --seeds truth.gmt --no-layers --method walk";
  const json rows = json::parse(space.shell(many + " --json").out)["recoveries"];
  ASSERT_EQ(rows.size(), 18);
  EXPECT_EQ(rows[0]["set"], "mean of 5 sets");
  EXPECT_GT(rows[0]["auroc"], 0.99);
  EXPECT_EQ(space.shell(many + " --threads 1").out, space.shell(many + " --threads 3").out);
  EXPECT_EQ(space.shell("head -1 list.txt | stratawalk validate net.tsv --seeds -").exit_code, 2);
}

}  // namespace
}  // namespace stratawalk::test
