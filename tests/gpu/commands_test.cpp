// Every command that can use a GPU gives the CPU's bytes on it.
#include "tests/support/gpu_jobs.hpp"

namespace stratawalk::test {
namespace {

using GpuCommands = GpuJobs;
using GpuScans = GpuJobs;

TEST_F(GpuCommands, GiveTheCpusBytes) {
  for (const char* job : kJobs) expect_cpu_bytes_from_gpu(job);
  for (const char* flags :
       {"--base leiden --weaken sample", "--base infomap --weaken-at leaves", "--base link"})
    expect_cpu_bytes_from_gpu(fmt::format("hidden tiny.tsv --strata 2 --rounds 1 {}", flags));
  space.shell("awk 'NR % 4 > 0' tiny.tsv >fewer.tsv");
  expect_cpu_bytes_from_gpu("compare tiny.tsv --cascades 4 --top 8 --against fewer.tsv");
  expect_cpu_bytes_from_gpu("modules tiny.tsv --scale module --cascades 4");
  expect_cpu_bytes_from_gpu("coexpress matrix.tsv --method spearman --signed --top 0");
}

TEST_F(GpuCommands, GiveTheCpusBytesInLittleMemory) {
  for (const char* job : kJobs) expect_cpu_bytes_from_gpu(job, "--device cuda --gpu-memory 6MB");
}

TEST_F(GpuScans, GiveTheCpusBytesUnderEveryCut) {
  for (const char* flags :
       {"--nested --scale module", "--cut zscore --edge-weighting entropy", "--cut top:5 --restart 0.1"})
    expect_cpu_bytes_from_gpu(fmt::format("scan net.tsv --seeds seeds.txt {}", flags));
}

TEST_F(GpuScans, GiveTheCpusBytesWhereNoCandidateIsNextToTheSeed) {
  space.shell(R"(echo S >s.txt; awk 'BEGIN { for (n = 0; n < 2000; n++) {
    print "S\tn" n; for (h = 0; h < 40; h++) print "n" n "\th" int(400 * rand()) } }' >far.tsv)");
  expect_cpu_bytes_from_gpu("scan far.tsv --seeds s.txt --nested --scale core");
  EXPECT_THAT(run("scan far.tsv --seeds s.txt --nested --scale core --format gmt", "--device cuda").out,
              testing::StartsWith("S/1\tsize=2 "));
}

TEST_F(GpuCommands, GiveTheCpusBytesWithDirectionAndTypes) {
  space.shell(R"(awk 'NR > 1 && NR % 9 == 0 { print "D" NR % 7 "\t" $1 }' tiny.tsv >hits.tsv)");
  for (const char* job :
       {"scan --scale core", "scan --model rwr --cut zscore --reverse", "rank --seed D1 D2 G03"}) {
    expect_cpu_bytes_from_gpu(
        fmt::format("{} --directed tiny --bipartite hits=drug,gene tiny.tsv hits.tsv", job));
  }
}

TEST_F(GpuScans, TwoEnginesOnOneGpuGiveTheCpusBytes) {
  expect_cpu_bytes_from_gpu(kJobs[0], "--gpus 0,0 --gpu-memory 1GB");
}

TEST_F(GpuScans, TheHumanMultiplexGivesTheCpusBytes) {
  REQUIRE_SHARED_DATA();
  const std::string human = shared_data("human");
  ASSERT_EQ(space
                .shell(fmt::format("zcat {}/ppi.tsv.gz | cut -f 1 | sort -u | awk 'NR % 40 == 0' | head -200 "
                                   "| tee genes.txt | wc -l",
                                   human))
                .out,
            "200\n");
  expect_cpu_bytes_from_gpu(
      fmt::format("scan {}/{{ppi,pathways,coexpression}}.tsv.gz --seeds genes.txt", human));
}

TEST_F(GpuScans, PassTheDoctorsChecks) {
  const Outcome outcome = run("doctor", "--device cuda");
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  for (const char* check :
       {"exact scores, 70000 nodes", "Louvain", "complexes: searches", "coexpress: rounding"})
    EXPECT_THAT(outcome.out, testing::ContainsRegex(fmt::format("ok +(0: )?{}", check)));
}

}  // namespace
}  // namespace stratawalk::test
