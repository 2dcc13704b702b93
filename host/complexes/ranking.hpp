#pragma once

#include "host/complexes/pool.hpp"

namespace stratawalk::complexes {

/// The logarithm of each candidate's score, were it first in the list and no tree.
std::vector<double> merits(const Views& views, const Pool& pool, const Ingredients& ingredients,
                           Engine& engine);

/// The list, with everything but what known complexes tell. Any list is the start of every longer one.
std::vector<Complex> rank_candidates(const Graph& graph, const Pool& pool, std::span<const double> merits,
                                     const ComplexOptions& options);

}  // namespace stratawalk::complexes
