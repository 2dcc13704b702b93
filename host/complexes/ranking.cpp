#include "host/complexes/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "host/complexes/subgraph.hpp"
#include "host/core/hiddenness.hpp"

namespace stratawalk::complexes {
namespace {

/// One view's measures of a set, as ratios.
struct Shape {
  Shape(const Measures& measures, double size) {
    const double inner = std::max(1.0, static_cast<double>(measures.inner));
    const double mean_hold = inner / size;
    density = mean_hold / (size - 1) / kUnitWeight;
    cohesion = inner / std::max(1.0, static_cast<double>(measures.volume));
    weakest = static_cast<double>(measures.weakest_hold) / mean_hold;
    outsiders = static_cast<double>(measures.outside_power) * kUnitWeight / (mean_hold * mean_hold);
  }

  double density;
  double cohesion;   ///< The share of the members' strength that stays inside.
  double weakest;    ///< The least hold of a member, where the mean member's is 1.
  double outsiders;  ///< The sum of outsiders' squared holds, on that scale.
};

/// A score's logarithm is a sum of terms with these weights. They were fitted to curated complexes, and
/// docs/quality.md gives the result on each network when it was left out.
namespace weight {
constexpr double kBase = 0.5;  // Only sets the scale, so that a good score is 1 or more.
constexpr double kTimesFound = 0.17, kCoarseShare = 0.82;
constexpr double kDensity = 1.47, kSize = 0.9, kLooseTree = 1;
constexpr double kWeakestMember = 0.77, kOutsiders = 0.37;
constexpr double kSupportedCohesion = 0.21, kHighCohesion = 1.03, kAnyCohesion = 0.41;
constexpr double kSharedMembers = 0.35, kSquaredOverlaps = 1.29;
}  // namespace weight

double merit(const Shape& plain, const Shape& supported, Support support, double size,
             const Ingredients& use) {
  double sum = weight::kBase;
  if (use.support)
    sum +=
        weight::kTimesFound * std::log(support.found) + weight::kCoarseShare * support.coarse / support.found;
  if (use.density) sum += weight::kDensity * std::log(plain.density) + weight::kSize * std::log(size);
  if (use.boundary)
    sum += weight::kWeakestMember * plain.weakest - weight::kOutsiders * std::log1p(plain.outsiders);
  if (use.cohesion) {
    // A set that keeps to itself gains. Below that, the last term gives back some of what the boundary
    // took for many scattered partners, which well-studied proteins have.
    constexpr double kHigh = 0.25, kLeast = 0.02;
    sum += weight::kSupportedCohesion * std::log(supported.cohesion) +
           weight::kHighCohesion * std::log(std::max(plain.cohesion, kHigh)) -
           weight::kAnyCohesion * std::log(std::max(plain.cohesion, kLeast));
  }
  return sum;
}

/// Nearly every set in a random graph is a tree, so a tree loses by the share of its members' weight that
/// leaves it.
double tree_penalty(const Subgraph& subgraph) {
  if (subgraph.arcs > 2 * (subgraph.neighbours.size() - 1)) return 0;
  return weight::kLooseTree *
         (1 - static_cast<double>(subgraph.inner) / static_cast<double>(subgraph.volume));
}

/// How a candidate overlaps the first `compared` of the list. Each part only grows with the list.
struct Repetition {
  u32 compared = 0;
  u32 shared = 0;            ///< Members in common, summed.
  double nearest = 0;        ///< The largest Jaccard similarity.
  double squares = 0;        ///< The sum of their squares.
  double densest_whole = 0;  ///< The most weight for each pair among those that it is a part of.

