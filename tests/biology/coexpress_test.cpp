// Co-expression against its definition, worked out pair by pair.
#include "stratawalk/coexpress.hpp"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include "host/coexpress/canary.hpp"
#include "host/core/random_stream.hpp"
#include "kernels/coexpress/screen_on.hpp"
#include "kernels/common/cpu_executor.hpp"
#include "stratawalk/error.hpp"
#include "tests/support/workspace.hpp"

namespace stratawalk::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Row = std::vector<double>;

ExpressionMatrix matrix_of(const std::vector<std::pair<std::string, Row>>& rows) {
  ExpressionMatrix matrix;
  for (const auto& row : rows) {
    matrix.genes.push_back(row.first);
    matrix.values.insert(matrix.values.end(), row.second.begin(), row.second.end());
  }
  for (std::size_t at = 0; at < rows[0].second.size(); ++at)
    matrix.samples.push_back("s" + std::to_string(at));
  return matrix;
}

/// Genes follow one of `modules` patterns, either way up, with more or less noise. Names are in order.
ExpressionMatrix modular(u32 genes, u32 samples, u32 modules, double noise, u64 seed) {
  RandomStream random(seed);
  std::vector<Row> patterns(modules, Row(samples));
  for (Row& pattern : patterns) std::ranges::generate(pattern, [&] { return random.uniform() - 0.5; });
  std::vector<std::pair<std::string, Row>> rows;
  for (u32 gene = 0; gene < genes; ++gene) {
    Row row = patterns[random.below(modules)];
    const double sign = random.below(3) == 0 ? -1 : 1;
    const double its_noise = noise * random.uniform();
    for (double& value : row) value = sign * value + its_noise * (random.uniform() - 0.5);
    rows.emplace_back(std::to_string(10000 + gene), row);
  }
  return matrix_of(rows);
}

Row standardised(Row row, Correlation kind) {
  const Row values = row;
  for (double& value : row) {
    if (kind == Correlation::pearson) break;
    value =
        static_cast<double>(2 * std::ranges::count_if(values, [&](double other) { return other < value; }) +
                            std::ranges::count(values, value));
  }
  const double mean = std::reduce(row.begin(), row.end()) / static_cast<double>(row.size());
  for (double& value : row) value -= mean;
  const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
  for (double& value : row) value /= length;
  return row;
}

std::vector<CoexpressedPair> by_definition(const ExpressionMatrix& matrix, const CoexpressOptions& options) {
  const u32 genes = matrix.genes.size();
  const std::ptrdiff_t samples = std::ssize(matrix.samples);
  std::vector<Row> rows;
  for (auto at = matrix.values.begin(); at != matrix.values.end(); at += samples) {
    rows.push_back(standardised(Row(at, at + samples), options.correlation));
  }
  std::vector<std::vector<std::pair<double, u32>>> ranked(genes);
  std::vector<CoexpressedPair> pairs;
  for (u32 a = 0; a < genes; ++a) {
    for (u32 b = a + 1; b < genes; ++b) {
      const double sum = std::inner_product(rows[a].data(), rows[a].data() + samples, rows[b].data(), 0.0);
      const double r = std::round(1e12 * sum) / 1e12;
      if (r == 0 || (options.is_signed ? r : std::abs(r)) < options.threshold) continue;
      pairs.push_back({a, b, r});
      ranked[a].emplace_back(-std::abs(r), b);
      ranked[b].emplace_back(-std::abs(r), a);
    }
  }
  std::vector<int> chosen(std::size_t{genes} * genes);
  for (u32 a = 0; a < genes; ++a) {
    std::ranges::sort(ranked[a]);
    if (options.top > 0 && std::ssize(ranked[a]) > options.top) ranked[a].resize(options.top);
    for (const auto& partner : ranked[a])
      ++chosen[std::min(a, partner.second) * genes + std::max(a, partner.second)];
  }
  std::erase_if(pairs, [&](const CoexpressedPair& pair) {
    return chosen[pair.source * genes + pair.target] < (options.partners == Partners::both ? 2 : 1);
  });
  return pairs;
}

RunOptions on_cpu(int threads) {
  RunOptions run;
  run.device = DeviceChoice::cpu;
  run.threads = threads;
  return run;
}

