// Keeps an engine for each device that a model has been asked on.
#include <fmt/format.h>

#include "host/core/stopwatch.hpp"
#include "host/device/fallback.hpp"
#include "host/local/canary.hpp"
#include "host/local/engine_on_gpu.hpp"
#include "host/local/scan.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {

struct LocalModel::State {
  const Network& network;
  ModelOptions options;
  WeightedNetwork weighted;
  RunOptions run;
  std::unique_ptr<Engine> cpu = {};
  std::vector<std::unique_ptr<EngineOnGpu>> gpus = {};
  /// Whether a GPU was given up. It is tried again only under new run options.
  bool has_lost_gpu = false;
  std::optional<Survey> survey = {};

  bool wants_gpus(const Scan& scan) const {
    if (has_lost_gpu && gpus.empty() && run.device != DeviceChoice::cuda) return false;
    if (!run.gpus.empty()) return true;
    // A GPU rounds exact scores in its own way, and default results must not depend on the machine.
    if (scan.planner.plan().exact && run.device != DeviceChoice::cuda) return false;
    return use_gpu(run, scan.planner.cpu_seconds(scan.sets));
  }

  /// Returns whether the GPUs took the scan to its end.
  bool scan_on_gpus(Scan& scan) {
    if (gpus.empty()) {
      for (const int gpu : run.gpus.empty() ? std::vector{0} : run.gpus)
        gpus.push_back(
            std::make_unique<EngineOnGpu>(gpu, weighted.network(), weighted.settings(), run.gpu_memory));
    }
    const Stopwatch building;
    prepare_gpus(scan.planner.plan());
    scan.report.model_seconds += building.seconds();
    drop_failed_gpus();
    const std::string cards = card_names();
    while (!gpus.empty()) {
      std::vector<Engine*> engines;
      for (const auto& gpu : gpus) engines.push_back(gpu.get());
      try {
        scan.finish_on_each(engines);
        break;
      } catch (const GpuError&) {
        if (!drop_failed_gpus()) throw;  // Then it was the sink's own.
      }
    }
    if (!gpus.empty() || scan.report.searched > 0) scan.report.device = gpu_name(cards, gpus.empty(), run);
    return !gpus.empty();
  }

  /// Tries each GPU, and builds its tables, side by side.
  void prepare_gpus(const Plan& plan) {
    parallel_jobs(static_cast<int>(gpus.size()), gpus.size(), [&](std::size_t index, int) {
      EngineOnGpu& gpu = *gpus[index];
      try {
        require_canary(gpu.gpu(), local_canary(plan.exact, weighted.settings().steered), run);
        gpu.prepare(plan);
      } catch (const GpuError& error) {
        gpu.fail(error);
      }
    });
  }

  /// Says why for each, or throws the last one's error where the CPU may not go on. Returns whether any had
  /// failed.
  bool drop_failed_gpus() {
    std::vector<std::pair<int, GpuError>> failures;
    std::erase_if(gpus, [&](const auto& gpu) {
      if (gpu->failure()) failures.emplace_back(gpu->gpu(), *gpu->failure());
      return gpu->failure().has_value();
    });
    has_lost_gpu = has_lost_gpu || !failures.empty();
    for (const auto& [gpu, error] : failures) {
      const bool was_last = gpus.empty() && &error == &failures.back().second;
      if (was_last && run.device == DeviceChoice::cuda) throw GpuError(error);
      if (was_last) {
        warn_of_fallback(run, error);
      } else if (run.on_warning) {
        run.on_warning(fmt::format("{}; going on without GPU {}", error.cause(), gpu));
      }
    }
    return !failures.empty();
  }

  std::string card_names() const {
    std::vector<std::string> names;
    for (const auto& gpu : gpus) {
      const std::string name = open_gpu(gpu->gpu()).name;
      names.push_back(run.gpus.empty() ? name : fmt::format("{}: {}", gpu->gpu(), name));
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  void scan_on_cpu(Scan& scan) {
    const Stopwatch building;
    if (!cpu) cpu = make_cpu_engine(weighted.network(), weighted.settings(), thread_count(run.threads));
    scan.report.model_seconds += building.seconds();
    scan.finish_on(*cpu);
    if (scan.report.device.empty()) scan.report.device = cpu_name(run);
  }
};

LocalModel::LocalModel(const Network& network, const ModelOptions& options, RunOptions run)
    : state_(new State{network, options, {network, options}, {}}) {
  set_run(std::move(run));
}

LocalModel::~LocalModel() = default;

const Network& LocalModel::network() const {
  return state_->network;
}

const ModelOptions& LocalModel::options() const {
  return state_->options;
}

const RunOptions& LocalModel::run() const {
  return state_->run;
}

void LocalModel::set_run(RunOptions run) {
  check_gpus(run);
  if (thread_count(run.threads) != thread_count(state_->run.threads)) state_->cpu.reset();
  if (std::exchange(state_->has_lost_gpu, false) || run.gpus != state_->run.gpus ||
      run.gpu_memory != state_->run.gpu_memory) {
    state_->gpus.clear();
  }
  state_->run = std::move(run);
}

Community LocalModel::local(const SeedSet& seeds, LocalOptions options, ScanReport* report) {
  if (options.method == Method::automatic) options.method = Method::exact;
  Community community;
  const ScanReport done =
      scan({&seeds, 1}, options, [&](std::span<const Community> found) { community = found[0]; });
  if (report != nullptr) *report = done;
  return community;
}

ScanReport LocalModel::scan(std::span<const SeedSet> sets, const LocalOptions& options, const Sink& sink) {
  const Planner planner(state_->weighted, options, state_->run.random_seed);
  for (const SeedSet& set : sets) planner.check(set);
  Scan scan{planner, sets, state_->run, sink};
  scan.survey = state_->survey;
  if (!state_->wants_gpus(scan) || !state_->scan_on_gpus(scan)) state_->scan_on_cpu(scan);
  state_->survey = scan.survey;
  return scan.report;
}

std::string LocalModel::describe_scale(std::span<const SeedSet> sets, const LocalOptions& options) {
  if (!state_->survey || options.nested || !Planner(state_->weighted, options, 0).needs_scale()) return "";
  const Survey survey = *state_->survey;
  const bool are_cores = survey.scale == Scale::core;
  std::string other_sizes = fmt::format("typically of {}", are_cores ? survey.module_size : survey.core_size);
  if (sets.size() == 1) {
    // A short walk gives the sizes nearly enough, in far less time than exact scores.
    constexpr u32 kFewCascades = 16;
    LocalOptions all_levels{.restart = options.restart,
                            .method = Method::walk,
                            .cascades = kFewCascades,
                            .cut = {},
                            .resolution = {},
                            .nested = true};
    std::vector<std::size_t> sizes;
    const Sink keep_sizes = [&](std::span<const Community> levels) {
      for (const Community& level : levels) sizes.push_back(level.members.size());
    };
    const Planner planner(state_->weighted, all_levels, state_->run.random_seed);
    Scan scan{planner, sets, state_->run, keep_sizes};
    scan.survey = survey;
    // It stays on the device that has the model already.
    if (state_->gpus.empty() || !state_->scan_on_gpus(scan)) state_->scan_on_cpu(scan);
    if (sizes.size() == 1) return "";
    other_sizes = fmt::format("and ‹nested› every level, here of about {}", fmt::join(sizes, ", "));
  }
  return fmt::format("reporting {}s, since {}; ‹scale› {} gives {} ones, {} members", name_of(survey.scale),
                     survey.reason, are_cores ? "module" : "core", are_cores ? "broader" : "tighter",
                     other_sizes);
}

}  // namespace stratawalk