  double penalty(double size) const {
    return weight::kSharedMembers * shared / size + weight::kSquaredOverlaps * squares;
  }
};

/// Large, and hardly more than a tree: a bait with its preys.
bool is_stringy(const Subgraph& subgraph) {
  constexpr double kMostSmallSize = 12, kLeastMeanDegree = 2.5;
  const auto size = static_cast<double>(subgraph.neighbours.size());
  return size > kMostSmallSize && subgraph.arcs < kLeastMeanDegree * size;
}

void add_hiddenness(std::vector<Complex>& list, std::span<const double> modularity, u32 nodes) {
  SetIndex usual(nodes);
  for (const Complex& complex : list) {
    if (complex.score >= kGoodScore) usual.add(complex.members);
  }
  for (std::size_t at = 0; at < list.size(); ++at)
    list[at].hiddenness = hiddenness(list[at].members, modularity[at], usual, modularity);
}

}  // namespace

std::vector<double> merits(const Views& views, const Pool& pool, const Ingredients& ingredients,
                           Engine& engine) {
  engine.load(views.plain);
  const std::vector<Measures> plain = engine.measure(pool.sets());
  engine.load(views.supported);
  const std::vector<Measures> supported = engine.measure(pool.sets());
  std::vector<double> result(plain.size());
  for (u32 set = 0; set < result.size(); ++set) {
    const auto size = static_cast<double>(pool.members(set).size());
    result[set] = merit({plain[set], size}, {supported[set], size}, pool.support(set), size, ingredients);
  }
  return result;
}

std::vector<Complex> rank_candidates(const Graph& graph, const Pool& pool, std::span<const double> merits,
                                     const ComplexOptions& options) {
  const std::vector<u64> strength = strengths(graph);
  const auto total = static_cast<double>(std::accumulate(strength.begin(), strength.end(), u64{0}));
  // A value in the queue is an upper bound, which is brought up to date when it comes to the top.
  std::vector<std::pair<double, u32>> bounds(merits.size());
  for (u32 set = 0; set < merits.size(); ++set) bounds[set] = {merits[set], ~set};
  std::priority_queue queue(std::less<std::pair<double, u32>>{}, std::move(bounds));
  std::vector<Repetition> repetitions(merits.size());
  std::vector<double> as_tree(merits.size());  // 0 until a set first comes to the top.
  SetIndex listed(graph.node_count());
  std::vector<Complex> list;
  std::vector<double> modularity, pair_weights;
  // Hiddenness refers to all that score well, so those are listed, however few are asked for.
  while (!queue.empty() && (std::ssize(list) < options.top || std::exp(queue.top().first) >= kGoodScore)) {
    const auto [bound, tie] = queue.top();
    queue.pop();
    const u32 set = ~tie;
    const std::span<const NodeId> members = pool.members(set);
    const auto size = static_cast<double>(members.size());
    Repetition& repetition = repetitions[set];
    const auto count_overlap = [&](u32 other, u32 shared) {
      const double jaccard = shared / (size + listed.size_of(other) - shared);
      repetition.shared += shared;
      repetition.nearest = std::max(repetition.nearest, jaccard);
      repetition.squares += jaccard * jaccard;
      if (shared == members.size())
        repetition.densest_whole = std::max(repetition.densest_whole, pair_weights[other]);
    };
    listed.for_overlaps(members, count_overlap, std::exchange(repetition.compared, list.size()));
    if (repetition.nearest > options.max_overlap) continue;
    const auto current_value = [&] {
      return merits[set] - as_tree[set] - (options.ingredients.novelty ? repetition.penalty(size) : 0);
    };
    std::optional<Subgraph> subgraph;
    if (current_value() >= bound) {
      subgraph.emplace(graph, strength, members);
      if (!subgraph->is_connected() || is_stringy(*subgraph)) continue;
      // A part that is no denser than its whole, such as a triple in a clique, is one of many like it.
      if (options.ingredients.novelty && subgraph->pair_weight() <= repetition.densest_whole) continue;
      if (options.ingredients.density) as_tree[set] = tree_penalty(*subgraph);
    }
    const double value = current_value();
    if (value < bound) {
      queue.emplace(value, tie);
      continue;
    }
    listed.add(members);
    pair_weights.push_back(subgraph->pair_weight());
    Complex& complex = list.emplace_back();
    complex.members.assign(members.begin(), members.end());
    complex.rank = list.size();
    complex.score = std::exp(value);
    complex.found = pool.support(set).found;
    complex.density = subgraph->density();
    const double share = static_cast<double>(subgraph->volume) / total;
    modularity.push_back(static_cast<double>(subgraph->inner) / total - share * share);
  }
  add_hiddenness(list, modularity, graph.node_count());
  if (options.top > 0 && std::ssize(list) > options.top) list.resize(options.top);
  return list;
}

}  // namespace stratawalk::complexes
