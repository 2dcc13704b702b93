// The GPU's limits on size, which no network that fits a test can reach.
#include <gmock/gmock.h>

#include "host/device/fallback.hpp"
#include "kernels/cuda/sparse.cuh"

namespace stratawalk::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr u32 kTooMany = 1U << 31;

TEST(Limits, Cuda12IsNotGivenMoreItemsThanItsCubCanCount) {
  const GpuExecutor executor(0);
  EXPECT_EQ(cub_item_count(kTooMany - 1), kTooMany - 1);
  EXPECT_THAT([&] { executor.counts_to_offsets<u32>(nullptr, kTooMany - 1); },
              ThrowsMessage<GpuError>(HasSubstr("too large for CUDA 12")));
}

TEST(Limits, AnEngineThatIsOverOneLeavesItsJobToTheCpu) {
  struct Engine {
    bool is_on_gpu;
  };
  const auto refuse_in_cusparse = [] {
    const GpuExecutor executor(0);
    DenseProduct(Sparse(executor), {1, 1, kTooMany, nullptr, nullptr, nullptr}, nullptr, nullptr, 1).run();
  };
  const auto refuse_in_plain_words = [] { throw std::length_error("too long"); };
  const std::pair<void (*)(), const char*> refusals[] = {
      {refuse_in_cusparse, "cuSPARSE takes under 2^30 edges"}, {refuse_in_plain_words, "too long"}};
  for (const auto& [refuse, cause] : refusals) {
    RunOptions run;
    std::string warning;
    run.on_warning = [&](std::string_view line) { warning += line; };
    JobDevice device(run, 0, {"none", [](int, const RunOptions&) { return true; }});
    FallingBack<Engine> engine(
        device,
        [refuse = refuse] {
          refuse();
          return std::make_unique<Engine>(true);
        },
        [] { return std::make_unique<Engine>(false); });
    EXPECT_FALSE(engine([](const Engine& on) { return on.is_on_gpu; }));
    EXPECT_EQ(warning, std::string(cause) + "; going on with the CPU");
  }
}

}  // namespace
}  // namespace stratawalk::test
