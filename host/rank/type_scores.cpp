#include "host/rank/type_scores.hpp"

#include <numeric>

#include "host/rank/fit.hpp"
#include "kernels/common/logarithm.hpp"

namespace stratawalk::ranking {

TypeScores::TypeScores(const StepGraph& graph, const CrossingSteps& steps, const SeedSet& seeds,
                       TypeId type) {
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    SeedSet& part = graph.network.type_of(seeds.nodes[at]) == type ? own_seeds : other_seeds;
    part.nodes.push_back(seeds.nodes[at]);
    part.weights.push_back(seeds.weights[at]);
  }
  const auto take_share = [&](SeedSet& part) {
    if (part.nodes.size() == seeds.nodes.size()) return 1.0;
    const double share = std::accumulate(part.weights.begin(), part.weights.end(), 0.0);
    for (double& weight : part.weights) weight /= share;
    return share;
  };
  const double own_share = take_share(own_seeds), other_share = take_share(other_seeds);
  of_own = static_cast<float>(own_share / std::max(own_share, other_share));
  of_others = static_cast<float>(other_share / std::max(own_share, other_share));
  if (!own_seeds.nodes.empty()) within.emplace(graph, own_seeds, type);
  if (!other_seeds.nodes.empty()) across.emplace(graph, steps, other_seeds, type);

  score.assign(graph.node_count(), -INFINITY);
  for (NodeId node = 0; node < score.size(); ++node) {
    if (graph.is_of(node, type))
      score[node] =
          (within ? of_own * within->score[node] : 0) + (across ? of_others * across->score(node) : 0);
  }
  // A link that the network has already is no finding, and would dwarf the average of those that may be.
  std::vector<float> unlinked = score;
  u32 count = graph.nodes_by_type[type];
  for (NodeId node = 0; across && node < score.size() && count > 1; ++node) {
    if (!graph.is_of(node, type) || !across->is_linked(node)) continue;
    unlinked[node] = -INFINITY;
    --count;
  }
  const auto average = static_cast<float>(log_sum_exp(unlinked) - portable_log(static_cast<float>(count)));
  for (float& own : score) own -= average;
}

}  // namespace stratawalk::ranking
