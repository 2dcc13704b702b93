// `--report`, with its page used in headless Chromium by page_checks.js.
#include "stratawalk/report.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Report : public testing::Test {
 protected:
  std::string output_of(const std::string& command) const {
    const Outcome outcome = space.shell("set -eo pipefail; " + command);
    EXPECT_EQ(outcome.exit_code, 0) << command << "\n" << outcome.err;
    return outcome.out;
  }

  Workspace space;
};

class ReportPage : public Report {
 protected:
  void SetUp() override {
    if (space.shell("command -v chromium").exit_code != 0)
      GTEST_SKIP() << "no chromium; tools/dev/setup --tests installs it";
  }

  void check(const std::string& name, const json& expected) const {
    std::ostringstream checks;
    checks << std::ifstream("tests/report/page_checks.js").rdbuf();
    std::string literal;
    for (const char c : expected.dump()) c == '<' ? literal += "\\u003c" : literal += c;
    space.write("checked.html",
                fmt::format("{}<script type=module>const CHECK = '{}', EXPECTED = {};\n{}</script>",
                            space.read("page.html"), name, literal, checks.str()));
    const Outcome outcome = space.shell(
        "HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage "
        "--user-data-dir=profile --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr "
        "--window-size=1280,1000 --dump-dom checked.html");
    EXPECT_THAT(outcome.out.substr(0, 2000), HasSubstr("verdict: passed<"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("CONSOLE")));
  }
};

Network chain(std::vector<std::string> names, const std::string& layer = "chain") {
  std::vector<LayerEdges> layers{{layer, {}, {}}};
  for (std::uint32_t node = 1; node < names.size(); ++node) layers[0].edges.push_back({node - 1, node});
  return make_network(std::move(names), std::move(layers));
}

Network numbered_chain(int nodes) {
  std::vector<std::string> names(nodes);
  for (int node = 0; node < nodes; ++node) names[node] = fmt::format("n{}", node);
  return chain(std::move(names));
}

TEST_F(ReportPage, ShowsModulesWithTheirSupport) {
  const json found =
      json::parse(output_of("stratawalk generate multiplex --nodes 600 -o net.tsv;"
                            "stratawalk modules net.tsv --report page.html --format json"))["modules"];
  check("modules", {{"count", found.size()}, {"support", found[0]["support"]}});
}

TEST_F(ReportPage, ThinsADenseCommunityAndLetsTheReaderChangeIt) {
  output_of(
      "stratawalk generate multiplex --nodes 200 --layers 17 --degree 8 --keep 0.1 -o net.tsv;"
      "stratawalk local net.tsv --seed G001 --cut top:60 --report page.html");
  check("dense", {{"layerCount", 17}});
}

TEST_F(ReportPage, ShowsWhatDiffersBetweenTwoNetworks) {
  const json first = json::parse(output_of(
      "stratawalk generate multiplex --nodes 300 -o net.tsv;"
      "sed 's/G001/X/; s/G002/G001/; s/X/G002/' net.tsv >other.tsv;"
      "stratawalk compare net.tsv --report page.html --format json --against other.tsv"))["nodes"][0];
  check("compare", {{"first", first["node"]}, {"gained", first["gained"]}});
}

TEST_F(ReportPage, DrawsTypesAsShapes) {
  space.write("ppi.tsv", "A\tB\nB\tC\nA\tC\n");
  space.write("hits.tsv", "X\tA\nX\tB\nY\tB\n");
  output_of(
      "stratawalk local ppi.tsv hits.tsv --bipartite hits=drug,gene --seed X --cut none --report page.html");
  check("types", {{"genes", 3}, {"drugs", 2}});
}

TEST_F(ReportPage, ShowsCandidatesWithTheirLayersAndPaths) {
  const json found = json::parse(output_of(
      "stratawalk generate multiplex --nodes 600 --layers 3 -o net.tsv --truth sets.gmt;"
      "head -n 2 sets.gmt | cut -f 1-7 >seeds.gmt;"
      "stratawalk rank net.tsv --seeds seeds.gmt --top 8 --sets sets.gmt --report page.html --format json"));
  json expected{{"sets", json::array({found["sets"][0]["seed"], found["sets"][1]["seed"]})},
                {"seed", found["candidates"][10]["best_seed"]}};
  for (int row = 8; row < 16; ++row) expected["nodes"].push_back(found["candidates"][row]["node"]);
  check("rank", expected);
}

