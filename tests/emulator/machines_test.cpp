// The program on machines that a user may have: several GPUs, full ones, virtual ones and faulty ones.
#include "tests/support/gpu_jobs.hpp"

namespace stratawalk::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Machines : public GpuJobs {
 protected:
  /// By default each job must finish with one warning, and with `--device cuda` it must fail.
  void expect_only_the_cpu_to_serve(const char* machine, const std::string& cause, int exit_code) const {
    for (const char* job : kJobs) {
      EXPECT_THAT(expect_cpu_bytes(job, "--quiet", machine),
                  testing::MatchesRegex("warning: " + cause + "[^\n]*; going on with the CPU\n"))
          << job;
      const Outcome demanded = run(job, "--device cuda -o out.tsv", machine);
      EXPECT_EQ(demanded.exit_code, exit_code) << job;
      EXPECT_THAT(demanded.err, ContainsRegex("error: .*" + cause + ".*use --device cpu\n")) << job;
      EXPECT_THAT(space.files(), Not(testing::Contains("out.tsv")));
    }
  }
};

TEST_F(Machines, ThreeGpusShareAScan) {
  EXPECT_THAT(expect_cpu_bytes(kJobs[0], "--gpus all", "EMU_GPUS=3"),
              ContainsRegex("cuda .0: .*, 1: .*, 2: "));
  expect_cpu_bytes_from_gpu(kJobs[0], "--gpus 2,1", "EMU_GPUS=3 EMU_MEMORY=6000000");
}

TEST_F(Machines, NoGpuIsNothingToWarnOf) {
  EXPECT_EQ(expect_cpu_bytes(kJobs[0], "--quiet", "EMU_GPUS=0"), "");
  EXPECT_EQ(run(kJobs[0], "--device cuda", "EMU_GPUS=0").exit_code, 2);
}

TEST_F(Machines, ASmallJobDoesNotStartTheGpu) {
  for (const char* job : kJobs)
    EXPECT_THAT(expect_cpu_bytes(job, "", "env -u STRATAWALK_GPU_START_SECONDS"), Not(HasSubstr("cuda")))
        << job;
}

TEST_F(Machines, AGpuWithoutMemoryPoolsIsNotUsed) {
  expect_only_the_cpu_to_serve("EMU_POOLS=0", "the GPU has no memory pools", 2);
}

TEST_F(Machines, AFullGpuIsNotUsed) {
  expect_only_the_cpu_to_serve("EMU_MEMORY=1000", "out of GPU memory", 1);
}

TEST_F(Machines, LibrariesThatFindNoRoomToStartSaySo) {
  for (const char* job : {"coexpress matrix.tsv", "local net.tsv --seeds seeds.txt"})
    EXPECT_THAT(run(job, "--device cuda", "EMU_MEMORY=3000000").err, HasSubstr("error: out of GPU memory"));
}

TEST_F(Machines, AGpuThatMiscountsFailsItsCanary) {
  const std::string cause = "the GPU gave a wrong answer in a check .run `stratawalk doctor`";
  expect_only_the_cpu_to_serve("EMU_WRONG=0", cause, 1);
  for (const char* job : {"local net.tsv --seeds seeds.txt", "hidden tiny.tsv --base link"})
    EXPECT_THAT(run(job, "--device cuda", "EMU_WRONG=0").err, ContainsRegex(cause)) << job;
}

TEST_F(Machines, AScanLeavesOutTheGpuThatMiscounts) {
  const std::string said = expect_cpu_bytes(kJobs[0], "--gpus all --device cuda", "EMU_GPUS=3 EMU_WRONG=1");
  EXPECT_THAT(said, ContainsRegex("warning: .*`stratawalk doctor`.*; going on without GPU 1\n"));
  EXPECT_THAT(said, HasSubstr("cuda (0: emulated desktop, 2: emulated desktop)"));
}

TEST_F(Machines, DoctorFindsTheGpuThatMiscounts) {
  const Outcome outcome = run("doctor", "", "EMU_GPUS=2 EMU_WRONG=1");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, Not(HasSubstr("FAILED 0: ")));
  for (const char* check : {"walk with cut refined", "Louvain", "complexes: measures", "coexpress: rounding"})
    EXPECT_THAT(outcome.out, HasSubstr(fmt::format("FAILED 1: {}", check)));
}

TEST_F(Machines, ExactScoresTakeAGpuOnlyOnRequest) {
  for (const char* job : {"local net.tsv --seeds seeds.txt", "scan net.tsv --seeds seeds.txt --method exact",
                          "validate net.tsv --seeds seeds.txt"}) {
    EXPECT_THAT(expect_cpu_bytes(job, ""), Not(HasSubstr("cuda"))) << job;
    EXPECT_THAT(run(job, "--device cuda").err, HasSubstr("cuda (emulated")) << job;
  }
}

}  // namespace
}  // namespace stratawalk::test
