#include "host/hidden/strata_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace stratawalk::hidden {
namespace {

constexpr double kLeastMean = 0.8;
constexpr double kLeastWeakest = 0.5;
constexpr double kNested = 0.5;

}  // namespace

std::vector<double> agreements(std::span<const Strata> runs) {
  std::vector<double> means;
  for (const FoundStratum& stratum : runs[0]) {
    double sum = 0;
    for (const Strata& repeat : runs.subspan(1)) {
      double best = 0;
      for (const FoundStratum& other : repeat)
        best = std::max(best, compare(stratum.roots, other.roots).rand);
      sum += best;
    }
    means.push_back(sum / static_cast<double>(runs.size() - 1));
  }
  return means;
}

StrataTrial judge_trial(std::span<const Strata> runs) {
  const Strata& strata = runs[0];
  const std::vector<double> agreement = agreements(runs);
  StrataTrial trial{
      static_cast<int>(strata.size()),
      std::accumulate(agreement.begin(), agreement.end(), 0.0) / static_cast<double>(agreement.size()),
      *std::min_element(agreement.begin(), agreement.end())};
  for (std::size_t a = 0; a < strata.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b)
      trial.nested |= compare(strata[a].roots, strata[b].roots).nesting > kNested;
  }
  return trial;
}

StrataChoice choose_strata(const std::vector<StrataTrial>& trials) {
  int chosen = 0;
  std::string evidence;
  for (const StrataTrial& trial : trials) {
    const bool on_average = trial.agreement >= kLeastMean;
    const char* flaw = !on_average                     ? ""
                       : trial.weakest < kLeastWeakest ? " (but one is noise)"
                       : trial.nested                  ? " (but one is a level of another)"
                                                       : "";
    if (on_average && *flaw == 0) chosen = std::max(chosen, trial.strata);
    evidence +=
        fmt::format("{}{:.2f} with {}{}", evidence.empty() ? "" : ", ", trial.agreement, trial.strata, flaw);
  }
  evidence = fmt::format("independent runs agree {}; {} is needed", evidence, kLeastMean);
  if (chosen == 0) {
    return {kUsualStrata,
            fmt::format("found nothing reproducible at any number of strata, so using the usual {}: {}",
                        kUsualStrata, evidence)};
  }
  return {chosen, fmt::format("chose {} {}, the most that are reproducible: {}", chosen,
                              chosen == 1 ? "stratum" : "strata", evidence)};
}

}  // namespace stratawalk::hidden
