// The GPU's engine against the CPU's: its phases and batching on the host, and all of it on a GPU.
#include "kernels/local/team_engine.hpp"

#include <gtest/gtest.h>

#include "host/local/canary.hpp"
#include "stratawalk/generate.hpp"
#include "tests/local/reference.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

struct SharingLane : SerialLane {
  static constexpr u32 count = 3;
  u32 index;
};

/// Runs each phase backwards and split among lanes, so that a result which depends on order shows.
struct BackwardTeam : SerialTeam {
  template <class Body>
  void each(u32 count, const Body& body) const {
    while (count > 0) body(--count);
  }
  template <class Body>
  void each_row(u32 rows, const Body& body) const {
    each(rows * SharingLane::count, [&](u32 at) {
      body(at / SharingLane::count, SharingLane{{}, at % SharingLane::count});
    });
  }
  template <class Body>
  void each_thread(const Body& body) const {
    each(37, [&](u32 thread) { body(thread, 37U); });
  }
};

struct HostLimits {
  u32 fast_words;
  u64 free_bytes;
};

class HostDevice : public CpuExecutor {
 public:
  using Lane = SharingLane;

  explicit HostDevice(HostLimits limits) : CpuExecutor(1), limits_(limits) {}

  u64 free_bytes() const { return limits_.free_bytes; }
  void wait() const {}
  void trim() const {}
  bool drives_display() const { return false; }
  u32 fast_words() const { return limits_.fast_words; }
  template <class Work>
  u32 resident_teams(u32) const {
    return 3;
  }

  template <class Body>
  void for_each_row(std::size_t rows, const Body& body) const {
    BackwardTeam{}.each_row(rows, body);
  }

  template <class Work>
  void run_teams(const Work& work, u32 teams, u32 items, u32 words) const {
    ASSERT_LE(words, limits_.fast_words);
    std::vector<u32> fast(words, 0xdeadbeef);
    BackwardTeam{}.each(items, [&](u32 item) { work(BackwardTeam{}, item % teams, item, fast.data()); });
  }

  struct Product {
    Transitions model;
    InArcs in;
    const float* input;
    float* output;
    u32 width;

    void run() const {
      for (u32 cell = 0; cell < model.states * width; ++cell) {
        double sum = 0;
        for (u32 arc = in.begin[cell / width]; arc < in.begin[cell / width + 1]; ++arc) {
          sum += in.chance[arc] * input[in.source[arc] * width + cell % width];
        }
        output[cell] = static_cast<float>(sum);
      }
    }
  };
  Product product(const Transitions& model, const InArcs& in, const float* input, float* output,
                  u32 width) const {
    return {model, in, input, output, width};
  }

 private:
  HostLimits limits_;
};

void expect_cpu_results(HostLimits limits, EdgeWeighting weighting, double restart, bool has_kinds = false,
                        WalkModel model = WalkModel::refined) {
  const CheckCase sample(1000, limits.fast_words, has_kinds);
  LocalOptions options;
  options.cascades = 2;
  options.restart = restart;
  const EngineMaker make = [&](const Network& network, const ModelSettings& settings) {
    return std::make_unique<TeamEngine<HostDevice>>(network, settings, limits);
  };
  expect_all_passed(compare_with_cpu(make, sample.network, {0.5, weighting, {{"hub", 0.3}}, model}, options,
                                     sample.sets, on_cpu()));
}

TEST(TeamEngine, CountsByNodeWhereAllFit) {
  expect_cpu_results({kCounterWords + 1000, 1 << 19}, EdgeWeighting::overlap, 0.5);
}

TEST(TeamEngine, CountsOverflowInLaterRounds) {
  expect_cpu_results({kCounterWords + 999, 1 << 19}, EdgeWeighting::entropy, 0.3);
}

TEST(TeamEngine, SpillsToGlobalMemoryAndShrinksBatches) {
  expect_cpu_results({kCounterWords + 16, 1 << 14}, EdgeWeighting::overlap, 0.6);
}

TEST(TeamEngine, HeedsDirectionAndTypes) {
  expect_cpu_results({kCounterWords + 1300, 1 << 19}, EdgeWeighting::overlap, 0.5, true);
}

TEST(TeamEngine, TakesTheClassicWalk) {
  expect_cpu_results({kCounterWords + 100, 1 << 19}, EdgeWeighting::overlap, 0.4, false, WalkModel::rwr);
}

RunOptions on_gpu(u64 memory = 0) {
  RunOptions run;
  run.device = DeviceChoice::cuda;
  run.gpu_memory = memory;
  return run;
}

TEST(GpuLocal, MatchesTheCpuOnLongWalksAndManyLayers) {
  REQUIRE_GPU();
  const EngineMaker make = engines_on(0, {});
  for (const MultiplexOptions& shape :
       {MultiplexOptions{100000, 1, 50, 8, 0.9, 1}, MultiplexOptions{60, 300, 20, 3, 0.3, 0.3}}) {
    const Network network = generate_multiplex(shape).network;
    LocalOptions options;
    options.restart = 0.05;
    options.tolerance = 1e-5;
    expect_all_passed(compare_with_cpu(make, network, {}, options,
                                       std::vector<SeedSet>{{"a", {1}}, {"b", {2, 3}}}, on_cpu(1, 0)));
  }
}

TEST(GpuLocal, FitsItsBatchesToLittleMemory) {
  REQUIRE_GPU();
  const Network network = generate_multiplex({2000, 3, 50, 10, 0.3, 0.5}).network;
  std::vector<SeedSet> sets = every_seed(network);
  sets.resize(300);
  LocalModel roomy(network, {}, on_gpu());
  LocalModel tight(network, {}, on_gpu(6 << 20));
  for (const Method method : {Method::walk, Method::exact}) {
    LocalOptions options = options_with(method, Cut::Kind::refined);
    options.tolerance = 0.01;
    EXPECT_TRUE(scan_all(tight, sets, options) == scan_all(roomy, sets, options));
  }
  EXPECT_THROW(LocalModel(network, {}, on_gpu(1000)).local(sets[0]), GpuError);
}

}  // namespace
}  // namespace stratawalk::test
