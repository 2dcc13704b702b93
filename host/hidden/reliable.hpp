// Which of a run's communities deserve to be reported. A base algorithm cuts any graph into pieces, and goes
// on cutting a community that has no parts.
#pragma once

#include "host/hidden/hirhide.hpp"

namespace stratawalk::hidden {

/// Leaves the communities that recur, by the forest's `reproducibility`, and that beat chance on `graph`.
/// A community's parent is then its nearest ancestor that is left.
void keep_reliable(Forest& forest, const Graph& graph);

}  // namespace stratawalk::hidden
