// How many strata a network has: the most that an independent run finds again.
#pragma once

#include <span>
#include <string>

#include "host/hidden/hirhide.hpp"

namespace stratawalk::hidden {

inline constexpr int kMostTriedStrata = 4;
/// What the method's authors use, and so the count where none stands out.
inline constexpr int kUsualStrata = 2;

using Strata = std::vector<FoundStratum>;

/// For each stratum of the first run, its agreement with its best match in each other run, averaged.
std::vector<double> agreements(const Graph& graph, std::span<const Strata> runs);

/// There must be two runs or more.
StrataTrial judge_trial(const Graph& graph, std::span<const Strata> runs);

struct StrataChoice {
  int strata;
  std::string reason;
};

StrataChoice choose_strata(const std::vector<StrataTrial>& trials);

}  // namespace stratawalk::hidden
