// The automatic device finishes whatever the CPU could: each allocation and launch of a job fails in turn.
#include <gmock/gmock.h>

#include <thread>

#include "host/core/random_stream.hpp"
#include "host/local/canary.hpp"
#include "host/local/planner.hpp"
#include "stratawalk/coexpress.hpp"
#include "stratawalk/complexes.hpp"
#include "stratawalk/hidden.hpp"
#include "stratawalk/rank.hpp"
#include "stratawalk/validate.hpp"
#include "tests/emulator/emulated.hpp"
#include "tests/local/reference.hpp"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;

/// What a job gave, as numbers that must not depend on the device, and where it says that it ran.
struct Digest {
  std::vector<double> numbers;
  std::string device;

  void add(const auto&... values) { (numbers.push_back(static_cast<double>(values)), ...); }
  void add_set(const std::vector<NodeId>& members) {
    add(members.size());
    numbers.insert(numbers.end(), members.begin(), members.end());
  }
};

using Job = std::function<Digest(const RunOptions&)>;

class Fallback : public Emulated {
 protected:
  Fallback() {
    run.threads = 1;
    run.gpu_memory = 8 << 20;
    run.on_warning = [this, caller = std::this_thread::get_id()](std::string_view line) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      warnings.emplace_back(line);
    };
  }

  /// Returns what the job gave, or nothing if it ended before that step.
  std::optional<Digest> with_failure_at(u64 step, const Job& job) {
    warnings.clear();
    emulator::reset();
    emulator::settings().failing_step = step;
    Digest digest = job(run);
    return emulator::counts().steps >= step ? std::optional(digest) : std::nullopt;
  }

  /// Fails every `stride`-th step in turn. Returns the devices that the job says it ran on.
  std::set<std::string> expect_cpu_result_whichever_step_fails(const Job& job, u64 stride = 1) {
    const Digest expected = job(on_cpu());
    EXPECT_FALSE(expected.numbers.empty());
    std::set<std::string> devices;
    u64 failures = 0;
    // The canary's steps count only until it has passed, which renumbers the job's: hence a second sweep.
    for (bool is_past_canary = false;; is_past_canary = true) {
      for (u64 step = 1; const std::optional<Digest> found = with_failure_at(step, job); step += stride) {
        ++failures;
        devices.insert(found->device);
        EXPECT_EQ(found->numbers, expected.numbers) << "step " << step;
        EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("; going on with"))) << "step " << step;
        if (HasFailure()) return devices;
        if (!is_past_canary && found->device.starts_with("cuda")) break;
      }
      if (is_past_canary) break;
    }
    EXPECT_THAT(warnings, testing::IsEmpty());
    EXPECT_EQ(emulator::held_bytes(0), 0);
    EXPECT_GT(failures, 20);
    std::printf("%lu steps failed in turn\n", failures);
    return devices;
  }

  Digest scan(const RunOptions& where) const {
    LocalOptions options;
    options.walkers = 4;
    options.scale = scale;
    Digest digest;
    digest.device = LocalModel(sample.network, {}, where)
                        .scan(std::span(sample.sets).first(2), options,
                              [&](std::span<const Community> found) {
                                for (const Community& community : found) {
                                  for (const Member& member : community.members)
                                    digest.add(member.node, member.score, member.z);
                                }
                              })
                        .device;
    return digest;
  }

  Digest hidden(const HiddenOptions& options, const RunOptions& where) const {
    const HiddenResult result = find_hidden(tiny, options, where);
    Digest digest{{}, result.device};
    for (const HiddenCommunity& community : result.communities) {
      digest.add_set(community.members);
      digest.add(community.modularity);
    }
    return digest;
  }

  static HiddenOptions two_strata(Base base, int repeats) {
    HiddenOptions options;
    options.base = base;
    options.strata = 2;
    options.rounds = 0;
    options.repeats = repeats;
    options.split_size = 4;
    options.split_tries = 1;
    return options;
  }

  RunOptions run;
  Scale scale = Scale::module;
  std::vector<std::string> warnings;
  CheckCase sample{40, 1};
  /// Two squares with their diagonals, and a fifth node in one, joined by two edges.
  Network tiny = make_network(numbered_names("n", 9), {{"layer",
                                                        {{0, 1},
                                                         {0, 2},
                                                         {0, 3},
                                                         {1, 2},
                                                         {1, 3},
                                                         {2, 3},
                                                         {4, 5},
                                                         {4, 6},
                                                         {4, 7},
                                                         {5, 6},
                                                         {5, 7},
                                                         {6, 7},
                                                         {7, 8},
                                                         {6, 8},
                                                         {0, 4},
                                                         {0, 5}},
                                                        {}}});
};

const auto kWentOn = testing::Contains(HasSubstr("), then cpu ("));

TEST_F(Fallback, Scan) {
  EXPECT_THAT(expect_cpu_result_whichever_step_fails([&](const RunOptions& where) { return scan(where); }),
              kWentOn);
}

TEST_F(Fallback, ScanThatSurveysTheScale) {
  scale = Scale::automatic;
  expect_cpu_result_whichever_step_fails([&](const RunOptions& where) { return scan(where); }, 3);
}

