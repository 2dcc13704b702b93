#pragma once

#include "host/local/planner.hpp"
#include "kernels/local/engine.hpp"

namespace stratawalk {

/// Runs the sets through an engine in batches that fit it. Fills in all of the report but the device.
ScanReport scan_with(Engine& engine, Planner& planner, std::span<const SeedSet> sets, const RunOptions& run,
                     const LocalModel::Sink& sink);

}  // namespace stratawalk
