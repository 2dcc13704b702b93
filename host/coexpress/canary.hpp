// What `doctor` asks of a GPU's screen. The tests ask the same of its logic on the host.
#pragma once

#include <functional>

#include "host/device/canary.hpp"
#include "kernels/coexpress/screen.hpp"
#include "stratawalk/doctor.hpp"

namespace stratawalk::coexpression {

using MakeScreen = std::function<std::unique_ptr<Screen>(const Profiles& profiles, u32 block_size)>;

std::vector<KernelCheck> compare_with_cpu(const MakeScreen& make_screen, u32 genes, const RunOptions& run);

std::vector<KernelCheck> check_coexpression_kernels(int gpu, const RunOptions& run);

Canary coexpression_canary();

}  // namespace stratawalk::coexpression
