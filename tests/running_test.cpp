// What every command shares: its flags, its output files and its streams.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;

class Running : public testing::Test {
 protected:
  Running() {
    succeed(
        "stratawalk generate multiplex --nodes 120 --module-size 8 --degree 6 -o net.tsv --truth truth.gmt");
  }

  /// Runs a script, which stops at the first command that fails, and returns what it prints.
  std::string succeed(const std::string& script) const {
    const Outcome outcome = space.shell("set -eo pipefail\n" + script);
    EXPECT_EQ(outcome.exit_code, 0) << script << '\n' << outcome.out << outcome.err;
    return outcome.out;
  }

  void expect_refused(const std::string& command, const std::string& message) const {
    const std::vector<std::string> before = space.files();
    const Outcome outcome = space.shell("stratawalk " + command);
    EXPECT_EQ(outcome.exit_code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << command;
    EXPECT_EQ(space.files(), before) << command;
  }

  static constexpr std::array kCommands{"scan net.tsv",
                                        "hidden net.tsv --strata 1",
                                        "complexes net.tsv --top 9",
                                        "rank net.tsv --seeds truth.gmt --top 3",
                                        "evaluate truth.gmt --reference truth.gmt --per-set",
                                        "validate net.tsv --seeds truth.gmt",
                                        "enrich truth.gmt --sets truth.gmt",
                                        "convert net.tsv",
                                        "generate modular"};
  Workspace space;
};

TEST_F(Running, AnEmptyValueIsAnError) {
  for (const char* flag :
       {"--seeds", "--layer-change", "--cut", "--threads", "-o", "--min-weight", "--gpu-memory"})
    expect_refused(fmt::format("scan net.tsv {} ''", flag), "empty");
  for (const char* flag : {"--threshold", "--covariates"})
    expect_refused(fmt::format("coexpress net.tsv {} ''", flag), "empty");
}

TEST_F(Running, NumbersAreDecimal) {
  EXPECT_EQ(succeed("for n in 010 009; do stratawalk complexes net.tsv --top $n --format gmt | wc -l; done"),
            "10\n9\n");
  EXPECT_THAT(succeed("stratawalk scan net.tsv --random-seed 010 --format json"),
              HasSubstr(R"("random_seed":10,)"));
  for (const char* wrong : {"--walkers 0x10", "--restart 0x.8", "--random-seed -1", "--walkers 1.5"})
    expect_refused(fmt::format("scan net.tsv {}", wrong), "takes a");
}

TEST_F(Running, ACsvFileHoldsTheTsvsFieldsWithCommas) {
  for (const char* command : kCommands) {
    succeed(fmt::format("stratawalk {0} -o out.CSV; stratawalk {0} -o out.tsv", command));
    std::string tsv = space.read("out.tsv"), csv = space.read("out.CSV");
    std::ranges::replace(tsv, '\t', ',');
    std::erase(csv, '"');
    EXPECT_EQ(csv, tsv) << command;
  }
}

TEST_F(Running, AFormatThatIsNotWrittenIsRefused) {
  for (const char* command : kCommands)
    expect_refused(fmt::format("{} -o out.xlsx", command), "does not write .xlsx");
  expect_refused("enrich truth.gmt --sets truth.gmt -o out.gmt", "cannot be written as gmt");
  succeed("stratawalk scan net.tsv -o out.txt; stratawalk scan net.tsv --format graphml -o out.xml");
}

TEST_F(Running, NoOutputReplacesAnInput) {
  const std::string before = space.read("net.tsv");
  succeed("ln -s net.tsv soft.tsv; ln net.tsv hard.tsv");
  for (const char* route : {"- -o net.tsv <net.tsv", "net.tsv -o soft.tsv", "net.tsv -o hard.tsv",
                            "net.tsv >>net.tsv", "net.tsv --seeds - -o truth.gmt <truth.gmt"})
    expect_refused(fmt::format("scan {}", route), "also an input");
  EXPECT_EQ(space.read("net.tsv"), before);
}

TEST_F(Running, ALinkIsWrittenThroughAlsoIfItDangles) {
  succeed(
      "ln -s target.tsv link.tsv; stratawalk convert net.tsv -o link.tsv; test -L link.tsv; cmp net.tsv "
      "target.tsv");
}

TEST_F(Running, AClosedStandardErrorHarmsNothing) {
  succeed(R"(
    stratawalk scan net.tsv -o expected.tsv.gz
    stratawalk scan net.tsv -o closed.tsv.gz 2>&-
    mkfifo pipe; exec 3<>pipe 4>pipe 3<&-
    stratawalk scan net.tsv -o broken.tsv.gz 2>&4
    cmp expected.tsv.gz closed.tsv.gz; cmp expected.tsv.gz broken.tsv.gz)");
  EXPECT_NE(space.shell("stratawalk scan net.tsv >&-").exit_code, 0);
}

TEST_F(Running, AwkwardNamesComeBackFromEveryFormatOfEveryCommand) {
  const std::vector<std::string> names{"=SUM(A1)", "\"5 prime", "a,b", "#1", "<&>", "x\uFFFEy"};
  std::string edges = "source\ttarget\np\tq\n";
  for (std::size_t first = 0; first < names.size(); ++first) {
    for (std::size_t second = 0; second < first; ++second) {
      const auto field = [&](std::size_t at) { return at == 1 ? R"("""5 prime")" : '"' + names[at] + '"'; };
      edges += fmt::format("{}\t{}\n", field(first), field(second));
    }
  }
  space.write("odd.tsv", edges);
  space.write("odd.gmt", fmt::format("all\tsix\t{}\n", fmt::join(names, "\t")));
  for (const char* command :
       {"scan odd.tsv", "hidden odd.tsv --strata 1 --levels 1", "complexes odd.tsv --top 1"}) {
    for (const char* format : {"tsv", "csv", "gmt", "json"}) {
      const std::string scores = succeed(fmt::format(
          "stratawalk {0} -o out.{1}; stratawalk evaluate out.{1} --reference odd.gmt --as sets --json",
          command, format));
      EXPECT_THAT(scores, HasSubstr(R"("recall":1,)")) << command << ' ' << format;
    }
    EXPECT_THAT(space.read("out.tsv"), HasSubstr("\t'=SUM(A1)\t"));
    EXPECT_THAT(succeed(fmt::format("stratawalk {} -o out.graphml; stratawalk convert out.graphml", command)),
                HasSubstr("x\uFFFDy"));
  }
}

TEST_F(Running, SeedSetsOfOneNameStayApart) {
  EXPECT_EQ(succeed("head -2 truth.gmt | sed 's/^[^\t]*/S/' >twice.gmt\n"
                    "stratawalk scan net.tsv --seeds twice.gmt | cut -f 1 | uniq"),
            "seed\nS\nS (2)\n");
}

TEST_F(Running, AGmtThatRQuotedIsThePlainOne) {
  succeed(R"(sed 's/[^\t]*/"&"/g' truth.gmt >quoted.gmt
    stratawalk evaluate truth.gmt --reference quoted.gmt --per-set >quoted
    stratawalk evaluate truth.gmt --reference truth.gmt --per-set | cmp - quoted)");
}

TEST_F(Running, ANestedTableIsScoredByItsBroadestLevels) {
  succeed(R"(stratawalk scan net.tsv --nested -o nested.tsv
    awk -F '\t' 'NR == 1 || $7 == 1' nested.tsv | cut -f 1-6 >broadest.tsv
    test $(wc -l <nested.tsv) -gt $(wc -l <broadest.tsv)
    stratawalk evaluate nested.tsv --reference truth.gmt | cmp - <(stratawalk evaluate broadest.tsv --reference truth.gmt))");
}

TEST_F(Running, WeightsThatAreRaisedAreCounted) {
  space.write("tiny.tsv", "source\ttarget\tweight\na\tb\t1\nb\tc\t1e-40\nc\td\t1e-300\n");
  EXPECT_THAT(space.shell("stratawalk convert tiny.tsv --quiet").err, HasSubstr("2 weights under 1e-30"));
}

TEST_F(Running, ASampleSheetMayHaveARowThatGroupsItsHeadings) {
  succeed(R"(awk 'BEGIN { print "sample,batch,age" >"sheet.csv"; printf "gene"
      for (s = 0; s < 20; s++) { printf ",S%d", s; print "S" s "," (s % 2 ? "north" : "south") "," 30 + rand() >"sheet.csv" }
      for (g = 0; g < 30; g++) { printf "\ng%d", g; for (s = 0; s < 20; s++) printf ",%.3f", s % 7 + rand() }
      print "" }' >matrix.csv
    (echo Details,,Values; cat sheet.csv) >titled.csv
    stratawalk coexpress matrix.csv --covariates titled.csv >titled
    stratawalk coexpress matrix.csv --covariates sheet.csv | cmp - titled)");
}