void expect_edges(const std::vector<CoexpressedPair>& found, const std::vector<CoexpressedPair>& expected) {
  ASSERT_FALSE(expected.empty());
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t at = 0; at < found.size(); ++at) {
    ASSERT_EQ(std::pair(found[at].source, found[at].target),
              std::pair(expected[at].source, expected[at].target));
    ASSERT_NEAR(found[at].correlation, expected[at].correlation, 1e-11);
  }
}

TEST(Coexpress, FollowsTheDefinitionUnderRandomOptions) {
  for (u64 seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    RandomStream random(seed, 1);
    // Ranks of six samples tie all the time, and meet the threshold exactly.
    const ExpressionMatrix matrix =
        modular(seed < 2 ? 800 : 30 + random.below(200), seed % 3 == 0 ? 6 : 21, 8, 2, seed);
    CoexpressOptions options;
    options.correlation = seed % 2 == 0 ? Correlation::spearman : Correlation::pearson;
    options.is_signed = random.below(2) == 0;
    options.partners = random.below(2) == 0 ? Partners::both : Partners::either;
    options.threshold = std::array{0.0, 0.6, 0.8}[random.below(3)];
    options.top = std::array{0, 1, 7, 50}[seed % 4];
    expect_edges(coexpress(matrix, options, on_cpu(1 + static_cast<int>(seed % 3))).edges,
                 by_definition(matrix, options));
  }
}

