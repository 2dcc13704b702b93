#include "stratawalk/coexpress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "host/coexpress/canary.hpp"
#include "host/coexpress/dot.hpp"
#include "host/coexpress/partners.hpp"
#include "host/coexpress/placement.hpp"
#include "host/core/words.hpp"

namespace stratawalk {
namespace {

using namespace coexpression;

constexpr std::size_t kMostSamples = 1'000'000;  // Single precision still bounds a sum of so many.
constexpr std::size_t kFewDegreesOfFreedom = 12;
constexpr double kDominantShare = 0.3;

void check_shape(const ExpressionMatrix& matrix) {
  const std::size_t samples = matrix.samples.size();
  if (matrix.values.size() != matrix.genes.size() * samples) {
    throw InputError(fmt::format("{} values do not fill {} genes by {} samples", matrix.values.size(),
                                 matrix.genes.size(), samples));
  }
  if (samples < 3 || samples > kMostSamples || matrix.genes.size() < 2 || matrix.genes.size() > kMostNodes) {
    throw InputError(fmt::format("the matrix has {} and {}; it needs two genes or more, and 3 to {} samples",
                                 counted(matrix.genes.size(), "gene"), counted(samples, "sample"),
                                 kMostSamples));
  }
}

// By power iteration on evenly spaced genes.
void look_at_first_component(const GeneRows& rows, const std::vector<std::string>& samples,
                             std::size_t degrees_of_freedom, CoexpressResult& result) {
  constexpr std::size_t kMostGenes = 1000;
  const std::size_t used = std::min(rows.size(), kMostGenes);
  std::vector<double> axis(samples.size());
  for (std::size_t at = 0; at < axis.size(); ++at) axis[at] = std::sin(static_cast<double>(at * at + 1));
  for (int round = 0; round < 16; ++round) {
    scale(axis, 1 / std::sqrt(dot(axis, axis)));
    std::vector<double> next(axis.size());
    for (std::size_t at = 0; at < used; ++at) {
      const std::span<const double> row = rows[at * rows.size() / used];
      add_multiple(next, dot(row, axis), row);
    }
    result.first_component = dot(next, axis) / static_cast<double>(used);
    axis = std::move(next);
  }
  // The edge of the Marchenko-Pastur law.
  const double by_chance = std::pow(1 / std::sqrt(degrees_of_freedom) + 1 / std::sqrt(used), 2);
  if (!(result.first_component > std::max(kDominantShare, 2 * by_chance))) return;
  const auto ends = std::ranges::minmax_element(axis);
  result.warnings.push_back(fmt::format(
      "one component, which sets samples like {} against those like {}, holds {:.0f}% of the variance, and "
      "many edges will only reflect it; if it is a batch or a condition, take it out with ‹covariates›",
      shown(samples[ends.min - axis.begin()]), shown(samples[ends.max - axis.begin()]),
      100 * result.first_component));
}

// A slip of the keyboard makes a group of its own.
std::string describe(const Covariate& covariate, std::vector<std::string>& warnings) {
  std::map<std::string, std::size_t> sizes;
  for (const std::string& group : covariate.groups) ++sizes[group];
  std::map<std::string, std::string> spellings;
  for (const auto& [group, size] : sizes) {
    const std::string& first = spellings.try_emplace(lowered(group), group).first->second;
    if (first == group && size > 1) continue;
    warnings.push_back(
        first != group
            ? fmt::format("{} has both {} and {}; spell them alike if they are one group",
                          shown(covariate.name), shown(first), shown(group))
            : fmt::format("only one sample has {} as its {}, and so counts for nothing; check the spelling",
                          shown(group), shown(covariate.name)));
    break;
  }
  return fmt::format("{} ({})", covariate.name, sizes.empty() ? "a number" : counted(sizes.size(), "group"));
}

void note_design(const Design& design, std::span<const Covariate> covariates, CoexpressResult& result) {
  std::vector<std::string> names;
  for (const Covariate& covariate : covariates) names.push_back(describe(covariate, result.warnings));
  if (!names.empty()) result.notes.push_back(fmt::format("regressed out {}", fmt::join(names, ", ")));
  if (design.degrees_of_freedom() >= kFewDegreesOfFreedom) return;
  result.warnings.push_back(
      fmt::format("the samples leave only {} degrees of freedom, so strong correlations are common by chance",
                  design.degrees_of_freedom()));
}

void note_edges(const CoexpressOptions& options, CoexpressResult& result) {
  std::vector<bool> joined(result.genes.size());
  for (const CoexpressedPair& edge : result.edges) joined[edge.source] = joined[edge.target] = true;
  const std::string rule =
      fmt::format("{} {} {}", options.correlation == Correlation::pearson ? "Pearson" : "Spearman",
                  options.is_signed ? "r >=" : "|r| >=", options.threshold);
  if (result.edges.empty()) {
    throw InputError(fmt::format("no two of the {} genes that pass the filters have {}; lower ‹threshold›",
                                 result.genes.size(), rule));
  }
  result.notes.push_back(fmt::format(
      "{} among {}: {}{}", counted(result.edges.size(), "edge"),
      counted(std::ranges::count(joined, true), "gene"), rule,
      options.top == 0 ? ""
                       : fmt::format(", and in the top {} of {}", options.top,
                                     options.partners == Partners::both ? "both genes" : "either gene")));
}

/// Half of what one CPU thread takes, since starting cuBLAS costs as much again as starting the driver.
double saved_seconds(const Profiles& profiles) {
  return static_cast<double>(profiles.genes) * profiles.genes * profiles.samples / 4e11;
}

}  // namespace

CoexpressResult coexpress(ExpressionMatrix matrix, const CoexpressOptions& options, const RunOptions& run) {
  options.check();
  check_shape(matrix);
  const int threads = thread_count(run.threads);
  CoexpressResult result;
  result.notes = std::move(matrix.notes);
  const Design design(matrix.samples.size(), options.covariates);
  const GeneRows rows = prepare_genes(matrix, design, options, threads, result);
  note_design(design, options.covariates, result);
  look_at_first_component(rows, matrix.samples, design.degrees_of_freedom(), result);

  const Profiles profiles = profiles_of(rows, options.is_signed, threads);
  JobDevice device(run, saved_seconds(profiles), coexpression_canary());
  result.edges = find_edges(rows, *make_screen(profiles, device), options, run);
  result.device = device.name();
  note_edges(options, result);
  return result;
}

}  // namespace stratawalk
