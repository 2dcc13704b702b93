#include "stratawalk/complexes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/complexes/canary.hpp"
#include "host/complexes/chance.hpp"
#include "host/complexes/known.hpp"
#include "host/complexes/placement.hpp"
#include "host/complexes/ranking.hpp"

namespace stratawalk {
namespace {

using namespace complexes;

/// One CPU thread's seconds for the steps that a GPU would take over.
double parallel_seconds(const Graph& graph) {
  constexpr double kSecondsPerThinArc = 2e-6;
  constexpr double kSecondsPerProduct = 0.4e-9;
  const auto degree = [&](u32 node) { return graph.node_arcs[node + 1] - graph.node_arcs[node]; };
  double seconds = 0;
  for (u32 node = 0; node < graph.node_count(); ++node) {
    seconds += kSecondsPerThinArc * std::min(degree(node), kMostDegree);
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      seconds += kSecondsPerProduct * std::min(degree(node), degree(graph.arc_target[arc]));
    }
  }
  return seconds;
}

}  // namespace

ComplexResult find_complexes(const Network& network, const ComplexOptions& options, const RunOptions& run) {
  options.check();
  if (network.edge_count() == 0) throw InputError("the network has no edges, and so no complexes");
  const std::vector<Members> known = sets_in(network, options.known, "‹known›");
  const std::vector<Members> given = sets_in(network, options.candidates, "‹candidates›");
  const int threads = thread_count(run.threads);
  const Graph graph = sum_layers(network, threads);
  JobDevice device(run, parallel_seconds(graph), complexes_canary());
  const std::unique_ptr<Engine> engine = make_engine(device);

  const Views views = make_views(graph, options.ingredients.neighbours, *engine, threads);
  Pool pool = grow_candidates(views, options.ingredients, *engine, run);
  for (const Members& members : given) pool.add(members, {1, 1});

  ComplexResult result;
  result.candidates = pool.sets().count();
  result.complexes = rank_candidates(graph, pool, merits(views, pool, options.ingredients, *engine), options);
  if (options.top == 0) {
    const std::size_t trusted = trusted_length(result.complexes, graph, options, *engine, run);
    const bool is_cut = trusted < result.complexes.size();
    result.least_score = is_cut ? std::nextafter(result.complexes[trusted].score, INFINITY) : kGoodScore;
    result.complexes.resize(trusted);
  }
  result.device = device.name();
  result.ranked = result.complexes.size();
  result.compared = !known.empty();
  if (!result.compared) return result;

  mark_known(network, options.known, known, result.complexes);
  result.trained_on = screen_new(graph, pool, known, result.complexes, run);
  if (!options.screened_only) return result;
  if (result.trained_on == 0 && result.ranked > 0) {
    throw InputError(
        "‹screened›: too few of the known complexes are connected in the network to learn from; "
        "give ten or more, with three members or more each");
  }
  std::erase_if(result.complexes,
                [](const Complex& one) { return !one.screening || !one.screening->passed; });
  return result;
}

}  // namespace stratawalk
