#include "host/coexpress/genes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "host/coexpress/dot.hpp"
#include "host/coexpress/gene_names.hpp"
#include "host/core/random_stream.hpp"
#include "host/core/words.hpp"
#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::coexpression {
namespace {

constexpr double kLargestValue = 1e100;  // Squares must not overflow.
constexpr double kCountsPerMillion = 1e6;

struct Gene {
  std::string name;
  std::span<double> values;
};

struct Census {
  std::size_t negative = 0;
  std::size_t positive = 0;
  std::size_t whole = 0;  // Of the positive.
  double largest = 0;
};

Census take_census(const std::vector<Gene>& genes, int threads) {
  std::vector<Census> each(genes.size());
  parallel_for(threads, genes.size(), 64, [&](std::size_t gene, int) {
    Census census;
    for (const double value : genes[gene].values) {
      census.negative += value < 0 ? 1 : 0;
      census.positive += value > 0 ? 1 : 0;
      census.whole += (value > 0) & (value + 0x1p52 - 0x1p52 == value) ? 1 : 0;
      census.largest = std::max(census.largest, std::abs(value));
    }
    each[gene] = census;
  });
  Census all;
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    if (each[gene].largest > kLargestValue) {
      throw InputError(fmt::format("the gene {} has an infinite value; take logarithms of x + 1, not of x",
                                   shown(genes[gene].name)));
    }
    all = {all.negative + each[gene].negative, all.positive + each[gene].positive,
           all.whole + each[gene].whole, std::max(all.largest, each[gene].largest)};
  }
  return all;
}

// In an order that does not depend on the file's.
std::vector<Gene> sorted_genes(ExpressionMatrix& matrix) {
  const std::size_t samples = matrix.samples.size();
  std::vector<Gene> genes;
  genes.reserve(matrix.genes.size());
  for (std::string& name : matrix.genes) {
    genes.push_back({std::move(name), std::span(matrix.values).subspan(genes.size() * samples, samples)});
  }
  std::ranges::sort(genes, [](const Gene& a, const Gene& b) {
    const int order = a.name.compare(b.name);
    return (order != 0 ? order : std::memcmp(a.values.data(), b.values.data(), a.values.size_bytes())) < 0;
  });
  return genes;
}

// Each sample's total, over all genes, before any is left out.
std::vector<double> sample_totals(const std::vector<Gene>& genes, std::size_t samples) {
  std::vector<double> totals(samples);
  for (const Gene& gene : genes) {
    for (std::size_t at = 0; at < totals.size(); ++at) {
      totals[at] += std::isnan(gene.values[at]) ? 0 : gene.values[at];
    }
  }
  return totals;
}

void refuse_empty_samples(const std::vector<Gene>& genes, const std::vector<std::string>& samples,
                          bool counts) {
  for (std::size_t at = 0; at < samples.size(); ++at) {
    const auto is_blank = [&](const Gene& gene) {
      return std::isnan(gene.values[at]) || (counts && gene.values[at] == 0);
    };
    if (!std::ranges::all_of(genes, is_blank)) continue;
    throw InputError(fmt::format("the sample {} has no {}; remove it from the matrix", shown(samples[at]),
                                 counts ? "counts" : "values"));
  }
}

double mean_of_present(std::span<const double> values) {
  double sum = 0;
  double present = 0;
  for (const double value : values) {
    sum += std::isnan(value) ? 0 : value;
    present += std::isnan(value) ? 0 : 1;
  }
  return present == 0 ? -kLargestValue : sum / present;
}

// Counts add up. Other values do not, so the most expressed row stands for its gene.
void merge_repeats(std::vector<Gene>& genes, CoexpressResult& result) {
  result.dropped.unnamed = std::erase_if(genes, [](const Gene& gene) { return gene.name.empty(); });
  if (result.dropped.unnamed > 0)
    result.notes.push_back(fmt::format("left out {} without a name", counted(result.dropped.unnamed, "row")));
  std::vector<Gene> merged;
  std::string example;
  for (Gene& gene : genes) {
    if (merged.empty() || merged.back().name != gene.name) {
      merged.push_back(std::move(gene));
      continue;
    }
    if (result.dropped.merged++ == 0) example = gene.name;
    if (result.counts) {
      add_multiple(merged.back().values, 1, gene.values);
    } else if (mean_of_present(gene.values) > mean_of_present(merged.back().values)) {
      merged.back().values = gene.values;
    }
  }
  genes = std::move(merged);
  if (result.dropped.merged == 0) return;
  result.notes.push_back(fmt::format("repeated names, such as {}: {} {}", shown(example),
                                     counted(result.dropped.merged, "row"),
                                     result.counts ? "added to another" : "left for one with a higher mean"));
}

// Ties share their mean rank. The ranks are centred.
void replace_by_ranks(std::span<double> values) {
  std::vector<std::pair<double, u32>> order(values.size());
  for (u32 at = 0; at < values.size(); ++at) order[at] = {values[at], at};
  std::ranges::sort(order, {}, &std::pair<double, u32>::first);
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    while (last < order.size() && order[last].first == order[first].first) ++last;
    const double rank = (static_cast<double>(first + last) - static_cast<double>(order.size())) / 2;
    for (std::size_t at = first; at < last; ++at) values[order[at].second] = rank;
  }
}

enum class Verdict : u8 { kept, missing, zeros, flat, faint };

struct Normaliser {
  const Design& design;
  const CoexpressOptions& options;
  std::vector<double> totals;  // Empty unless the values are counts.
  std::optional<double> min_mean;

