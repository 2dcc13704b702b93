// A base algorithm, bound to an engine's working graph.
#pragma once

#include <memory>

#include "host/hidden/cover.hpp"
#include "host/hidden/placement.hpp"
#include "stratawalk/hidden.hpp"

namespace stratawalk::hidden {

class Detector {
 public:
  virtual ~Detector() = default;

  virtual Cover detect(u64 key) = 0;
  /// The communities inside each parent. It may confine the working graph to the parents.
  virtual std::vector<std::vector<Members>> split(std::span<const Members> parents, u64 key) = 0;
};

std::unique_ptr<Detector> make_detector(Engine& engine, const Graph& graph, const HiddenOptions& options,
                                        const Placement& placement);

}  // namespace stratawalk::hidden
