#include "host/coexpress/canary.hpp"

#include <cmath>

#include "host/coexpress/dot.hpp"
#include "host/coexpress/partners.hpp"
#include "host/coexpress/placement.hpp"
#include "host/core/random_stream.hpp"

namespace stratawalk::coexpression {
namespace {

constexpr u32 kSamples = 37;
constexpr u32 kModules = 7;

// Each gene is an earlier one of its module, perhaps upside down, plus noise.
ExpressionMatrix modular_matrix(u32 genes, u64 seed) {
  RandomStream random(seed);
  ExpressionMatrix matrix{{}, std::vector<std::string>(kSamples), {}};
  for (u32 gene = 0; gene < genes; ++gene) {
    matrix.genes.push_back(std::to_string(gene));
    for (u32 sample = 0; sample < kSamples; ++sample) {
      const double pattern = gene < kModules ? 0 : matrix.values[gene % kModules * kSamples + sample];
      matrix.values.push_back((gene % 3 == 0 ? -2 : 2) * pattern + random.uniform() - 0.5);
    }
  }
  return matrix;
}

bool rounds_within_bound(Screen& screen, const GeneRows& rows) {
  const Block block{0, std::vector<float>(screen.block_size(), -1)};
  std::vector<Hit> hits;
  screen.find(block, block, 0, hits);
  return hits.size() == block.size() * (block.size() - 1) / 2 &&
         std::ranges::all_of(hits, [&](const Hit& hit) {
           return std::abs(hit.strength - std::abs(dot(rows[hit.row], rows[hit.column]))) <=
                  rounding_bound(kSamples);
         });
}

}  // namespace

std::vector<KernelCheck> compare_with_cpu(const MakeScreen& make_screen, u32 genes, const RunOptions& run) {
  const int threads = thread_count(run.threads);
  ExpressionMatrix matrix = modular_matrix(genes, run.random_seed);
  CoexpressOptions options;
  CoexpressResult ignored;
  const GeneRows rows = prepare_genes(matrix, Design(kSamples, {}), options, threads, ignored);
  std::vector<KernelCheck> checks;
  for (const bool is_signed : {false, true}) {
    options.is_signed = is_signed;
    options.top = is_signed ? 0 : 5;
    const Profiles profiles = profiles_of(rows, is_signed, threads);
    const std::unique_ptr<Screen> screen = make_screen(profiles, genes * 3 / 7);  // The last block is short.
    if (!is_signed) checks.push_back({"coexpress: rounding", rounds_within_bound(*screen, rows)});
    const std::vector<CoexpressedPair> edges =
        find_edges(rows, *make_cpu_screen(profiles, threads), options, run);
    checks.push_back({is_signed ? "coexpress: signed threshold" : "coexpress: best partners",
                      !edges.empty() && find_edges(rows, *screen, options, run) == edges});
  }
  return checks;
}

static std::vector<KernelCheck> check_on(int gpu, u32 genes, const RunOptions& run) {
  JobDevice device(gpu, run);
  return compare_with_cpu(
      [&](const Profiles& profiles, u32 block_size) { return make_screen(profiles, device, block_size); },
      genes, run);
}

std::vector<KernelCheck> check_coexpression_kernels(int gpu, const RunOptions& run) {
  return check_on(gpu, 300, run);
}

Canary coexpression_canary() {
  return {"coexpress", [](int gpu, const RunOptions& run) { return all_passed(check_on(gpu, 30, run)); }};
}

}  // namespace stratawalk::coexpression
