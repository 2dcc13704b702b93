// Several devices, shards and resuming all give the result of a single run.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <condition_variable>
#include <mutex>

#include "host/local/canary.hpp"
#include "host/local/scan.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/scan_file.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// A CPU engine that takes a few queries at a time, and calls `before` ahead of each batch.
struct WatchedEngine final : Engine {
  WatchedEngine(const WeightedNetwork& weighted, u32 queries)
      : engine(make_cpu_engine(weighted.network(), weighted.settings(), 1)), most_queries(queries) {}

  BatchLimits prepare(const Plan& plan) override { return {most_queries, engine->prepare(plan).keys}; }
  std::span<const float> state_weights() override { return engine->state_weights(); }
  std::vector<u64> tie_volumes() override { return engine->tie_volumes(); }
  Arrays tables() override { return engine->tables(); }
  Answers answer(const Plan& plan, const Batch& batch) override {
    before();
    ++batches;
    return engine->answer(plan, batch);
  }

  std::unique_ptr<Engine> engine;
  u32 most_queries;
  int batches = 0;
  std::function<void()> before = [] {};
};

class Scaling : public testing::Test {
 protected:
  Scaling() {
    options.walkers = 4;
    options.scale = Scale::core;  // So that every batch is the scan's, and none the survey's.
  }

  static LocalModel::Sink into(std::vector<Community>& all) {
    return [&all](std::span<const Community> found) { all.insert(all.end(), found.begin(), found.end()); };
  }

  std::vector<Community> single_run() const {
    std::vector<Community> all;
    LocalModel(sample.network).scan(sets, options, into(all));
    return all;
  }

  ScanReport on_three_devices(const LocalModel::Sink& sink) {
    const Planner planner(weighted, options, 1);
    const RunOptions run;
    Scan scan{planner, sets, run, sink};
    scan.finish_on_each(std::vector<Engine*>{&first, &second, &third});
    return scan.report;
  }

  /// Scans to a file on one thread, and stops as if killed after `batches`.
  ScanReport scan_to(const std::string& name, bool resume, int batches = -1) {
    RunOptions run;
    run.threads = 1;
    run.random_seed = random_seed;
    LocalModel model(sample.network, {}, run);
    return ScanFile({.path = space.path(name), .resume = resume})
        .scan(model, sets, options, {}, [&](std::span<const Community>) {
          if (--batches == 0) throw std::logic_error("stopped");
        });
  }

  CheckCase sample{300, 1};
  std::vector<SeedSet> sets = every_seed(sample.network);
  LocalOptions options;
  u64 random_seed = 1;
  WeightedNetwork weighted{sample.network, {}};
  WatchedEngine first{weighted, 3}, second{weighted, 7}, third{weighted, 16};
  Workspace space;
};

TEST_F(Scaling, DevicesGiveTheCommunitiesOfOneInOrder) {
  sets.resize(60);
  sets.insert(sets.begin() + 5, sample.sets.begin(), sample.sets.end());
  for (const Method method : {Method::walk, Method::exact}) {
    options.method = method;
    options.nested = method == Method::walk;
    std::vector<Community> shared;
    EXPECT_EQ(on_three_devices(into(shared)).searched, sets.size());
    EXPECT_EQ(shared, single_run());
  }
}

TEST_F(Scaling, FreeDevicesGoOnWhileOneIsBusy) {
  std::mutex mutex;
  std::condition_variable changed;
  bool stuck = false, overtaken = false;
  int others = 0;
  first.before = [&] {
    std::unique_lock lock(mutex);
    stuck = true;
    changed.notify_all();
    overtaken = changed.wait_for(lock, std::chrono::seconds(20), [&] { return others >= 8; });
  };
  second.before = third.before = [&] {
    std::unique_lock lock(mutex);
    changed.wait_for(lock, std::chrono::seconds(20), [&] { return stuck; });
    ++others;
    changed.notify_all();
  };
  std::vector<Community> shared;
  on_three_devices(into(shared));
  EXPECT_TRUE(overtaken);
  EXPECT_EQ(shared, single_run());
}

TEST_F(Scaling, AFailureOfTheSinkOrADeviceStopsAll) {
  EXPECT_THROW(on_three_devices([](std::span<const Community>) { throw std::range_error("full"); }),
               std::range_error);
  EXPECT_LE(first.batches + second.batches + third.batches, 13);
  first.before = second.before = third.before = [] { throw std::domain_error("lost"); };
  EXPECT_THROW(on_three_devices([](std::span<const Community>) {}), std::domain_error);
}