TEST_F(Running, AMatrixMayHaveAHeaderOfManyMegabytes) {
  EXPECT_EQ(succeed(R"(awk 'BEGIN { printf "gene"; for (s = 0; s < 90000; s++) printf "\ts%0100d", s
      for (g = 0; g < 3; g++) { printf "\ng%d", g; for (s = 0; s < 90000; s++) printf "\t%d.5", s % 7 }
      print "" }' | stratawalk coexpress - --genes-in rows | wc -l)"),
            "4\n");
}

#ifndef __SANITIZE_ADDRESS__  // That maps terabytes.
TEST_F(Running, MoreThreadsThanFitInMemoryFinishOrFailCleanly) {
  const Outcome outcome =
      space.shell("ulimit -v 2000000; stratawalk scan net.tsv --threads 1024 -o many.tsv");
  if (outcome.exit_code == 0) {
    succeed("stratawalk scan net.tsv | cmp - many.tsv");
  } else {
    EXPECT_THAT(outcome.err, HasSubstr("fewer threads"));
  }
  EXPECT_THAT(succeed("ls -A"), testing::Not(HasSubstr(".part")));
}
#endif

TEST_F(Running, WhatVersion020StoredStillOpens) {
  REQUIRE_SHARED_DATA();
  succeed(fmt::format(R"(cp -r {0}/../stored/0.2.0/. .
    for format in tsv gmt json graphml; do
      stratawalk join shard2.$format shard1.$format -o joined.$format; cmp joined.$format scan.$format
    done
    for found in scan.tsv scan.gmt scan.json hidden.tsv hidden.json complexes.tsv; do
      stratawalk evaluate $found --reference scan.gmt; stratawalk enrich $found --sets scan.gmt
    done
    stratawalk join killed.gmt.resume --network {0}/yeast/biogrid.tsv -o finished.gmt
    # Those are the communities of 0.2.0's cut, so each is in the order of its model's scores.
    head -20 finished.gmt | cut -f 1 >first.txt
    stratawalk scan {0}/yeast/biogrid.tsv --walkers 16384 --seeds first.txt --model plcdm --cut top:300 --format gmt |
      awk 'NR == FNR {{for (at = 3; at <= NF; ++at) rank[$1, $at] = at; next}}
           FNR <= 20 {{for (at = 4; at <= NF; ++at) if (rank[$1, $at] <= rank[$1, $(at - 1)]) exit 1; seen++}}
           END {{if (seen != 20) exit 1}}' - finished.gmt)",
                      shared_data()));
  const Outcome outcome = space.shell("stratawalk join killed.gmt.resume -o numbered.gmt");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("[1-9][0-9]* are missing.*give --network"));
  succeed("cmp <(cut -f 1,2 numbered.gmt) <(cut -f 1,2 finished.gmt)");
}

}  // namespace
}  // namespace stratawalk::test
