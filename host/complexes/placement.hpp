#pragma once

#include "host/device/fallback.hpp"
#include "kernels/complexes/engine.hpp"

namespace stratawalk::complexes {

/// An engine on the device of its job, which must outlive it.
std::unique_ptr<Engine> make_engine(JobDevice& device);

}  // namespace stratawalk::complexes