TEST_F(Scaling, GpusAreNamedByNumber) {
  EXPECT_THAT(parse_gpus("0,2,11"), ElementsAre(0, 2, 11));
  for (const char* wrong : {"", "0,", "a", "0;1"}) EXPECT_THROW(parse_gpus(wrong), InputError) << wrong;
  RunOptions run;
  run.gpus = {999};
  EXPECT_THROW(LocalModel(sample.network, {}, run), InputError);
}

TEST_F(Scaling, ResumingGivesTheSameBytesWhereverTheCheckpointWasTorn) {
  options.nested = true;
  options.walkers = 1;
  scan_to("whole.json", false);
  EXPECT_THROW(scan_to("out.json", true, 2), std::logic_error);
  const std::string kept = space.read("out.json.resume");
  std::string flipped = kept;
  flipped[kept.size() - 9] ^= 1;
  std::vector<u64> resumed;
  for (const std::string& torn :
       {kept, kept + std::string(40, '\0'), kept.substr(0, kept.size() - 1), flipped, kept.substr(0, 50)}) {
    space.write("out.json.resume", torn);
    resumed.push_back(scan_to("out.json", true).resumed);
    EXPECT_EQ(space.read("out.json"), space.read("whole.json"));
    EXPECT_THAT(space.files(), ElementsAre("out.json", "whole.json"));
  }
  EXPECT_THAT(resumed, ElementsAre(resumed[0], resumed[0], resumed[2], resumed[2], 0));
  EXPECT_GT(resumed[0], resumed[2]);
  EXPECT_GT(resumed[2], 0);
}

TEST_F(Scaling, ResumingRefusesAnotherScanAndKeepsTheCheckpoint) {
  EXPECT_THROW(scan_to("out.gmt", true, 1), std::logic_error);
  const std::string kept = space.read("out.gmt.resume");
  const auto expect_refused = [&](const std::string& cause) {
    const std::string before = space.read("out.gmt.resume");
    EXPECT_THAT([&] { scan_to("out.gmt", true); }, ThrowsMessage<InputError>(HasSubstr(cause)));
    EXPECT_EQ(space.read("out.gmt.resume"), before);
  };
  options.scale = Scale::module;
  expect_refused("‹scale› changed");
  random_seed = 2;
  expect_refused("‹random_seed› changed");
  std::swap(sets[1], sets[2]);
  expect_refused("the seeds changed");
  std::vector<float> weights = sample.network.arc_weight.copy();
  weights[0] /= 2;
  sample.network.arc_weight = weights;
  expect_refused("the network changed");
  space.write("out.gmt.resume", std::string(kept).replace(kept.find("1\n"), 1, "2"));
  expect_refused("the version changed");
  space.write("out.gmt.resume", "my notes");
  expect_refused("is not a checkpoint");
  scan_to("out.gmt", false);
  EXPECT_EQ(space.read("out.gmt.resume"), "my notes");
  space.write("out.gmt.resume", kept);
  EXPECT_EQ(scan_to("out.gmt", false).resumed, 0);
  EXPECT_EQ(space.read("out.gmt.resume"), kept);
}

TEST_F(Scaling, AScanGoesOnFromItsOwnCheckpointUnaskedWhateverItsLayersAreCalled) {
  scan_to("whole.gmt", false);
  EXPECT_THROW(scan_to("out.gmt", true, 2), std::logic_error);
  sample.network.layer_names[0] = "hub renamed";
  EXPECT_GT(scan_to("out.gmt", false).resumed, 0);
  EXPECT_EQ(space.read("out.gmt"), space.read("whole.gmt"));
  EXPECT_THAT(space.files(), ElementsAre("out.gmt", "whole.gmt"));
}

TEST_F(Scaling, ACheckpointGivesUpItsFinishedCommunities) {
  scan_to("whole.gmt", false);
  EXPECT_THROW(scan_to("out.tsv", true, 2), std::logic_error);
  const std::string warning = join_shards(std::vector{space.path("out.tsv.resume")}, space.path("some.gmt"));
  const std::string some = space.read("some.gmt");
  const auto finished = std::ranges::count(some, '\n');
  EXPECT_GT(finished, 0);
  EXPECT_THAT(space.read("whole.gmt"), testing::StartsWith(some));
  EXPECT_THAT(warning, testing::EndsWith(fmt::format("; {} are missing", sets.size() - finished)));
}

