#include "host/complexes/chance.hpp"

#include <algorithm>
#include <set>

#include "host/complexes/ranking.hpp"
#include "host/complexes/rewire.hpp"

namespace stratawalk::complexes {
namespace {

/// A decoy counts against complexes that score up to this much more. Each network sets the scale of its
/// scores a little differently, and in a regular one, such as a path, thousands of equal sets would otherwise
/// all win.
constexpr double kScoreMargin = 1.05;
/// So few edges rewire into much the same graph, which says nothing.
constexpr std::size_t kMostEdgesOfToy = 20;
/// The length of a list must not depend on the user's random seed.
constexpr u64 kRewiringSeed = 1;

/// `decoys` has the scores of all the rewirings' lists, from the highest. `unseen` more are assumed.
std::size_t longest_within(double fdr, std::span<const Complex> list, std::span<const double> decoys,
                           int rewirings, int unseen) {
  std::size_t longest = 0, rivals = 0;
  for (std::size_t length = 1; length <= list.size(); ++length) {
    while (rivals < decoys.size() && decoys[rivals] * kScoreMargin >= list[length - 1].score) ++rivals;
    if (static_cast<double>(rivals + unseen) <= fdr * static_cast<double>(rewirings * length))
      longest = length;
  }
  return longest;
}

}  // namespace

std::size_t trusted_length(std::span<const Complex> list, const Graph& graph, const ComplexOptions& options,
                           Engine& engine, const RunOptions& run) {
  if (list.empty() || options.fdr == 1 || graph.arc_target.size() / 2 <= kMostEdgesOfToy) return list.size();
  RandomStream random(kRewiringSeed);
  std::vector<double> decoys;
  // Where degrees leave no choice, as in a network that is one clique, a complex survives rewiring, and is no
  // decoy.
  std::set<std::vector<NodeId>> listed;
  for (const Complex& one : list) listed.insert(one.members);
  // Counting one decoy more than were seen keeps the rate honest where few are. A short list then needs more
  // than one rewiring to prove itself, and gets them for as long as it could.
  for (int rewirings = 1;; ++rewirings) {
    const Graph decoy = rewired(graph, random);
    const Views views = make_views(decoy, options.ingredients.neighbours, engine, thread_count(run.threads));
    const Pool pool = grow_candidates(views, options.ingredients, engine, run);
    for (const Complex& one :
         rank_candidates(decoy, pool, merits(views, pool, options.ingredients, engine), options)) {
      if (!listed.contains(one.members)) decoys.push_back(one.score);
    }
    std::ranges::sort(decoys, std::greater());
    const std::size_t proven = longest_within(options.fdr, list, decoys, rewirings, 1);
    const bool is_hopeless = longest_within(options.fdr, list, decoys, rewirings, 0) == 0;
    if (proven > 0 || is_hopeless || rewirings * options.fdr >= 1) return proven;
  }
}

}  // namespace stratawalk::complexes