TEST_F(Fallback, ScanOnThreeGpusGoesOnWithTheOthers) {
  emulator::settings().gpus = 3;
  run.gpus = {0, 1, 2};
  const auto devices =
      expect_cpu_result_whichever_step_fails([&](const RunOptions& where) { return scan(where); }, 7);
  EXPECT_THAT(devices, testing::Each(testing::Not(HasSubstr("cpu"))));
}

// Whether a GPU of several gets a batch is a race, so its failures must show without one.
TEST_F(Fallback, PreparingReportsItsOwnFailures) {
  const WeightedNetwork weighted(sample.network, {});
  const Planner planner(weighted, {}, 1);
  const Job prepare = [&](const RunOptions& where) {
    engines_on(0, where)(weighted.network(), weighted.settings())->prepare(planner.plan());
    return Digest{};
  };
  with_failure_at(0, prepare);
  const u64 steps = emulator::counts().steps;
  EXPECT_GT(steps, 20);
  for (u64 step = 1; step <= steps; ++step) EXPECT_THROW(with_failure_at(step, prepare), GpuError) << step;
}

TEST_F(Fallback, Validate) {
  expect_cpu_result_whichever_step_fails(
      [&](const RunOptions& where) {
        ValidateOptions options;
        options.folds = 2;
        options.search.method = Method::walk;
        options.search.walkers = 4;
        const Validation result = validate(sample.network, std::span(sample.sets).last(1), options, where);
        Digest digest{{}, result.device};
        for (const Recovery& recovery : result.mean.recoveries) digest.add(recovery.auroc);
        return digest;
      },
      11);
}

TEST_F(Fallback, Hidden) {
  EXPECT_THAT(expect_cpu_result_whichever_step_fails(
                  [&](const RunOptions& where) { return hidden(two_strata(Base::louvain, 0), where); }),
              kWentOn);
}

TEST_F(Fallback, HiddenInRunsSideBySide) {
  run.threads = 2;
  run.gpu_memory = 1 << 30;
  expect_cpu_result_whichever_step_fails(
      [&](const RunOptions& where) { return hidden(two_strata(Base::leiden, 1), where); }, 61);
}

TEST_F(Fallback, LinkCommunities) {
  EXPECT_THAT(expect_cpu_result_whichever_step_fails(
                  [&](const RunOptions& where) { return hidden(two_strata(Base::link, 0), where); }),
              kWentOn);
}

TEST_F(Fallback, Complexes) {
  const Job job = [&](const RunOptions& where) {
    const ComplexResult result = find_complexes(tiny, {}, where);
    Digest digest{{}, result.device};
    digest.add(result.candidates, result.least_score);
    for (const Complex& complex : result.complexes) {
      digest.add_set(complex.members);
      digest.add(complex.score);
    }
    return digest;
  };
  EXPECT_THAT(expect_cpu_result_whichever_step_fails(job), kWentOn);
}

TEST_F(Fallback, Rank) {
  const Job job = [&](const RunOptions& where) {
    const RankResult result = rank(tiny, std::vector<SeedSet>{{"seeds", {0, 1, 2}}}, {}, where);
    Digest digest{{}, result.device};
    for (const Candidate& candidate : result.sets[0].candidates) digest.add(candidate.node, candidate.p);
    return digest;
  };
  EXPECT_THAT(expect_cpu_result_whichever_step_fails(job), kWentOn);
}

TEST_F(Fallback, Coexpress) {
  // More genes than the CPU takes in a tile, so that it must split the GPU's.
  constexpr std::size_t kGenes = 400, kSamples = 12;
  RandomStream random(1);
  ExpressionMatrix matrix{numbered_names("g", kGenes), numbered_names("s", kSamples), {}};
  while (matrix.values.size() < kGenes * kSamples) matrix.values.push_back(random.uniform());
  const Job job = [&](const RunOptions& where) {
    const CoexpressResult result = coexpress(matrix, {}, where);
    Digest digest{{}, result.device};
    for (const CoexpressedPair& edge : result.edges) digest.add(edge.source, edge.target, edge.correlation);
    return digest;
  };
  EXPECT_THAT(expect_cpu_result_whichever_step_fails(job), kWentOn);
}

TEST_F(Fallback, ADemandedGpuFailsWithTheCauseAndTheRemedy) {
  run.device = DeviceChoice::cuda;
  std::set<std::string> messages;
  for (u64 step = 1; step < 30; ++step) {
    try {
      with_failure_at(step, [&](const RunOptions& where) {
        return step % 2 == 0 ? scan(where) : hidden(two_strata(Base::louvain, 0), where);
      });
      ADD_FAILURE() << "step " << step << " failed unnoticed";
    } catch (const std::runtime_error& error) {
      const std::string text = spell_options(error.what(), Spelling::flag);
      if (!text.starts_with("--device cuda: no usable GPU: CUDA: ")) messages.emplace(text);
    }
    EXPECT_THAT(warnings, testing::IsEmpty());
  }
  EXPECT_THAT(messages, testing::ElementsAre(
                            "CUDA: unspecified launch failure; run `stratawalk doctor`, or use --device cpu",
                            "out of GPU memory; free some, raise --gpu-memory, or use --device cpu"));
}

}  // namespace
}  // namespace stratawalk::test
