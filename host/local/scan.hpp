#pragma once

#include "host/local/planner.hpp"
#include "host/local/survey.hpp"
#include "kernels/local/engine.hpp"

namespace stratawalk {

/// A scan under way. `report.searched` counts the sets that the sink has had, so after a failure other
/// engines can go on from there. The scan fills in all of the report but the device.
struct Scan {
  const Planner& planner;
  std::span<const SeedSet> sets;
  const RunOptions& run;
  const LocalModel::Sink& sink;
  ScanReport report = {};
  /// Made on the first engine if the planner needs it, unless an earlier scan's is given.
  std::optional<Survey> survey = {};

  /// Runs the sets that are left through an engine, in batches that fit it.
  void finish_on(Engine& engine);

  /// The same on several engines, each on a thread of its own that takes the next batch as it falls free.
  /// The sink and progress are still called in order, on the caller's thread.
  void finish_on_each(std::span<Engine* const> engines);
};

}  // namespace stratawalk
