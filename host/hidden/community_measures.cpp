#include "host/hidden/community_measures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "kernels/common/parallel.hpp"

namespace stratawalk::hidden {
namespace {

bool are_kin(const std::vector<HiddenCommunity>& communities, std::size_t a, std::size_t b) {
  if (communities[a].stratum != communities[b].stratum) return false;
  if (communities[a].level < communities[b].level) std::swap(a, b);
  while (communities[a].level > communities[b].level) a = *communities[a].parent;
  return a == b;
}

void add_hiddenness(std::vector<HiddenCommunity>& communities, u32 nodes) {
  // With labels in order of strength, a node's stronger communities come first in its list.
  std::vector<u32> by_strength(communities.size());
  std::iota(by_strength.begin(), by_strength.end(), 0);
  std::stable_sort(by_strength.begin(), by_strength.end(),
                   [&](u32 a, u32 b) { return communities[a].modularity > communities[b].modularity; });
  std::vector<Members> sorted;
  sorted.reserve(communities.size());
  for (const u32 position : by_strength) sorted.push_back(std::move(communities[position].members));
  const Cover cover = make_cover(nodes, sorted);

  for (std::size_t rank = 0; rank < sorted.size(); ++rank) {
    HiddenCommunity& community = communities[by_strength[rank]];
    community.members = std::move(sorted[rank]);
    double covered = 0;
    for (const NodeId node : community.members) {
      for (const u32 label : labels_of(cover, node)) {
        if (communities[by_strength[label]].modularity <= community.modularity) break;
        if (are_kin(communities, by_strength[label], by_strength[rank])) continue;
        ++covered;
        break;
      }
    }
    community.hiddenness =
        covered / static_cast<double>(community.members.size()) * (1 + std::exp(-community.modularity));
  }
}

}  // namespace

std::vector<HiddenCommunity> describe_communities(HirHide& hirhide, u32 nodes,
                                                  std::vector<FoundStratum>& strata) {
  std::vector<HiddenCommunity> communities;
  for (std::size_t stratum = 0; stratum < strata.size(); ++stratum) {
    Forest forest = std::move(strata[stratum].forest);
    const std::size_t base = communities.size();
    for (std::size_t first = 0, end = 0, level = 1; first < forest.parents.size(); first = end, ++level) {
      while (end < forest.parents.size() && (forest.parents[end] == kNone || forest.parents[end] < first))
        ++end;
      const std::vector<double> terms = hirhide.modularity_terms(
          make_cover(nodes, std::span(forest.communities).subspan(first, end - first)));
      for (std::size_t at = first; at < end; ++at) {
        HiddenCommunity& community = communities.emplace_back();
        community.members = std::move(forest.communities[at]);
        community.stratum = static_cast<int>(stratum + 1);
        community.level = static_cast<int>(level);
        if (forest.parents[at] != kNone) community.parent = base + forest.parents[at];
        community.modularity = terms[at - first];
        if (!forest.reproducibility.empty()) community.reproducibility = forest.reproducibility[at];
      }
    }
  }
  add_hiddenness(communities, nodes);
  return communities;
}

std::vector<double> best_matches(std::span<const Members> communities, const Cover& others, int threads) {
  struct alignas(64) Tally {
    std::vector<u32> shared;
    std::vector<u32> met;
  };
  std::vector<Tally> tallies(threads);
  std::vector<double> best(communities.size());
  parallel_for(threads, communities.size(), 64, [&](std::size_t position, int worker) {
    Tally& tally = tallies[worker];
    tally.shared.resize(others.count());
    tally.met.clear();
    const Members& members = communities[position];
    for (const NodeId node : members) {
      for (const u32 label : labels_of(others, node)) {
        if (tally.shared[label]++ == 0) tally.met.push_back(label);
      }
    }
    for (const u32 label : tally.met) {
      const double both = std::exchange(tally.shared[label], 0);
      const double either = static_cast<double>(members.size() + others.sizes[label]) - both;
      best[position] = std::max(best[position], both / either);
    }
  });
  return best;
}

}  // namespace stratawalk::hidden
