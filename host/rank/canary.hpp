// Checks of `rank`'s kernels against their CPU twins.
#pragma once

#include "host/device/canary.hpp"

namespace stratawalk::ranking {

std::vector<KernelCheck> check_rank_kernels(int gpu, const RunOptions& run);

Canary rank_canary();

}  // namespace stratawalk::ranking
