// `local`, `scan`, `generate multiplex` and `doctor`, as a user runs them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "stratawalk/generate.hpp"
#include "stratawalk/read.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class LocalCommands : public testing::Test {
 protected:
  LocalCommands() {
    space.write("ppi.tsv",
                "HMMR\tTPX2\nHMMR\tAURKA\nTPX2\tAURKA\nAURKA\t007\n007\tIL-1β\n007\theat shock "
                "70\nIL-1β\theat shock 70\nNA\tNA\n");
    space.write("pathways.tsv", "HMMR\tTPX2\n007\tIL-1β\n");
  }

  Outcome run(const std::string& command, const std::string& flags) const {
    return space.shell("stratawalk " + command + " ppi.tsv pathways.tsv " + flags);
  }

  void expect_refused(const std::string& command, const std::string& flags,
                      const std::string& message) const {
    const Outcome outcome = run(command, flags + " -o out.tsv");
    EXPECT_EQ(outcome.exit_code, 2) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_THAT(space.files(), testing::Not(testing::Contains("out.tsv")));
  }

  Workspace space;
};

TEST_F(LocalCommands, WriteEachFormat) {
  const Outcome table = run("local", "--seed HMMR");
  EXPECT_THAT(table.out, StartsWith("seed\tnode\tscore\tz\tdegree\tis_seed\nHMMR\tHMMR\t0."));
  EXPECT_THAT(table.err, HasSubstr("a community of 3 on cpu"));
  EXPECT_EQ(run("local", "--seed IL-1β --format gmt").out, "IL-1β\tsize=3\tIL-1β\t007\theat shock 70\n");
  EXPECT_THAT(run("local", "--seed HMMR --nested").out, HasSubstr("is_seed\tlevel\tsharpness\nHMMR\tHMMR\t"));
  EXPECT_THAT(run("local", "--seed HMMR --nested --format gmt").out,
              StartsWith("HMMR/1\tsize=3 sharpness=0."));
  EXPECT_EQ(nlohmann::json::parse(
                run("local", "--seed HMMR --nested --format json").out)["communities"][0]["level"],
            1);
  run("local", "--seed IL-1β -o one.graphml");
  EXPECT_THAT(
      space
          .shell(
              "stratawalk convert one.graphml | tail -n +2 | cut -f 1,2 | tr '\\t' '\\n' | LC_ALL=C sort -u")
          .out,
      "007\nIL-1β\nheat shock 70\n");

  EXPECT_EQ(
      run("scan", "--cut top:2 --layer-weight ppi=2 --layer-weight pathways=0.5 --quiet -o all.json").err,
      "");
  const auto all = nlohmann::json::parse(space.read("all.json"));
  EXPECT_EQ(all["parameters"]["cut"], "top:2");
  EXPECT_EQ(all["parameters"]["layer_weight:ppi"], 2);
  ASSERT_EQ(all["communities"].size(), 6);
  EXPECT_EQ(all["communities"][0]["seed"], "007");
  EXPECT_EQ(all["communities"][0]["members"].size(), 3);
  EXPECT_EQ(all["communities"][0]["members"][0]["degree"], 4);
}

TEST_F(LocalCommands, TakeSeedsFromFiles) {
  space.write("seeds.txt", "TPX2\nBRCA9\nHMMR\n");
  const Outcome partly = run("local", "--seeds seeds.txt --quiet");
  EXPECT_THAT(partly.err, HasSubstr("BRCA9"));
  EXPECT_EQ(partly.out, run("local", "--seed HMMR TPX2").out);
  EXPECT_EQ(run("scan", "--seeds seeds.txt --cut top:1 --format gmt").out,
            "TPX2\tsize=2\tTPX2\tHMMR\nHMMR\tsize=2\tHMMR\tTPX2\n");
  space.write("sets.gmt", "spindle\t-\tHMMR\tTPX2\nloop\t-\tNA\n");
  EXPECT_THAT(run("scan", "--seeds sets.gmt --format gmt").out,
              testing::AllOf(StartsWith("spindle\tsize=3"), HasSubstr("loop\tsize=1\tNA\n")));
  expect_refused("local", "--seeds sets.gmt", "scan --seeds");
  space.write("seeds.txt", "BRCA9\n");
  expect_refused("scan", "--seeds seeds.txt", "no seed is in the network");
}

