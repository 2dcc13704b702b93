#include "stratawalk/doctor.hpp"

#include <fmt/format.h>

#include "host/coexpress/canary.hpp"
#include "host/complexes/canary.hpp"
#include "host/device/gpu.hpp"
#include "host/hidden/canary.hpp"
#include "host/local/canary.hpp"
#include "host/rank/canary.hpp"
#include "kernels/local/walk/cpu_walker.hpp"

namespace stratawalk {
namespace {

using CheckKernels = std::vector<KernelCheck> (*)(int gpu, const RunOptions&);

/// No canary runs first, since this is where a GPU that failed one is looked at.
std::vector<KernelCheck> check_gpu(int gpu, const RunOptions& run) {
  const std::pair<const char*, CheckKernels> groups[] = {
      {"local", check_local_kernels},
      {"rank", ranking::check_rank_kernels},
      {"hidden", hidden::check_hidden_kernels},
      {"complexes", complexes::check_complex_kernels},
      {"coexpress", coexpression::check_coexpression_kernels}};
  std::vector<KernelCheck> checks;
  for (const auto& [name, check_kernels] : groups) {
    try {
      std::ranges::move(check_kernels(gpu, run), std::back_inserter(checks));
    } catch (const GpuError& error) {
      checks.push_back({fmt::format("{}: {}", name, error.cause()), false});
    }
  }
  return checks;
}

std::string describe(const GpuStatus& status) {
  if (!status.gpu) return "none: " + status.problem->cause();
  const GpuDescription& gpu = *status.gpu;
  return fmt::format("{}, compute capability {}.{}, {} MB", gpu.name, gpu.major, gpu.minor, gpu.memory >> 20);
}

}  // namespace

Diagnosis diagnose(const RunOptions& run) {
  Diagnosis diagnosis{fmt::format("{} threads, {} vectors", thread_count(run.threads), vector_instructions()),
                      "not looked for",
                      {}};
  if (run.device == DeviceChoice::cpu) return diagnosis;
  if (run.device == DeviceChoice::cuda) require_gpu();
  std::vector<GpuStatus> statuses{gpu_status()};
  for (int gpu = 1; gpu < statuses[0].cards; ++gpu) statuses.push_back(gpu_status(gpu));

  std::vector<std::string> descriptions;
  for (int gpu = 0; gpu < std::ssize(statuses); ++gpu) {
    const std::string number = statuses.size() > 1 ? fmt::format("{}: ", gpu) : "";
    descriptions.push_back(number + describe(statuses[gpu]));
    if (!statuses[gpu].gpu) continue;
    for (const KernelCheck& check : check_gpu(gpu, run))
      diagnosis.checks.push_back({number + check.name, check.passed});
  }
  diagnosis.gpu = fmt::format("{}", fmt::join(descriptions, "; "));
  return diagnosis;
}

}  // namespace stratawalk
