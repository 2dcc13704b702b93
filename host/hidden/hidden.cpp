#include "stratawalk/hidden.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "host/device/fallback.hpp"
#include "host/hidden/canary.hpp"
#include "host/hidden/community_measures.hpp"
#include "host/hidden/link_communities.hpp"
#include "host/hidden/reliable.hpp"
#include "host/hidden/strata_choice.hpp"

namespace stratawalk {
namespace {

using namespace hidden;

bool is_link(const HiddenOptions& options) {
  return options.base == Base::link && !options.custom_base;
}

/// The runs to make: `runs` for each count of strata.
struct Plan {
  std::vector<int> counts;
  std::size_t runs = 1;
  bool runs_are_equal = false;  ///< No step draws a random number, so one run stands for all.
  u64 most_detections = 0;

  explicit Plan(const HiddenOptions& options) {
    if (options.strata != 0 || is_link(options)) {
      counts = {options.strata != 0 ? options.strata : strata_without_evidence(options)};
    } else {
      for (int count = 1; count <= kMostTriedStrata; ++count) counts.push_back(count);
    }
    runs_are_equal = is_link(options) && options.weaken != Weakening::sample;
    if (!runs_are_equal) runs += std::max(options.repeats, counts.size() > 1 ? 1 : 0);
    for (const int count : counts) most_detections += runs * count * (count == 1 ? 1 : 1 + options.rounds);
  }
};

/// The seconds of one CPU thread that a GPU would save.
double saved_seconds(const Graph& graph, const HiddenOptions& options, const RunOptions& run,
                     const Plan& plan) {
  // A detection takes a GPU some milliseconds whatever its size, and other bases run mostly on the host.
  constexpr double kCpuSecondsPerArc = 40e-9;
  constexpr double kGpuSecondsAtLeast = 0.005;
  const double saved = static_cast<double>(graph.arc_target.size()) * kCpuSecondsPerArc -
                       kGpuSecondsAtLeast * thread_count(run.threads);
  const bool on_host = options.custom_base || options.base == Base::link;
  return on_host ? 0 : saved * static_cast<double>(plan.most_detections);
}

u64 key_of(const RunOptions& run, std::size_t repeat) {
  return derive_key(run.random_seed, static_cast<u32>(repeat));
}

/// Compares the first run's communities with the others'. Where there are no others, all runs would be equal.
void add_reproducibility(std::span<Strata> runs, u32 nodes, int threads) {
  for (FoundStratum& stratum : runs[0])
    stratum.forest.reproducibility.assign(stratum.forest.parents.size(), runs.size() == 1 ? 1 : 0);
  for (Strata& repeat : runs.subspan(1)) {
    std::vector<Members> others;
    for (FoundStratum& stratum : repeat)
      std::ranges::move(stratum.forest.communities, std::back_inserter(others));
    const Cover cover = make_cover(nodes, others);
    for (FoundStratum& stratum : runs[0]) {
      const std::vector<double> best = best_matches(stratum.forest.communities, cover, threads);
      for (std::size_t at = 0; at < best.size(); ++at)
        stratum.forest.reproducibility[at] += best[at] / static_cast<double>(runs.size() - 1);
    }
  }
}

}  // namespace

HiddenResult find_hidden(const Network& network, const HiddenOptions& options, const RunOptions& run) {
  options.check();
  if (network.edge_count() == 0) throw InputError("the network has no edges, and so no communities");
  const Graph graph = sum_layers(network, run.threads);
  if (is_link(options)) checked_edge_pairs(graph);
  const Plan plan(options);
  JobDevice device(run, saved_seconds(graph, options, run, plan), hidden_canary(options.base));
  HiddenResult result;

  std::vector<Strata> found(plan.counts.size() * plan.runs);
  const auto runs_of = [&](std::size_t trial) {
    return std::span(found).subspan(trial * plan.runs, plan.runs);
  };
  const auto describe = [&](HirHide& hirhide, Strata& strata) {
    for (const FoundStratum& stratum : strata) result.found += stratum.forest.parents.size();
    if (!options.keeps_all()) {
      hirhide.for_each_graph(strata, key_of(run, 0), [&](std::size_t index, const Graph& weakened) {
        keep_reliable(strata[index].forest, weakened);
      });
    }
    result.communities = describe_communities(hirhide, graph.node_count(), strata);
  };
  const auto finish = [&](HirHide& hirhide, Strata& strata, std::size_t repeat) {
    hirhide.subdivide(strata, key_of(run, repeat));
    // With no other run to wait for, this engine serves to the end.
    if (options.repeats == 0) describe(hirhide, strata);
  };
  run_side_by_side(graph, options, device, found.size(), plan.most_detections,
                   [&](HirHide& hirhide, std::size_t job) {
                     const std::size_t index = found.size() - 1 - job;  // The longest first.
                     const std::size_t repeat = index % plan.runs;
                     found[index] = hirhide.find_strata(plan.counts[index / plan.runs], key_of(run, repeat));
                     if (plan.counts.size() == 1) finish(hirhide, found[index], repeat);
                   });

  std::span<Strata> runs = runs_of(0);
  if (plan.counts.size() > 1) {
    for (std::size_t trial = 0; trial < plan.counts.size(); ++trial)
      result.trials.push_back(judge_trial(graph, runs_of(trial)));
    const StrataChoice choice = choose_strata(result.trials, options);
    result.choice = choice.reason;
    runs = runs_of(choice.strata - 1).first(1 + options.repeats);
    run_side_by_side(graph, options, device, runs.size(), 0,
                     [&](HirHide& hirhide, std::size_t repeat) { finish(hirhide, runs[repeat], repeat); });
  } else if (options.strata == 0) {
    result.choice = fmt::format(
        "using {} of the strata: Link Communities finds the same in every run, so runs cannot tell strata "
        "from noise",
        plan.counts[0]);
  }

  for (const FoundStratum& stratum : runs[0]) result.strata.push_back({stratum.modularity, std::nullopt});
  if (options.repeats > 0) {
    const std::vector<double> agreement =
        runs.size() > 1 ? agreements(graph, runs) : std::vector<double>(runs[0].size(), 1);
    for (std::size_t at = 0; at < agreement.size(); ++at) result.strata[at].agreement = agreement[at];
    add_reproducibility(runs, graph.node_count(), thread_count(run.threads));
    run_side_by_side(graph, options, device, 1, 0,
                     [&](HirHide& hirhide, std::size_t) { describe(hirhide, runs[0]); });
  }
  result.device = device.name();
  return result;
}

}  // namespace stratawalk
