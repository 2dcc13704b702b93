// What a scan asks of its GPU, which no result shows: memory, launches and their length.
#include <gmock/gmock.h>
#include <sys/wait.h>

#include "host/device/gpu.hpp"
#include "host/local/canary.hpp"
#include "stratawalk/generate.hpp"
#include "tests/emulator/emulated.hpp"
#include "tests/local/reference.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;

constexpr u64 kMiB = 1 << 20;

class Resources : public Emulated {
 protected:
  Resources() {
    on_gpu.device = DeviceChoice::cuda;
    options.walkers = 16;
    options.scale = Scale::module;  // So that no survey is counted.
  }

  /// Scans the first nodes on the GPU, and returns what that took once the model and the canary were there.
  emulator::Counts counts_of_scan(const Network& network, std::size_t seeds) const {
    std::vector<SeedSet> sets = every_seed(network);
    sets.resize(seeds);
    LocalModel gpu(network, {}, on_gpu), cpu(network, {}, on_cpu());
    scan_all(gpu, {}, options);
    emulator::reset();
    const std::vector<Community> found = scan_all(gpu, sets, options);
    if (options.method != Method::exact) {
      EXPECT_TRUE(found == scan_all(cpu, sets, options));
    }
    return emulator::counts();
  }

  static Network one_layer(u32 nodes) { return generate_multiplex({nodes, 1, 20, 3, 0.3, 1}).network; }

  RunOptions on_gpu;
  LocalOptions options;
  /// Too many nodes to count by node in shared memory, on any but an H100.
  Network large = one_layer(13000);
};

TEST_F(Resources, ScratchDoesNotGrowWithTheLengthOfAWalk) {
  options.walkers = 65536;
  options.cascades = 4096;
  EXPECT_LT(counts_of_scan(large, 1).peak_bytes, 16 * kMiB);
}

TEST_F(Resources, LongWalksGoFewToALaunch) {
  // Two teams work on each of two batches of four seeds.
  emulator::settings().card.multiprocessors = 1;
  options.walkers = LocalOptions{}.walkers;
  EXPECT_EQ(counts_of_scan(large, 8).team_launches, 2);
  options.restart = 0.015;
  EXPECT_EQ(counts_of_scan(large, 8).team_launches, 4);
}

TEST_F(Resources, AWalkThatWouldFreezeADisplayIsLeftToTheCpu) {
  options.restart = 0.01;
  options.walkers = 1 << 16;
  EXPECT_THAT([&] { counts_of_scan(large, 1); }, testing::ThrowsMessage<GpuError>(HasSubstr("display")));
  EXPECT_EQ(emulator::counts().team_launches, 0);
}

TEST_F(Resources, NoScanLowersAnothersLimitOnSharedMemory) {
  counts_of_scan(one_layer(2000), 1);
  EXPECT_EQ(counts_of_scan(one_layer(100), 1).lowered_limits, 0);
}

TEST_F(Resources, AWalkMakesNoWideAtomicInSharedMemory) {
  EXPECT_EQ(counts_of_scan(large, 2).wide_shared_atomics, 0);
}

TEST_F(Resources, AModelHoldsNoScratchBetweenScans) {
  std::vector<SeedSet> sets = every_seed(large);
  sets.resize(24);
  LocalModel model(large, {}, on_gpu);
  scan_all(model, sets, {});
  EXPECT_GT(emulator::counts().peak_bytes, 64 * kMiB);
  EXPECT_LT(emulator::held_bytes(0), 20 * kMiB);

  emulator::reset();
  EXPECT_THROW(model.scan(sets, {}, [](std::span<const Community>) { throw std::range_error("stopped"); }),
               std::range_error);
  EXPECT_LT(emulator::held_bytes(0), 20 * kMiB);
}

TEST_F(Resources, ExactScoresOfOneSeedTakeOneColumn) {
  options.method = Method::exact;
  options.tolerance = 0.01;
  const u64 for_one = counts_of_scan(large, 1).peak_bytes;
  const u64 for_batches_of_32 = counts_of_scan(large, 64).peak_bytes;
  EXPECT_GT(for_batches_of_32, 2 * for_one);
}

TEST_F(Resources, AScanWithoutACutKeepsAllTeamsAtWork) {
  // Each seed may reach every node, so the usual room for keys would end a batch after 17 seeds.
  emulator::settings().card.multiprocessors = 12;
  options = options_with(Method::walk, Cut::Kind::none);
  EXPECT_EQ(counts_of_scan(one_layer(250000), 48).most_teams, 24);
}

TEST_F(Resources, ThePushsMassIsZeroedOnceAScan) {
  const u64 one_batch = counts_of_scan(large, 1).zeroed_bytes;
  const u64 two_batches = counts_of_scan(large, 2).zeroed_bytes;
  EXPECT_GT(one_batch, large.state_layer.size() * 8);
  EXPECT_LT(two_batches, one_batch + 1000);
}

TEST_F(Resources, AForkLeavesItsParentsGpuAlone) {
  const CheckCase sample(40, 1);
  RunOptions run = on_cpu();
  run.device = DeviceChoice::automatic;
  std::string warning;
  run.on_warning = [&](std::string_view line) { warning += line; };
  auto model = std::make_unique<LocalModel>(sample.network, ModelOptions{}, run);
  const std::vector<Community> expected = scan_all(*model, sample.sets, options);
  ASSERT_GT(emulator::held_bytes(0), 0);

  // The emulator ends a child that calls CUDA, also to free what it has inherited.
  const pid_t child = fork();
  if (child == 0) {
    const bool agrees = scan_all(*model, sample.sets, options) == expected;
    model.reset();
    _exit(agrees && warning.find("fork") != std::string::npos ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(scan_all(*model, sample.sets, options) == expected);
  EXPECT_EQ(warning, "");
}

}  // namespace
}  // namespace stratawalk::test
