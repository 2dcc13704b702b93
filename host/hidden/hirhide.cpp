#include "host/hidden/hirhide.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

#include "kernels/common/random.hpp"

namespace stratawalk::hidden {
namespace {

/// Refinement stops early once a round leaves every stratum this close to what it was.
constexpr double kSettled = 0.99;
/// It also stops after this many rounds that bring no better sum of modularities.
constexpr int kPatience = 6;

/// Strata cut across each other when their nesting is under this; unrelated ones have about 0.
constexpr double kCrossing = 0.03;

enum Purpose : u32 { kDetect, kWeaken, kSplit, kRound, kLastSplit };

Cover leaves_of(const Forest& forest, u32 nodes) {
  std::vector<bool> is_parent(forest.communities.size());
  for (const u32 parent : forest.parents) {
    if (parent != kNone) is_parent[parent] = true;
  }
  std::vector<Members> leaves;
  for (std::size_t at = 0; at < is_parent.size(); ++at) {
    if (!is_parent[at]) leaves.push_back(forest.communities[at]);
  }
  std::sort(leaves.begin(), leaves.end(), is_larger);
  return make_cover(nodes, leaves);
}

bool is_settled(const Cover& before, const Cover& after) {
  if (before == after) return true;
  return before.is_partition() && after.is_partition() && compare(before, after).rand >= kSettled;
}

}  // namespace

/// A stratum, with what weakening it takes.
struct HirHide::Candidate : FoundStratum {
  std::optional<Cover> leaves;
  CoverWeights original_weights;

