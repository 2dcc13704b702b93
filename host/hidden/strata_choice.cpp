#include "host/hidden/strata_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratawalk::hidden {
namespace {

constexpr double kReproducible = 0.9;
constexpr double kNested = 0.5;

/// On a tiny graph every run finds the same optimum, even in noise. So a stratum must also tell, about
/// where the edges lie, at least half as much as it takes to say which node is in which community.
bool is_faint(const Graph& graph, const FoundStratum& stratum) {
  const std::vector<u32> sizes = without_overlaps(stratum.roots).sizes;
  const double nodes = std::accumulate(sizes.begin(), sizes.end(), 0.0);
  double by_chance = 0;
  double cost = 0;
  for (const double size : sizes) {
    if (size == 0) continue;
    by_chance += size * size / (nodes * nodes);
    cost += size * std::log(nodes / size);
  }
  if (stratum.modularity <= 0 || cost == 0) return true;
  const double inside = std::min(by_chance + stratum.modularity, 1 - 1e-9);
  const double told =
      inside * std::log(inside / by_chance) + (1 - inside) * std::log((1 - inside) / (1 - by_chance));
  return told * static_cast<double>(graph.arc_target.size()) / 2 < cost / 2;
}

const char* flaw_of(const StrataTrial& trial) {
  if (trial.nested) return " (but one is a level of another)";
  return trial.faint ? " (but one rests on too few edges)" : "";
}

}  // namespace

std::vector<double> agreements(const Graph& graph, std::span<const Strata> runs) {
  std::vector<double> means;
  for (const FoundStratum& stratum : runs[0]) {
    double sum = 0;
    for (const Strata& repeat : runs.subspan(1)) {
      double best = 0;
      for (const FoundStratum& other : repeat)
        best = std::max(best, edge_agreement(graph, stratum.roots, other.roots));
      sum += best;
    }
    means.push_back(sum / static_cast<double>(runs.size() - 1));
  }
  return means;
}

StrataTrial judge_trial(const Graph& graph, std::span<const Strata> runs) {
  const Strata& strata = runs[0];
  const std::vector<double> agreement = agreements(graph, runs);
  StrataTrial trial{static_cast<int>(strata.size()), *std::min_element(agreement.begin(), agreement.end())};
  for (std::size_t a = 1; a < strata.size(); ++a) {
    trial.faint |= is_faint(graph, strata[a]);
    for (std::size_t b = 0; b < a; ++b)
      trial.nested |= compare(strata[a].roots, strata[b].roots).nesting > kNested;
  }
  return trial;
}

StrataChoice choose_strata(const std::vector<StrataTrial>& trials, const HiddenOptions& options) {
  int chosen = 0;
  std::vector<std::string> verdicts;
  for (const StrataTrial& trial : trials) {
    const bool reproducible = trial.agreement >= kReproducible;
    if (reproducible && !trial.nested && !trial.faint) chosen = std::max(chosen, trial.strata);
    verdicts.push_back(
        fmt::format("{:.2f} with {}{}", trial.agreement, trial.strata, reproducible ? flaw_of(trial) : ""));
  }
  const std::string evidence =
      fmt::format("independent runs agree {}; {} is needed", fmt::join(verdicts, ", "), kReproducible);
  if (chosen == 0) {
    const int count = strata_without_evidence(options);
    return {count,
            fmt::format("no number of strata is reproducible as a whole, so using {}: {}", count, evidence)};
  }
  return {chosen, fmt::format("chose {} {}, the most that are reproducible: {}", chosen,
                              chosen == 1 ? "stratum" : "strata", evidence)};
}

}  // namespace stratawalk::hidden