TEST(Coexpress, LosesNoPairByStoppingAProductEarlyAtAnyVectorWidth) {
  for (const u32 modules : {3, 150}) {
    const ExpressionMatrix matrix = modular(400, 203, modules, 1.2, modules);
    const std::vector<CoexpressedPair> expected = by_definition(matrix, {});
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      expect_edges(coexpress(matrix, {}, on_cpu(2)).edges, expected);
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(Coexpress, OrdersPartnersThatSinglePrecisionCannotTellApart) {
  const ExpressionMatrix matrix = modular(120, 40, 1, 1e-3, 5);
  CoexpressOptions options;
  options.top = 4;
  options.partners = Partners::either;
  expect_edges(coexpress(matrix, options).edges, by_definition(matrix, options));
  options.top = 0;
  options.threshold = 1 - 2e-7;
  expect_edges(coexpress(matrix, options).edges, by_definition(matrix, options));
}

struct MultiplyOnHost {
  explicit MultiplyOnHost(const CpuExecutor&) {}
  void operator()(const coexpression::Product& product) const { coexpression::multiply_portable(product); }
};

TEST(Coexpress, TheGpusLogicGivesTheSameEdgesOnTheHost) {
  using namespace coexpression;
  const auto make_screen = [](const Profiles& profiles, u32 block_size) {
    return std::make_unique<ScreenOn<CpuExecutor, MultiplyOnHost>>(profiles, block_size, 2);
  };
  expect_all_passed(compare_with_cpu(make_screen, 300, {}));
}

ExpressionMatrix counts_to_filter() {
  return matrix_of({{"big", {9e6, 8e6, 7e6, 9e6, 6e6, 5e6}},
                    {"up", {10, 20, 30, 40, 50, 60}},
                    {"up too", {100, 210, 290, 400, 520, 600}},
                    {"gap", {10, 20, NAN, 40, 50, 60}},
                    {"rare", {0, 0, 0, 0, 0, 900}},
                    {"flat", {70, 70, 70, 70, 70, 70}},
                    {"faint", {1, 2, 1, 3, 2, 1}}});
}

TEST(Coexpress, AppliesAndCountsEachFilter) {
  const CoexpressResult result = coexpress(counts_to_filter());
  EXPECT_TRUE(result.counts);
  EXPECT_THAT(result.genes, ElementsAre("big", "up", "up too"));
  const DroppedGenes& dropped = result.dropped;
  EXPECT_THAT((std::array{dropped.missing, dropped.zeros, dropped.flat, dropped.faint}),
              ElementsAre(1, 1, 1, 1));

  CoexpressOptions options;
  options.max_missing = 0.2;
  options.max_zeros = 0.9;
  options.min_mean = 0;
  options.min_variance = 1e-3;
  EXPECT_THAT(coexpress(counts_to_filter(), options).genes,
              ElementsAre("faint", "gap", "rare", "up", "up too"));
  options.min_mean = 1e7;
  EXPECT_THROW(coexpress(counts_to_filter(), options), InputError);
}

TEST(Coexpress, TakesLogCountsPerMillionOfCountsAlone) {
  ExpressionMatrix counts = modular(40, 15, 3, 1, 2);
  for (double& value : counts.values) value = std::round(std::exp(6 + 3 * value));
  ExpressionMatrix logs = counts;
  for (std::size_t at = 0; at < logs.values.size(); ++at) {
    double total = 0;
    for (std::size_t other = at % 15; other < logs.values.size(); other += 15) total += counts.values[other];
    logs.values[at] = std::log2(1e6 * counts.values[at] / total + 1);
  }
  expect_edges(coexpress(counts).edges, by_definition(logs, {}));
  expect_edges(coexpress(logs).edges, by_definition(logs, {}));
  CoexpressOptions options;
  options.values = ExpressionValues::normalised;
  expect_edges(coexpress(counts, options).edges, by_definition(counts, {}));
}

TEST(Coexpress, AddsRepeatedCountsAndKeepsTheHighestOfOtherValues) {
  const Row other{900, 500, 700, 100};
  const CoexpressResult split = coexpress(
      matrix_of({{"A", {1, 20, 3, 40}}, {"B", other}, {"A", {10, 2, 30, 4}}, {"C", {5, 20, 30, 90}}}));
  EXPECT_EQ(split.dropped.merged, 1);
  expect_edges(split.edges,
               coexpress(matrix_of({{"A", {11, 22, 33, 44}}, {"B", other}, {"C", {5, 20, 30, 90}}})).edges);
  expect_edges(coexpress(matrix_of({{"A", {.1, .2, .3}}, {"A", {.9, .8, .7}}, {"B", {.1, .2, .3}}})).edges,
               {{0, 1, -1}});
}

TEST(Coexpress, WarnsOfABatchAndRegressesItOut) {
  constexpr u32 kSamples = 60;
  const ExpressionMatrix clean = modular(200, kSamples, 40, 1, 3);
  CoexpressOptions options;
  options.covariates = {{"batch"}, {"age"}, {"batch again"}};
  for (u32 at = 0; at < kSamples; ++at) {
    options.covariates[0].groups.push_back(std::to_string(at % 3));
    options.covariates[1].numbers.push_back(at * at);
    options.covariates[2].numbers.push_back(at % 3);
  }
  ExpressionMatrix confounded = clean;
  for (std::size_t at = 0; at < clean.values.size(); ++at) {
    confounded.values[at] += (at % 3 == 1 ? 4 : 0) + 1e-4 * options.covariates[1].numbers[at % kSamples];
  }
  EXPECT_THAT(coexpress(clean).warnings, IsEmpty());
  EXPECT_THAT(coexpress(confounded).warnings, Contains(HasSubstr("‹covariates›")));
  const CoexpressResult mended = coexpress(confounded, options);
  EXPECT_THAT(mended.warnings, IsEmpty());
  expect_edges(mended.edges, coexpress(clean, options).edges);

  // Groups alone are undone by taking out each one's mean.
  options.covariates.resize(1);
  ExpressionMatrix centred = clean;
  for (std::size_t at = 0; at < clean.values.size(); ++at) {
    for (u32 other = at % 3; other < kSamples; other += 3)
      centred.values[at] -= clean.values[at - at % kSamples + other] * 3 / kSamples;
  }
  expect_edges(coexpress(clean, options).edges, by_definition(centred, {}));
  options.covariates[0].groups = clean.samples;
  EXPECT_THROW(coexpress(clean, options), InputError);
}

TEST(Coexpress, BecomesALayer) {
  const Network network =
      coexpression_network(coexpress(matrix_of({{"B", {.1, .2, .3}}, {"A", {.6, .4, .2}}})));
  EXPECT_THAT(network.node_names, ElementsAre("A", "B"));
  EXPECT_EQ(network.edge_count(), 1);
}

}  // namespace
}  // namespace stratawalk::test