TEST_F(ReportPage, ShowsASeedsCommunityAsTheOtherCommandsGiveIt) {
  const json found = json::parse(output_of(
      "stratawalk generate multiplex --nodes 600 --layers 3 -o net.tsv --truth sets.gmt;"
      "stratawalk local net.tsv --seed $(head -n 1 sets.gmt | cut -f 3) --cut top:40 --sets sets.gmt "
      "--report page.html --format json | tee found.json"));
  const json best =
      json::parse(output_of("stratawalk enrich found.json --sets sets.gmt --network net.tsv "
                            "--format json"))["enrichment"][0];
  json expected{{"set", best["set"]}, {"q", best["q"]}};
  for (const json& member : found["communities"][0]["members"]) expected["members"].push_back(member["node"]);
  space.write("members",
              fmt::to_string(fmt::join(expected["members"].get<std::vector<std::string>>(), "\n")));
  expected["edges"] =
      json::parse(output_of(R"(awk 'NR == FNR {held[$1]; next} $1 in held && $2 in held {n[$3]++}
                                                    END {print "[" n["L1"] "," n["L2"] "," n["L3"] "]"}' members net.tsv)"));
  check("seed", expected);
}

TEST_F(ReportPage, NamesStayText) {
  std::vector<std::string> names{"</script><img src=x onerror=console.log(1)>",
                                 "<!--<script>",
                                 "\"'&amp;\\",
                                 "RESULT_JSON",
                                 "__proto__",
                                 "IL-1β ]]> 🧬",
                                 "${1}`\u2028",
                                 std::string(300, 'W'),
                                 "bell\a\x1b"};
  const std::string layer = "<b><b>layer";
  const Network network = chain(names, layer);
  LocalModel model(network);
  std::vector<Community> found;
  model.scan(every_seed(network), {}, [&](std::span<const Community> batch) {
    found.insert(found.end(), batch.begin(), batch.end());
  });
  ReportOptions options;
  options.record = {names[0], names, {{names[1], names[0]}}};
  options.sets = {{names[0], {names[0], names[1]}}};
  space.write("page.html", report_page(model, found, {}, options));
  names.back() = "bell␇␛";
  check("names", {{"nodes", names}, {"layer", layer}});
}

TEST_F(ReportPage, SearchesSortsAndOpensTwentyThousandRows) {
  constexpr int kRows = 20'000;
  const Network network = numbered_chain(kRows + 2);
  std::vector<Community> found;
  for (int row = 0; row < kRows; ++row) {
    Community& community = found.emplace_back(Community{fmt::format("n{}", row), {}});
    for (int at = 0; at < (row == 77 ? 400 : 3); ++at) {
      community.members.push_back(
          {*network.find_node(fmt::format("n{}", row + at)), at == 0, 0.5F / static_cast<float>(at + 1), 0});
    }
  }
  space.write("page.html", report_page(network, found));
  check("scan", {{"rows", kRows}});
}

TEST_F(ReportPage, BrowsesStrataAndLevels) {
  const json found = json::parse(
      output_of("stratawalk generate hidden -o net.tsv; stratawalk hidden net.tsv --strata 2 "
                "--levels 2 --rounds 2 --keep all --report page.html --format json"))["communities"];
  check("hidden",
        {{"communities", found.size()}, {"last", found.back()}, {"members", found.back()["members"]}});
}

TEST_F(ReportPage, ListsKnownComplexes) {
  const json found = json::parse(output_of(
      "stratawalk generate multiplex --nodes 200 --module-size 10 -o net.tsv --truth sets.gmt; head -n 3 "
      "sets.gmt >known.gmt; stratawalk complexes net.tsv --top 20 --known known.gmt --sets sets.gmt "
      "--report page.html --format json"));
  json known;
  for (const json& complex : found["complexes"]) {
    if (complex["status"] == "known") known.push_back(complex["name"]);
  }
  check("complexes", {{"known", known}});
}

TEST_F(ReportPage, ShowsALoneSeedAndAnEmptyResult) {
  space.write("net.tsv", "HMMR\tB\nC\tC\n");
  space.write("sets.gmt", "set\tna\tHMMR\tB\n");
  output_of("stratawalk local net.tsv --seed C --sets sets.gmt --report page.html");
  check("title", {{"title", "The community of C"}});
  output_of("stratawalk complexes net.tsv --sets sets.gmt --report page.html");
  check("title", {{"title", "0 complexes"}});
}

TEST_F(Report, ChangesNoResultAndIsTheSameAtAnyThreadCount) {
  const std::string plain = output_of(
      "stratawalk generate multiplex --nodes 120 -o net.tsv --truth sets.gmt;"
      "stratawalk scan net.tsv --nested --walkers 64");
  for (const int threads : {1, 3}) {
    EXPECT_EQ(
        output_of(fmt::format(
            "stratawalk scan net.tsv --nested --walkers 64 --sets sets.gmt --threads {0} --report {0}.html",
            threads)),
        plain);
  }
  EXPECT_THAT(space.read("1.html"), HasSubstr("\"outsiders\":["));
  EXPECT_TRUE(space.read("1.html") == space.read("3.html"));
}

TEST_F(Report, RefusesBeforeAnythingIsWritten) {
  space.write("net.html", "A\tB\nB\tC\n");
  space.write("other.gmt", "set\tna\t3161\t1894\n");
  for (const char* command :
       {"local net.html --seed A", "scan net.html", "hidden net.html", "complexes net.html"}) {
    for (const char* flags :
         {"--report net.html", "--report layer.tsv", "--report a.html -o ./a.html", "--report no/a.html",
          "--sets other.gmt", "--report a.html -o a.tsv --sets other.gmt"}) {
      EXPECT_EQ(space.shell(fmt::format("stratawalk {} {}", command, flags)).exit_code, 2)
          << command << " " << flags;
      EXPECT_THAT(space.files(), testing::ElementsAre("net.html", "other.gmt"));
    }
  }
}

// Each `sh` block is run in turn, and must print what the `text` block after it shows.
TEST_F(Report, TheTutorialRunsAsWritten) {
  REQUIRE_SHARED_DATA();
  output_of("ln -s " + shared_data("human") + "/* .");
  // In place of the download, which the data folder lacks.
  space.write(
      "biomart.tsv",
      "Gene stable ID\tGene name\nENSG00000072571\tHMMR\nENSG00000114346\tECT2\nENSG00000188976\tNOC2L\n");
  std::ifstream tutorial("docs/tutorial.md");
  std::string printed;
  int compared = 0;
  for (std::string line; std::getline(tutorial, line);) {
    if (!line.starts_with("```")) continue;
    const bool is_command = line == "```sh";
    std::string block;
    while (std::getline(tutorial, line) && line != "```") block += line + "\n";
    if (is_command) {
      printed = output_of(block);
    } else {
      EXPECT_EQ(printed, block);
      ++compared;
    }
  }
  EXPECT_GE(compared, 2);
  EXPECT_THAT(space.read("modules.html"), HasSubstr("HALLMARK_MITOTIC_SPINDLE"));
}

}  // namespace
}  // namespace stratawalk::test
