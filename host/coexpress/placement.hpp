#pragma once

#include "host/device/fallback.hpp"
#include "kernels/coexpress/screen.hpp"

namespace stratawalk::coexpression {

/// A screen on the device of its job. That and the profiles must outlive it.
std::unique_ptr<Screen> make_screen(const Profiles& profiles, JobDevice& device,
                                    u32 gpu_block_size = kGpuBlockSize);

}  // namespace stratawalk::coexpression