  const Cover& to_weaken() const { return leaves ? *leaves : roots; }
};

u64 derive_key(u64 key, u32 a, u32 b) {
  const RandomWords words = random_words(key, a, b, 0, 1);
  return u64{words.x} << 32 | words.y;
}

HirHide::HirHide(const Graph& graph, const HiddenOptions& options, const Placement& placement,
                 std::function<void()> on_detection)
    : options_(options),
      nodes_(graph.node_count()),
      engine_(make_engine(graph, placement)),
      detector_(make_detector(*engine_, graph, options, placement)),
      on_detection_(std::move(on_detection)) {
  for (NodeId node = 0; node < nodes_; ++node) {
    if (graph.node_arcs[node] != graph.node_arcs[node + 1]) ++connected_nodes_;
  }
}

std::vector<FoundStratum> HirHide::find_strata(int count, u64 key) {
  const auto summed_modularity = [](const auto& strata) {
    double sum = 0;
    for (const FoundStratum& stratum : strata) sum += stratum.modularity;
    return sum;
  };
  std::vector<Candidate> strata;
  strata.reserve(count);
  for (int index = 0; index < count; ++index) {
    strata.push_back(find_stratum(strata, index, derive_key(derive_key(key, kRound, 0), index)));
    // The whole graph is never weakened, so nothing can lie behind it.
    const std::vector<u32>& sizes = strata[0].to_weaken().sizes;
    if (sizes.size() == 1 && sizes[0] >= connected_nodes_) return std::vector<FoundStratum>(count, strata[0]);
  }
  std::vector<FoundStratum> best(strata.begin(), strata.end());
  bool settled = count == 1;
  for (int round = 1, best_round = 0; round <= std::min(options_.rounds, best_round + kPatience) && !settled;
       ++round) {
    settled = true;
    for (int index = 0; index < count; ++index) {
      Candidate found = find_stratum(strata, index, derive_key(derive_key(key, kRound, round), index));
      settled = settled && is_settled(strata[index].to_weaken(), found.to_weaken());
      strata[index] = std::move(found);
    }
    if (summed_modularity(strata) > summed_modularity(best)) {
      best.assign(strata.begin(), strata.end());
      best_round = round;
    }
  }
  std::stable_sort(best.begin(), best.end(),
                   [](const FoundStratum& a, const FoundStratum& b) { return a.modularity > b.modularity; });
  return best;
}

void HirHide::subdivide(std::vector<FoundStratum>& strata, u64 key) {
  if (options_.weaken_at == WeakenAt::leaves) return;
  weaken_for_each(strata, key, [&](u32 index, u64 its_key) {
    strata[index].forest = grow_forest(strata[index].roots, its_key);
  });
}

void HirHide::for_each_graph(const std::vector<FoundStratum>& strata, u64 key,
                             const std::function<void(std::size_t, const Graph&)>& visit) {
  weaken_for_each(strata, key, [&](u32 index, u64) { visit(index, engine_->download()); });
}

void HirHide::weaken_for_each(const std::vector<FoundStratum>& strata, u64 key,
                              const std::function<void(u32, u64)>& work) {
  std::vector<Candidate> others;
  if (options_.subdivide_on != SubdivideOn::original && strata.size() > 1) {
    for (const FoundStratum& stratum : strata) others.push_back(assess(stratum));
  }
  for (u32 index = 0; index < strata.size(); ++index) {
    const u64 stratum_key = derive_key(key, kLastSplit, index);
    weaken_for_splitting(others, index, strata[index].roots, stratum_key);
    work(index, stratum_key);
  }
}

HirHide::Candidate HirHide::find_stratum(const std::vector<Candidate>& strata, std::size_t index, u64 key) {
  on_detection_();
  weaken_where(strata, key, [&](std::size_t other) { return other != index; });
  FoundStratum found;
  found.roots = detector_->detect(derive_key(key, kDetect));
  if (options_.weaken_at == WeakenAt::leaves) {
    weaken_for_splitting(strata, index, found.roots, key);
    found.forest = grow_forest(found.roots, key);
  }
  return assess(std::move(found));
}

HirHide::Candidate HirHide::assess(FoundStratum stratum) {
  engine_->restore();
  Candidate candidate{std::move(stratum), std::nullopt, {}};
  candidate.original_weights = engine_->measure(candidate.roots);
  const std::vector<double> terms = candidate.roots.is_partition()
                                        ? modularity_terms(candidate.original_weights)
                                        : modularity_terms(without_overlaps(candidate.roots));
  candidate.modularity = std::accumulate(terms.begin(), terms.end(), 0.0);
  if (options_.weaken_at == WeakenAt::leaves) {
    candidate.leaves = leaves_of(candidate.forest, nodes_);
    candidate.original_weights = engine_->measure(*candidate.leaves);
  }
  return candidate;
}

void HirHide::weaken_for_splitting(const std::vector<Candidate>& strata, std::size_t index,
                                   const Cover& roots, u64 key) {
  // Weakening a stratum that shares communities with this one would erase what is sought.
  weaken_where(strata, key, [&](std::size_t other) {
    if (other == index || options_.subdivide_on == SubdivideOn::original) return false;
    return options_.subdivide_on == SubdivideOn::weakened ||
           compare(roots, strata[other].roots).nesting < kCrossing;
  });
}

/// Makes the working graph the original with the chosen strata weakened in turn.
void HirHide::weaken_where(const std::vector<Candidate>& strata, u64 key,
                           const std::function<bool(std::size_t)>& is_chosen) {
  engine_->restore();
  bool is_original = true;
  for (u32 other = 0; other < strata.size(); ++other) {
    if (!is_chosen(other)) continue;
    const Cover& cover = strata[other].to_weaken();
    const CoverWeights weights = is_original ? strata[other].original_weights : engine_->measure(cover);
    engine_->weaken(cover, weakening_factors(cover, weights), options_.weaken == Weakening::sample,
                    derive_key(key, kWeaken, other));
    is_original = false;
  }
}

/// The ratio of a community's density outwards to its density inside.
std::vector<u32> HirHide::weakening_factors(const Cover& cover, const CoverWeights& weights) const {
  std::vector<u32> factors(cover.count(), kWholeFactor);
  for (u32 label = 0; label < cover.count(); ++label) {
    const u32 size = cover.sizes[label];
    if (size >= connected_nodes_ || weights.inner[label] == 0) continue;
    const double inside = weights.inner[label] / (size - 1.0);
    const double outwards =
        (weights.volume[label] - weights.inner[label]) / static_cast<double>(connected_nodes_ - size);
    const double factor = options_.weaken == Weakening::remove ? 0 : std::min(1.0, outwards / inside);
    factors[label] = static_cast<u32>(std::ceil(factor * kWholeFactor));
  }
  return factors;
}

std::vector<double> HirHide::modularity_terms(const Cover& cover) {
  engine_->restore();
  return modularity_terms(engine_->measure(cover));
}

std::vector<double> HirHide::modularity_terms(const CoverWeights& weights) const {
  const double total = engine_->original_volume();
  std::vector<double> terms(weights.inner.size());
  for (std::size_t label = 0; label < terms.size(); ++label) {
    const double share = weights.volume[label] / total;
    terms[label] = weights.inner[label] / total - share * share;
  }
  return terms;
}

/// Subdivides level by level, on the engine's working graph.
Forest HirHide::grow_forest(const Cover& roots, u64 key) {
  Forest forest;
  std::vector<u32> to_split;
  // Only overlapping parents can have the same child.
  const auto by_members = [&](u32 a, u32 b) {
    return is_larger(forest.communities[a], forest.communities[b]);
  };
  std::set<u32, decltype(by_members)> distinct(by_members);
  const std::size_t split_size = options_.split_size;
  const auto add_family = [&](std::vector<Members> family, u32 parent) {
    const auto first = static_cast<u32>(forest.communities.size());
    std::size_t members = 0;
    std::sort(family.begin(), family.end(), is_larger);
    for (Members& child : family) {
      if (child.size() < kLeastMembers) break;
      if (parent != kNone && child.size() == forest.communities[parent].size()) continue;
      forest.communities.push_back(std::move(child));
      if (!roots.is_partition() && !distinct.insert(forest.parents.size()).second) {
        forest.communities.pop_back();
        continue;
      }
      forest.parents.push_back(parent);
      members += forest.communities.back().size();
    }
    const auto end = static_cast<u32>(forest.communities.size());
    const bool mean_is_large = members >= (end - first) * split_size;
    for (u32 child = first; child < end; ++child) {
      // Many tiny siblings do not keep a large community whole.
      if (mean_is_large || forest.communities[child].size() >= split_size) to_split.push_back(child);
    }
  };

  add_family(members_of(roots), kNone);
  for (int level = 1; level != options_.levels && !to_split.empty(); ++level) {
    const std::vector<u32> positions = std::exchange(to_split, {});
    std::vector<Members> parents;
    parents.reserve(positions.size());
    for (const u32 position : positions) parents.push_back(forest.communities[position]);
    std::vector<std::vector<Members>> families = detector_->split(parents, derive_key(key, kSplit, level));
    for (std::size_t at = 0; at < positions.size(); ++at) add_family(std::move(families[at]), positions[at]);
  }
  return forest;
}

}  // namespace stratawalk::hidden
