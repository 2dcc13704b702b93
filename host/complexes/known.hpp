// What known complexes tell about the list: which are new, and which of those look like complexes.
#pragma once

#include "host/complexes/pool.hpp"

namespace stratawalk::complexes {

/// Each set's members in the network, ascending. Throws InputError, naming `flag`, if no set has any.
std::vector<Members> sets_in(const Network& network, std::span<const NamedSet> sets, std::string_view flag);

/// Fills in `known` and `nearest`.
void mark_known(const Network& network, std::span<const NamedSet> named, std::span<const Members> known,
                std::span<Complex> list);

/// Fills in `screening`, once marked, and returns how many known complexes it learned from, or 0.
std::size_t screen_new(const Graph& graph, const Pool& pool, std::span<const Members> known,
                       std::span<Complex> list, const RunOptions& run);

}  // namespace stratawalk::complexes