TEST_F(LocalCommands, RefuseBadOptionsByName) {
  expect_refused("local", "--seed hmrm", "did you mean HMMR?");
  expect_refused("local", "--seed AUKRA", "did you mean AURKA?");
  expect_refused("local", "", "--seed");
  for (const std::string flag : {"--restart 0", "--restart nan", "--layer-change 1.5", "--walkers 0",
                                 "--walkers -1", "--cascades 999999999", "--cut top:0", "--cut best",
                                 "--nested --cut none", "--resolution -1", "--method guess", "--threads -2",
                                 "--layer-weight ppi", "--layer-weight ppi=-1", "--layer-weight rna=2"}) {
    expect_refused("scan", flag, flag.substr(0, flag.find(' ')));
  }
  if (!gpu_status().gpu) expect_refused("scan", "--device cuda", "no usable GPU");
  EXPECT_EQ(run("scan", "-o ppi.tsv").exit_code, 2);
  EXPECT_EQ(run("scan", "-o /dev/full").exit_code, 1);
}

TEST_F(LocalCommands, GiveTheSameBytesHoweverTheFileIsOrdered) {
  const Outcome outcome = space.shell(R"(set -e
    stratawalk generate multiplex --nodes 200 --module-size 20 --degree 6 | tail -n +2 |
      awk -v OFS='\t' '{ print $1, $2, NR % 7 + 0.25, $3 }' > body
    (printf 'source\ttarget\tweight\tlayer\n'; cat body) > one.tsv
    (head -n 1 one.tsv; awk -v OFS='\t' '{ print $2, $1, 2 * $3, $4; if (NR % 3) print $1, $2, 2 * $3, $4 }' body | sort -k 3) > two.tsv
    for method in walk exact; do
      stratawalk scan one.tsv --method $method --cascades 2 --threads 1 -o one.out
      stratawalk scan two.tsv --method $method --cascades 2 --threads 3 | cmp - one.out
    done; wc -l < one.out)");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_GT(std::stoi(outcome.out), 2000);
}

TEST_F(LocalCommands, LeaveNothingWhenInterrupted) {
  const Outcome outcome = space.shell(R"(set -m
    stratawalk generate multiplex --nodes 3000 -o net.tsv
    stratawalk scan net.tsv --device cpu --cascades 1000 -o all.gmt &
    until ls .stratawalk-* > /dev/null; do sleep 0.02; done
    kill -INT $!; wait $!)");
  EXPECT_EQ(outcome.exit_code, 130);
  EXPECT_THAT(space.files(), ElementsAre("net.tsv", "pathways.tsv", "ppi.tsv"));
}

TEST_F(LocalCommands, GenerateWhatWasAskedFor) {
  ASSERT_EQ(space
                .shell("stratawalk generate multiplex --nodes 2000 --layers 4 --degree 10 -o net.tsv.gz "
                       "--truth truth.gmt")
                .exit_code,
            0);
  const Network network = read_network({space.path("net.tsv.gz")}).network;
  const PlantedNetwork planted = generate_multiplex({2000, 4, 50, 10, 0.3, 0.5});
  EXPECT_EQ(network, planted.network);
  EXPECT_EQ(read_sets(space.path("truth.gmt")), planted.truth);
  EXPECT_NEAR(static_cast<double>(network.edge_count()), 2000 * 4 * 10 / 2.0, 1000);
  EXPECT_EQ(space.shell("stratawalk generate multiplex -o same --truth ./same").exit_code, 2);
}

TEST_F(LocalCommands, SaysWhichScaleItChoseAndHowToGetTheOther) {
  ASSERT_EQ(space.shell("stratawalk generate multiplex --nodes 400 -o planted.tsv").exit_code, 0);
  const auto local = [&](const std::string& flags) {
    return space.shell("stratawalk local planted.tsv --seed G001 " + flags);
  };
  const Outcome chosen = local(""), named = local("--scale module --report page.html");
  EXPECT_THAT(chosen.err,
              testing::ContainsRegex("reporting modules.*--scale core.*--nested.*about [0-9]+, [0-9]+"));
  EXPECT_EQ(named.exit_code, 0) << named.err;
  EXPECT_EQ(named.out, chosen.out);
  EXPECT_THAT(named.err, testing::Not(HasSubstr("reporting")));
  EXPECT_THAT(local("--scale core --cut top:5").err, HasSubstr("--scale needs --cut refined"));
  EXPECT_THAT(local("--scale core --resolution 0.2").err, HasSubstr("--resolution is for modules"));
}

TEST_F(LocalCommands, DoctorSaysWhatItRan) {
  const Outcome outcome = space.shell("stratawalk doctor --threads 3");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out;
  EXPECT_THAT(outcome.out, HasSubstr(std::string(version()) + "\nCPU: 3 threads"));
  if (gpu_status().gpu) {
    EXPECT_THAT(outcome.out, HasSubstr("ok     exact scores"));
  } else {
    EXPECT_THAT(outcome.out, HasSubstr(gpu_status().problem->cause()));
    EXPECT_THAT(outcome.out, HasSubstr("No GPU kernel was run"));
    EXPECT_THAT(outcome.out, testing::Not(HasSubstr("  ok")));
  }
}

}  // namespace
}  // namespace stratawalk::test
