#pragma once

#include <string>
#include <vector>

#include "stratawalk/run.hpp"

namespace stratawalk {

/// One GPU kernel run against its CPU twin.
struct KernelCheck {
  std::string name;
  bool passed = false;
};

struct Diagnosis {
  std::string cpu;                  ///< Threads and vector instructions.
  std::string gpu;                  ///< The GPUs, or why there is none.
  std::vector<KernelCheck> checks;  ///< Of each usable GPU.
};

Diagnosis diagnose(const RunOptions& run = {});

}  // namespace stratawalk
