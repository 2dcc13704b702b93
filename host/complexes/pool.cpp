#include "host/complexes/pool.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace stratawalk::complexes {
namespace {

constexpr u32 kStartsPerNode = 3;
constexpr std::size_t kBatch = 1 << 14;
/// The first keeps a search at its first triple; the last is ClusterONE's measure.
constexpr std::array<double, kMostScales> kExponents{2, 1, 0.75, 0.5, 0.3, 0.15, 0};
constexpr u32 kFirstCoarseScale = 3;
constexpr double kNodeCost = 0.5;  // Times a typical node's strongest edge.

/// SplitMix64's finaliser. A set's hash is the sum over its nodes.
u64 scramble(u64 node) {
  u64 bits = (node + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

struct Starts {
  std::vector<Start> edges;
  std::vector<u32> copies;  ///< 2 where both ends chose the edge.
};

Starts choose_starts(const ThinGraph& graph) {
  const auto best_of = [&](u32 node) {
    const u32 first = graph.node_arcs[node];
    return std::span(graph.target)
        .subspan(first, std::min(kStartsPerNode, graph.node_arcs[node + 1] - first));
  };
  Starts starts;
  for (u32 node = 0; node < graph.strength.size(); ++node) {
    for (const u32 other : best_of(node)) {
      const bool mutual = std::ranges::count(best_of(other), node) != 0;
      if (mutual && other < node) continue;
      starts.edges.push_back({node, other});
      starts.copies.push_back(mutual ? 2 : 1);
    }
  }
  return starts;
}

Schedule make_schedule(const ThinGraph& graph, std::span<const double> exponents) {
  double strongest = 0;
  double nodes = 0;
  for (u32 node = 0; node < graph.strength.size(); ++node) {
    if (graph.node_arcs[node] == graph.node_arcs[node + 1]) continue;
    strongest += *std::max_element(graph.weight.begin() + graph.node_arcs[node],
                                   graph.weight.begin() + graph.node_arcs[node + 1]);
    ++nodes;
  }
  Schedule schedule{
      static_cast<u32>(exponents.size()), static_cast<u64>(kNodeCost * strongest / std::max(nodes, 1.0)), {}};
  for (u32 scale = 0; scale < schedule.scales; ++scale) {
    for (u32 size = 1; size <= kMostSize + 1; ++size) {
      schedule.size_factor[scale][size] = static_cast<float>(std::pow(size, -exponents[scale]));
    }
  }
  return schedule;
}

void replay(const Trail& trail, u32 scales, u32 copies, Members& members, Pool& pool) {
  members.clear();
  Support support;
  for (u32 scale = 0, move = 0; scale < scales; ++scale) {
    for (; move < trail.ends[scale]; ++move) {
      if (std::erase(members, trail.moves[move]) == 0) members.push_back(trail.moves[move]);
    }
    support.found += copies;
    if (scale >= kFirstCoarseScale) support.coarse += copies;
    if (scale + 1 == scales || trail.ends[scale + 1] != move) pool.add(members, std::exchange(support, {}));
  }
}

}  // namespace

void Pool::add(std::span<const NodeId> members, Support support) {
  if (members.size() < kLeastSize || members.size() > kMostSize) return;
  u64 hash = 0;
  for (const NodeId node : members) hash += scramble(node);
  const auto [place, is_new] = by_hash_.try_emplace(hash, sets_.count());
  if (is_new) {
    sets_.members.insert(sets_.members.end(), members.begin(), members.end());
    std::sort(sets_.members.begin() + sets_.begin.back(), sets_.members.end());
    sets_.begin.push_back(sets_.members.size());
    support_.emplace_back();
  }
  support_[place->second].found += support.found;
  support_[place->second].coarse += support.coarse;
}

Pool grow_candidates(const Views& views, const Ingredients& ingredients, Engine& engine,
                     const RunOptions& run) {
  const Starts starts = choose_starts(views.supported);
  const std::span<const double> all(kExponents);
  Pool pool;
  Members members;
  Progress progress{"searches", 0, 2 * starts.edges.size()};
  for (const ThinGraph* view : {&views.plain, &views.supported}) {
    const Schedule schedule =
        make_schedule(*view, ingredients.scales ? all : all.subspan(kFirstCoarseScale, 1));
    engine.load(*view);
    for (std::size_t first = 0; first < starts.edges.size(); first += kBatch) {
      const auto batch =
          std::span(starts.edges).subspan(first, std::min(kBatch, starts.edges.size() - first));
      const std::vector<Trail> trails = engine.search({batch.begin(), batch.end()}, schedule);
      for (std::size_t at = 0; at < trails.size(); ++at) {
        replay(trails[at], schedule.scales, starts.copies[first + at], members, pool);
      }
      progress.done += batch.size();
      if (run.on_progress) run.on_progress(progress);
    }
  }
  return pool;
}

}  // namespace stratawalk::complexes
