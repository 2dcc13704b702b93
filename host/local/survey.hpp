// Whether a network's communities are cores or modules. No one seed shows that, but a sample of them does.
#pragma once

#include "host/local/planner.hpp"
#include "kernels/local/engine.hpp"

namespace stratawalk {

struct Survey {
  Scale scale;
  std::string reason;          ///< For people.
  u32 core_size, module_size;  ///< The medians of the nodes that were tried.
};

/// The same on every device, and whatever the seeds, the method, the restart and the random seed of a job.
Survey survey_scale(const WeightedNetwork& weighted, Engine& engine);

}  // namespace stratawalk
