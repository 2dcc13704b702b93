// Every kernel against its CPU twin, on inputs small enough for the emulator under the sanitizers.
#include <gtest/gtest.h>

#include "host/coexpress/canary.hpp"
#include "host/complexes/canary.hpp"
#include "host/complexes/placement.hpp"
#include "host/core/random_stream.hpp"
#include "host/hidden/canary.hpp"
#include "host/hidden/link_communities.hpp"
#include "host/local/canary.hpp"
#include "host/rank/canary.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

class GpuKernels : public testing::Test {
 protected:
  void SetUp() override {
    REQUIRE_GPU();
    run.threads = 1;
    run.gpu_memory = 32 << 20;
    device.emplace(0, run);
  }

  RunOptions run;
  std::optional<JobDevice> device;
};

TEST_F(GpuKernels, OfSeeds) {
  // More nodes are reached than the refined cut takes, and four sets make batches of two, for two blocks.
  const CheckCase sample(400, 1);
  const std::vector sets{sample.sets[0], sample.sets[1], sample.sets[2], sample.sets[5]};
  LocalOptions options;
  options.cascades = 1;
  options.tolerance = 1e-3;
  expect_all_passed(compare_with_cpu(engines_on(0, run), sample.network, {}, options, sets, run));
}

TEST_F(GpuKernels, OfDirectionAndTypes) {
  EXPECT_TRUE(local_canary(true, true).agrees(0, run));
}

TEST_F(GpuKernels, OfTheProductBesideTheLibrarys) {
  const Pattern adjacency = state_adjacency(CheckCase(60, 2).network);
  const GpuLocalTable& table = gpu_table<GpuLocalTable>();
  EXPECT_EQ(table.masked_square(adjacency, 0).counts,
            table.library_product(adjacency, adjacency, adjacency, 0).counts);
}

TEST_F(GpuKernels, OfHiddenCommunities) {
  using namespace hidden;
  const Graph graph = hidden_check_graph(60, true, 1);
  expect_all_passed(compare_with_cpu(*make_engine(graph, {&*device}), graph, 1));
  EXPECT_EQ(link_communities(graph, {&*device}), link_communities(graph, {}));
}

TEST_F(GpuKernels, OfHiddenCommunitiesAtHubs) {
  // A row of over 255 arcs goes to a block, and one of over 2,730 to a table in global memory.
  constexpr u32 kLeaves = 2800;
  LayerEdges stars;
  for (u32 leaf = 2; leaf < kLeaves; ++leaf) stars.edges.push_back({0, leaf});
  for (u32 leaf = 2; leaf < 300; ++leaf) stars.edges.push_back({1, leaf});
  const Graph graph = sum_layers(make_network(numbered_names("n", kLeaves), {stars}, 1), 1);
  using hidden::Objective;
  const auto gpu = hidden::make_engine(graph, {&*device});
  const auto cpu = hidden::make_cpu_engine(graph, 1);
  for (const Objective objective : {Objective::connected_modularity, Objective::map_equation})
    EXPECT_EQ(gpu->cluster(objective, 1, 1), cpu->cluster(objective, 1, 1));
}

TEST_F(GpuKernels, OfRankings) {
  expect_all_passed(ranking::check_rank_kernels(0, run));
}

TEST_F(GpuKernels, OfComplexes) {
  expect_all_passed(
      complexes::compare_with_cpu(*complexes::make_engine(*device), CheckCase(20, 1).network, run));
}

TEST_F(GpuKernels, OfCoexpression) {
  expect_all_passed(coexpression::check_coexpression_kernels(0, run));
}

}  // namespace
}  // namespace stratawalk::test
