// How many strata a network has: the most that an independent run finds again.
#pragma once

#include <span>
#include <string>

#include "host/hidden/hirhide.hpp"

namespace stratawalk::hidden {

inline constexpr int kMostTriedStrata = 4;

using Strata = std::vector<FoundStratum>;

/// For each stratum of the first run, its agreement with its best match in each other run, averaged.
std::vector<double> agreements(const Graph& graph, std::span<const Strata> runs);

/// There must be two runs or more.
StrataTrial judge_trial(const Graph& graph, std::span<const Strata> runs);

struct StrataChoice {
  int strata;
  std::string reason;
};

/// The count where none is reproducible: for the paper's list its authors' two, and otherwise one.
inline int strata_without_evidence(const HiddenOptions& options) {
  return options.keeps_all() ? 2 : 1;
}

StrataChoice choose_strata(const std::vector<StrataTrial>& trials, const HiddenOptions& options);

}  // namespace stratawalk::hidden