TEST_F(Scaling, AnotherVersionIsAnotherScan) {
  const ScanIdentity now = identify_scan(LocalModel(sample.network), sets, options);
  ScanIdentity older = now;
  older.version = "0.0.1";
  EXPECT_THAT(older.difference(now), HasSubstr(fmt::format("version (0.0.1 and {})", version())));
}

TEST(ScalingCommands, AScanThatIsKilledOutrightGoesOn) {
  const Workspace space;
  // The scan is stopped, not timed: whenever its checkpoint holds a batch, it is killed.
  const Outcome outcome = space.shell(R"(set -e
    stratawalk generate multiplex --nodes 1000 --degree 6 -o net.tsv
    scan='stratawalk scan net.tsv --threads 1 --walkers 1024 --cut top:20'
    $scan -o out.gmt --resume &
    until [[ $(stat -c %s out.gmt.resume) -gt 20000 ]] || ! kill -0 $!; do sleep 0.002; done 2>/dev/null
    kill -STOP $!
    $scan -o out.gmt --resume || kill -KILL $!
    wait $! || test ! -e out.gmt
    $scan -o out.gmt --resume
    $scan --format gmt | cmp - out.gmt)");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("still running"));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("resuming with [1-9][0-9]* of"));
  EXPECT_THAT(space.files(), ElementsAre("net.tsv", "out.gmt"));
}

class ShardCommands : public testing::Test {
 protected:
  ShardCommands() { space.write("net.tsv", "a\tb\nb\tc\na\tc\nc\tid=\"c1\">\nx,\t}\n"); }

  void expect_refused(const std::string& command, const std::string& message) const {
    const Outcome outcome = space.shell("stratawalk " + command);
    EXPECT_EQ(outcome.exit_code, 2) << command;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }

  Workspace space;
};

TEST_F(ShardCommands, JoinIntoTheBytesOfOneRun) {
  for (const char* format : {"tsv", "gmt", "json", "graphml", "tsv.gz"}) {
    // Six seeds in seven shards leave the first empty.
    const Outcome outcome = space.shell(fmt::format(R"(set -e
      scan='stratawalk scan net.tsv --nested --walkers 8 --threads 1'
      for i in 1 2 3 4 5 6 7; do $scan --shard $i/7 -o part$((8 - i)).{0}; done
      $scan -o whole.{0}
      stratawalk join part?.{0} -o joined.{0}
      cmp whole.{0} joined.{0})",
                                                    format));
    EXPECT_EQ(outcome.exit_code, 0) << format << outcome.out << outcome.err;
  }
}

TEST_F(ShardCommands, RefuseWhatWouldNotBeTheWhole) {
  ASSERT_EQ(space
                .shell(R"(set -e
    scan='stratawalk scan net.tsv --walkers 8 --threads 1'
    for i in 1 2 3; do $scan --shard $i/3 -o $i.gmt; done
    cat 1.gmt 2.gmt 3.gmt | cmp - <($scan --format gmt)
    $scan --shard 3/3 --restart 0.4 -o other.gmt)")
                .exit_code,
            0);
  expect_refused("join 1.gmt 3.gmt", "missing 1 of the 3 shards; scan and add 2");
  expect_refused("join 1.gmt 2.gmt 2.gmt", "both shard 2");
  expect_refused("join 1.gmt 2.gmt other.gmt", "differ in the option --restart");
  expect_refused("join 1.gmt 2.gmt 3.gmt -o all.tsv", "name a .gmt file");
  expect_refused("join 1.gmt 2.gmt 3.gmt -o 1.gmt", "also an input");
  expect_refused("join net.tsv", "label");
  space.write("3.gmt", "cut short");
  expect_refused("join 1.gmt 2.gmt 3.gmt", "3.gmt: changed");
  for (const char* shard : {"0/3", "4/3", "1", "1/", "1/3x", "-1/3"})
    expect_refused(fmt::format("scan net.tsv --shard={}", shard), "I from 1 to N");
  expect_refused("scan net.tsv --resume", "add -o FILE");
  expect_refused("scan net.tsv --gpus 0 --device cpu", "contradicts");
}

}  // namespace
}  // namespace stratawalk::test