  Verdict apply(std::span<double> values) const {
    const auto samples = static_cast<double>(values.size());
    const auto is_missing = [](double value) { return std::isnan(value); };
    const auto missing = static_cast<double>(std::ranges::count_if(values, is_missing));
    if (missing / samples > options.max_missing || missing == samples) return Verdict::missing;
    if (static_cast<double>(std::ranges::count(values, 0.0)) / samples > options.max_zeros)
      return Verdict::zeros;
    // Before the counts are scaled, which would make a constant vary.
    const double first = *std::ranges::find_if_not(values, is_missing);
    if (std::ranges::all_of(values, [&](double value) { return value == first || is_missing(value); }))
      return Verdict::flat;

    for (std::size_t at = 0; at < totals.size(); ++at)
      values[at] = values[at] * kCountsPerMillion / totals[at];
    if (min_mean && mean_of_present(values) < *min_mean) return Verdict::faint;
    for (std::size_t at = 0; at < totals.size(); ++at) values[at] = std::log2(values[at] + 1);
    if (missing > 0) std::ranges::replace_if(values, is_missing, mean_of_present(values));

    const double rounding_noise = 1e-24 * dot(values, values);
    design.remove_from(values);
    const double squares = dot(values, values);
    if (squares <= rounding_noise || squares / (samples - 1) <= options.min_variance) return Verdict::flat;
    if (options.correlation == Correlation::spearman) replace_by_ranks(values);
    scale(values, 1 / std::sqrt(dot(values, values)));
    return Verdict::kept;
  }
};

bool are_counts(const Census& census, ExpressionValues kind, CoexpressResult& result) {
  if (kind == ExpressionValues::counts && census.negative > 0) {
    throw InputError("‹values› counts: some values are negative; use ‹values› normalised");
  }
  // Estimated counts, as from RSEM or Salmon, are fractions only where reads were shared.
  const bool counts = kind == ExpressionValues::automatic
                          ? census.negative == 0 && 2 * census.whole >= census.positive
                          : kind == ExpressionValues::counts;
  result.notes.emplace_back(counts ? "the values are counts: using log2(counts per million + 1)"
                                   : "the values are normalised: using them as they are");
  constexpr double kLargestLogarithm = 1000;
  if (!counts && kind == ExpressionValues::automatic && census.negative == 0 &&
      census.largest > kLargestLogarithm) {
    result.warnings.push_back(fmt::format(
        "values reach {:.6g} and are used as they are, so a few samples can decide a correlation; "
        "‹values› counts takes log counts per million, and ‹values› normalised ends this warning",
        census.largest));
  }
  return counts;
}

std::string describe_filters(const Normaliser& rules, const CoexpressResult& result) {
  const DroppedGenes& dropped = result.dropped;
  const auto over = [](double share) {
    return share == 0 ? "any sample" : fmt::format("over {:.4g}% of samples", 100 * share);
  };
  return fmt::format("kept {}; left out {} missing in {}, {} zero in {}, {} with {}, {}",
                     counted(result.genes.size(), "gene"), dropped.missing, over(rules.options.max_missing),
                     dropped.zeros, over(rules.options.max_zeros), dropped.flat,
                     rules.options.min_variance == 0
                         ? "no variance"
                         : fmt::format("a variance up to {}", rules.options.min_variance),
                     rules.min_mean ? fmt::format("{} with a mean under {}{}", dropped.faint, *rules.min_mean,
                                                  result.counts ? " per million" : "")
                                    : "and none by their mean");
}

}  // namespace

GeneRows prepare_genes(ExpressionMatrix& matrix, const Design& design, const CoexpressOptions& options,
                       int threads, CoexpressResult& result) {
  rename_genes(matrix.genes, options, result);
  std::vector<Gene> genes = sorted_genes(matrix);
  result.counts = are_counts(take_census(genes, threads), options.values, result);
  refuse_empty_samples(genes, matrix.samples, result.counts);
  Normaliser normaliser{design, options, {}, options.min_mean};
  if (result.counts) {
    normaliser.totals = sample_totals(genes, matrix.samples.size());
    normaliser.min_mean = options.min_mean.value_or(1);
  }
  merge_repeats(genes, result);

  std::vector<Verdict> verdicts(genes.size());
  parallel_for(threads, genes.size(), 64,
               [&](std::size_t gene, int) { verdicts[gene] = normaliser.apply(genes[gene].values); });
  GeneRows rows;
  for (std::size_t gene = 0; gene < genes.size(); ++gene) {
    if (verdicts[gene] != Verdict::kept) continue;
    rows.push_back(genes[gene].values);
    result.genes.push_back(std::move(genes[gene].name));
  }
  result.dropped.missing = std::ranges::count(verdicts, Verdict::missing);
  result.dropped.zeros = std::ranges::count(verdicts, Verdict::zeros);
  result.dropped.flat = std::ranges::count(verdicts, Verdict::flat);
  result.dropped.faint = std::ranges::count(verdicts, Verdict::faint);
  result.notes.push_back(describe_filters(normaliser, result));
  if (rows.size() < 2) {
    throw InputError(fmt::format(
        "too few genes pass the filters: {}; loosen ‹max_missing›, ‹max_zeros›, ‹min_variance› or ‹min_mean›",
        result.notes.back()));
  }
  return rows;
}

Profiles profiles_of(const GeneRows& rows, bool is_signed, int threads) {
  Profiles profiles{{}, static_cast<u32>(rows.size()), static_cast<u32>(rows[0].size()), is_signed};
  resize_on_huge_pages(profiles.values, rows.size() * profiles.samples);
  const std::vector<u32> order = RandomStream(1).permutation(profiles.samples);
  parallel_for(threads, rows.size(), 64, [&](std::size_t gene, int) {
    float* values = profiles.values.data() + gene * profiles.samples;
    for (const u32 sample : order) *values++ = static_cast<float>(rows[gene][sample]);
  });
  return profiles;
}

}  // namespace stratawalk::coexpression
