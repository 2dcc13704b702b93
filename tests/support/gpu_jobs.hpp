// Small inputs for every command that can use a GPU, and a way to hold a run of one to the CPU's bytes.
#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace stratawalk::test {

class GpuJobs : public testing::Test {
 protected:
  /// One job of each command. Only `local` surveys the scale, which is slow on the emulator.
  static constexpr std::array kJobs{"scan net.tsv --seeds seeds.txt --scale core",
                                    "local net.tsv --seeds seeds.txt --method walk",
                                    "validate net.tsv --seeds seeds.txt --folds 2 --method walk",
                                    "rank tiny.tsv --seed G01 G02 G03",
                                    "hidden tiny.tsv --strata 2 --rounds 1",
                                    "complexes tiny.tsv",
                                    "coexpress matrix.tsv"};

  void SetUp() override {
    REQUIRE_GPU();
    const Outcome made = space.shell(R"(set -e
      stratawalk generate multiplex --nodes 400 -o net.tsv
      stratawalk generate multiplex --nodes 48 --module-size 8 --degree 3 -o tiny.tsv
      cut -f 1 net.tsv | uniq | sed -n 2,13p >seeds.txt
      awk 'BEGIN {
        for (s = 0; s < 20; s++) { printf "\ts%d", s; for (m = 0; m < 9; m++) pattern[m, s] = rand() }
        for (g = 0; g < 500; g++) {
          printf "\ng%d", g
          for (s = 0; s < 20; s++) printf "\t%.3f", pattern[g % 9, s] + rand() / 3
        }
        print "" }' >matrix.tsv)");
    ASSERT_EQ(made.exit_code, 0) << made.err;
  }

  /// Runs a job with more flags, and with variables such as `EMU_POOLS=0`.
  Outcome run(std::string_view job, std::string_view flags, std::string_view variables = "") const {
    return space.shell(fmt::format("{} stratawalk {} {}", variables, job, flags));
  }

  /// The same, for a run that must give the CPU's bytes. Returns what it said.
  std::string expect_cpu_bytes(std::string_view job, std::string_view flags,
                               std::string_view variables = "") const {
    const Outcome expected = run(job, "--device cpu");
    const Outcome found = run(job, flags, variables);
    EXPECT_EQ(found.exit_code, 0) << job << '\n' << found.err;
    EXPECT_NE(expected.out, "") << job << '\n' << expected.err;
    EXPECT_TRUE(found.out == expected.out) << job << ' ' << flags << " gives other bytes than the CPU";
    return found.err;
  }

  /// The same, for a run that must stay on the GPU.
  void expect_cpu_bytes_from_gpu(std::string_view job, std::string_view flags = "--device cuda",
                                 std::string_view variables = "") const {
    using testing::HasSubstr, testing::Not;
    EXPECT_THAT(expect_cpu_bytes(job, flags, variables),
                AllOf(HasSubstr("cuda ("), Not(HasSubstr("going on"))))
        << job;
  }

  Workspace space;
};

}  // namespace stratawalk::test
