#include "host/local/scan.hpp"

#include "host/device/gpu.hpp"
#include "host/stopwatch.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {

ScanReport scan_with(Engine& engine, Planner& planner, std::span<const SeedSet> sets, const RunOptions& run,
                     const LocalModel::Sink& sink) {
  constexpr u32 kNoQuery = ~0U;
  ScanReport report;
  const Stopwatch preparing;
  const BatchLimits limits = engine.prepare(planner.plan());
  report.model_seconds = preparing.seconds();
  const int threads = thread_count(run.threads);
  for (std::size_t done = 0;;) {
    if (run.on_progress) run.on_progress({"seeds", done, sets.size()});
    const std::span<const SeedSet> rest = sets.subspan(done);
    if (rest.empty()) break;
    const Stopwatch searching;
    Batch batch;
    std::vector<u32> query_of;
    do {
      const auto next = static_cast<u32>(batch.queries.size());
      query_of.push_back(planner.add(rest[query_of.size()], batch) ? next : kNoQuery);
    } while (query_of.size() < std::min<std::size_t>(rest.size(), limits.queries) &&
             batch.keys < limits.keys);

    const Answers answers = batch.queries.empty() ? Answers{} : engine.answer(planner.plan(), batch);
    std::vector<std::vector<Community>> by_set(query_of.size());
    parallel_for(threads, by_set.size(), 32, [&](std::size_t index, int) {
      by_set[index] = query_of[index] == kNoQuery
                          ? std::vector{planner.lone_community(rest[index])}
                          : planner.communities(rest[index], batch, answers, query_of[index]);
    });
    std::vector<Community> found;
    for (std::vector<Community>& levels : by_set)
      std::move(levels.begin(), levels.end(), std::back_inserter(found));
    done += by_set.size();
    report.search_seconds += searching.seconds();
    report.communities += found.size();
    for (const Community& community : found) report.members += community.members.size();
    sink(found);
  }
  report.drawn_moves = planner.drawn_moves();
  return report;
}

struct LocalModel::State {
  WeightedNetwork weighted;
  RunOptions run;
  std::unique_ptr<Engine> cpu, gpu;

  /// The engine for a job, with its tables built.
  Engine& engine(const Plan& plan, double cpu_seconds) {
    return *with_room(run, [&](const RunOptions& chosen) {
      const bool on_gpu = use_gpu(chosen, cpu_seconds);
      std::unique_ptr<Engine>& kept = on_gpu ? gpu : cpu;
      std::unique_ptr<Engine> ready = std::move(kept);  // One that finds no room is freed.
      if (!ready) {
        ready = on_gpu ? gpu_table<GpuLocalTable>().make_engine(weighted.network(), weighted.settings(),
                                                                run.gpu_memory)
                       : make_cpu_engine(weighted.network(), weighted.settings(), thread_count(run.threads));
      }
      ready->prepare(plan);
      kept = std::move(ready);
      return kept.get();
    });
  }
};

LocalModel::LocalModel(const Network& network, const ModelOptions& options, RunOptions run)
    : state_(new State{{network, options}, std::move(run), nullptr, nullptr}) {}

LocalModel::~LocalModel() = default;

Community LocalModel::local(const SeedSet& seeds, LocalOptions options, ScanReport* report) {
  if (options.method == Method::automatic) options.method = Method::exact;
  Community community;
  const ScanReport done =
      scan({&seeds, 1}, options, [&](std::span<const Community> found) { community = found[0]; });
  if (report != nullptr) *report = done;
  return community;
}

ScanReport LocalModel::scan(std::span<const SeedSet> sets, const LocalOptions& options, const Sink& sink) {
  Planner planner(state_->weighted, options, state_->run.random_seed);
  for (const SeedSet& set : sets) planner.check(set);
  const Stopwatch building;
  Engine& engine = state_->engine(planner.plan(), planner.cpu_seconds(sets));
  const double build_seconds = building.seconds();
  ScanReport report = scan_with(engine, planner, sets, state_->run, sink);
  report.model_seconds += build_seconds;
  report.device = device_name(state_->run, &engine == state_->gpu.get());
  return report;
}

}  // namespace stratawalk
