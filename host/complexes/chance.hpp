#pragma once

#include "host/complexes/views.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk::complexes {

/// Where the default list ends: the lowest score, from `kGoodScore` up, that a random network with the same
/// degrees and weights reaches far less often than this one.
double least_telling_score(const Network& network, const Graph& graph, const Views& views,
                           const ComplexOptions& options, Engine& engine, const RunOptions& run);

}  // namespace stratawalk::complexes
