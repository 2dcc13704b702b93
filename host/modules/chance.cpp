#include "host/modules/chance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratawalk::modules {
namespace {

/// In a sparse network any edge counts in full. In a dense one, where nearly every pair may have some weight,
/// only as many do as this for each node, and the others by their weight against the lightest of those.
constexpr std::size_t kFullArcsOfNode = 20;

double least_full_weight(const Graph& graph) {
  if (graph.arc_weight.empty()) return 1;
  std::vector<u32> weights = graph.arc_weight;
  const std::size_t last = std::min(weights.size(), kFullArcsOfNode * graph.node_count()) - 1;
  std::ranges::nth_element(weights, weights.begin() + static_cast<std::ptrdiff_t>(last), std::greater<>());
  return weights[last];
}

}  // namespace

double log_rarity(double edges, double pairs, double chance) {
  if (pairs <= 0 || edges <= chance * pairs || chance >= 1) return 0;
  const double share = std::min(1.0, edges / pairs);
  return pairs * (share * std::log(share / chance) +
                  (share < 1 ? (1 - share) * std::log((1 - share) / (1 - chance)) : 0));
}

double Evidence::surprise() const {
  return log_rarity(edges, pairs, chance) - choices;
}

NullModel::NullModel(const Network& network, int threads)
    : graph_(sum_layers(network, threads)),
      full_weight_(least_full_weight(graph_)),
      degree_(graph_.node_count()),
      log_rivals_(graph_.node_count()) {
  for (NodeId node = 0; node < degree_.size(); ++node) {
    for (u32 arc = graph_.node_arcs[node]; arc < graph_.node_arcs[node + 1]; ++arc)
      degree_[node] += worth(arc);
    volume_ += degree_[node];
    log_factorial_.push_back(log_factorial_.back() + std::log(node + 1.0));
  }
  // Another node would do as well in a member's place if its degree is no higher. One of a lower degree is
  // less likely to have the two or more edges that it then needs, by the square of their ratio.
  std::vector<NodeId> rising(degree_.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, [&](NodeId node) { return degree_[node]; });
  double squares = 0;
  for (std::size_t first = 0, end = 0; first < rising.size(); first = end) {
    const double degree = degree_[rising[first]];
    for (; end < rising.size() && degree_[rising[end]] == degree; ++end) squares += degree * degree;
    const double log_rivals = degree > 0 ? std::log(squares / (degree * degree)) : 0;
    for (std::size_t at = first; at < end; ++at) log_rivals_[rising[at]] = log_rivals;
  }
}

Evidence NullModel::weigh(std::span<const NodeId> members, std::vector<u8>& marks) const {
  const auto size = static_cast<double>(members.size());
  Evidence evidence{.pairs = size * (size - 1) / 2};
  for_each_edge(members, marks, [&](NodeId, NodeId, double own) {
    evidence.edges += own;
    ++evidence.joined;
  });
  double sum = 0, squares = 0, choices = -log_factorial_[members.size()];
  for (const NodeId node : members) {
    sum += degree_[node];
    squares += degree_[node] * degree_[node];
    // A member's degree could have been low by luck too, which as in Fisher's method is worth 1 on average.
    choices += log_rivals_[node] + 1;
  }
  evidence.chance = (sum * sum - squares) / (2 * volume_ * evidence.pairs);
  evidence.choices = std::max(0.0, choices);
  return evidence;
}

}  // namespace stratawalk::modules
