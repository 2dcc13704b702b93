// Where the list ends: the same search on a rewired network tells how many complexes of each score are
// chance.
#pragma once

#include "host/complexes/pool.hpp"

namespace stratawalk::complexes {

/// The longest start of `list` with a false discovery rate of at most `options.fdr`.
std::size_t trusted_length(std::span<const Complex> list, const Graph& graph, const ComplexOptions& options,
                           Engine& engine, const RunOptions& run);

}  // namespace stratawalk::complexes
