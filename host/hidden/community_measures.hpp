#pragma once

#include <vector>

#include "host/hidden/hirhide.hpp"

namespace stratawalk::hidden {

/// The communities of all strata, with all but their reproducibility. The strata must be subdivided.
std::vector<HiddenCommunity> describe_communities(HirHide& hirhide, u32 nodes,
                                                  std::vector<FoundStratum>& strata);

/// For each community, its best Jaccard similarity to one of `others`.
std::vector<double> best_matches(std::span<const Members> communities, const Cover& others, int threads);

}  // namespace stratawalk::hidden
