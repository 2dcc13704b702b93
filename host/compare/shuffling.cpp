#include "host/compare/shuffling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/core/random_stream.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk::comparing {
namespace {

/// A hub is judged by a sample of its partners, which bounds the work.
constexpr u32 kMostPartners = 64;
/// With so many shuffles as far apart, p is known well enough.
constexpr u32 kEnoughAsFar = 10;
constexpr u32 kFirstShuffles = 255, kGrowth = 8, kMostShuffles = 1U << 20;
/// Shuffling ends once the nodes that no shuffle has matched have this q.
constexpr double kSmallQ = 0.01;

/// One thread's memory.
class Tester {
 public:
  Tester(const Pooled& pooled, const Profiles& profiles, u64 random_seed)
      : pooled_(pooled),
        profiles_(profiles),
        random_seed_(random_seed),
        dense_(pooled.network.node_names.size()) {}

  /// Goes on up to so many shuffles in all.
  void test(NodeId node, u32 most_shuffles, Verdict& verdict) {
    if (!choose_partners(node)) {
      verdict.shuffles = verdict.as_far = kEnoughAsFar;
      return;
    }
    compare_walks(node);
    constexpr double kRounding = 1e-6;  // The same deal in another order must count as just as far.
    verdict.distance = distance();
    RandomStream random(random_seed_, u64{node} << 32 | most_shuffles);
    for (; verdict.shuffles < most_shuffles && verdict.as_far < kEnoughAsFar; ++verdict.shuffles) {
      for (auto left = static_cast<u32>(partners_.size()); left > 1; --left)
        std::swap(contrast_[left - 1], contrast_[random.below(left)]);
      const double dealt = distance();
      verdict.squares += dealt * dealt;
      verdict.as_far += dealt >= verdict.distance - kRounding ? 1 : 0;
    }
  }

 private:
  /// Returns whether the two networks give it other partners.
  bool choose_partners(NodeId node) {
    std::vector<u32> arcs(pooled_.first_arc(node + 1) - pooled_.first_arc(node));
    std::iota(arcs.begin(), arcs.end(), pooled_.first_arc(node));
    if (arcs.size() > kMostPartners) keep_sample(node, arcs);
    const auto count_on = [&](Sides side) {
      return static_cast<float>(
          std::ranges::count_if(arcs, [&](u32 arc) { return (pooled_.arc_sides[arc] & side) != 0; }));
    };
    const float first = count_on(kFirst), other = count_on(kOther);
    partners_.clear();
    contrast_.fill(0);
    for (const u32 arc : arcs) {
      const u8 sides = pooled_.arc_sides[arc];
      contrast_[partners_.size()] =
          ((sides & kFirst) != 0 ? 1 / first : 0) - ((sides & kOther) != 0 ? 1 / other : 0);
      partners_.push_back(pooled_.network.arc_target[arc]);
    }
    return std::ranges::any_of(arcs, [&](u32 arc) { return pooled_.arc_sides[arc] != kBoth; });
  }

  /// As many as may be from each of the three kinds of partner, so that a network with few keeps them.
  void keep_sample(NodeId node, std::vector<u32>& arcs) const {
    std::array<u32, kBoth + 1> seen{};
    std::vector<std::pair<u32, u32>> by_turn;
    for (const u32 at : RandomStream(random_seed_, u64{node} << 32).permutation(arcs.size()))
      by_turn.emplace_back(seen[pooled_.arc_sides[arcs[at]]]++, arcs[at]);
    std::ranges::sort(by_turn);
    arcs.resize(kMostPartners);
    for (u32 at = 0; at < kMostPartners; ++at) arcs[at] = by_turn[at].second;
  }

  /// Each pair's likeness is the cosine of their walks, without the node itself, less the mean of all pairs.
  void compare_walks(NodeId node) {
    const std::size_t count = partners_.size();
    likeness_.assign(count * kMostPartners, 0);
    double sum = 0;
    for (std::size_t one = 1; one < count; ++one) {
      for (const Profiles::Entry entry : profiles_.of(partners_[one])) dense_[entry.node] += entry.value;
      dense_[node] = 0;
      for (std::size_t other = 0; other < one; ++other) {
        float dot = 0;
        for (const Profiles::Entry entry : profiles_.of(partners_[other]))
          dot += dense_[entry.node] * entry.value;
        sum += likeness_[one * kMostPartners + other] = dot;
      }
      for (const Profiles::Entry entry : profiles_.of(partners_[one])) dense_[entry.node] = 0;
    }
    const auto mean = static_cast<float>(2 * sum / static_cast<double>(count * (count - 1)));
    for (std::size_t one = 1; one < count; ++one) {
      for (std::size_t other = 0; other < one; ++other) likeness_[one * kMostPartners + other] -= mean;
    }
  }

  double distance() const {
    // Each column is summed on its own, which fills vectors and still rounds alike on every machine.
    std::array<float, kMostPartners> columns{};
    for (std::size_t one = 1; one < partners_.size(); ++one) {
      const float* const row = &likeness_[one * kMostPartners];
      const float own = contrast_[one];
      for (std::size_t other = 0; other < one; ++other) columns[other] += own * row[other];
    }
    return std::inner_product(columns.begin(), columns.begin() + partners_.size(), contrast_.begin(), 0.0);
  }

  const Pooled& pooled_;
  const Profiles& profiles_;
  u64 random_seed_;
  std::vector<float> dense_;  // Zero between pairs.
  std::vector<NodeId> partners_;
  /// Each partner's share of the node's partners in the first network, less that in the other.
  std::array<float, kMostPartners> contrast_{};
  std::vector<float> likeness_;  // The lower triangle.
};

}  // namespace

void Profiles::add(const Community& walk) {
  // A seed's own score would outweigh all that it says about its surroundings, so it gets the best of the
  // others'.
  const auto best = std::ranges::find(walk.members, false, &Member::is_seed);
  const float most = best == walk.members.end() ? 1 : best->score;
  float total = 0;
  for (const Member& member : walk.members) total += std::min(most, member.score);
  Entry* entry = &entries_[std::size_t{std::ranges::find_if(walk.members, &Member::is_seed)->node} * kWidth];
  for (const Member& member : walk.members)
    *entry++ = {member.node, std::sqrt(std::min(most, member.score) / total)};
}

// Only the nodes that few shuffles have matched go on to more, so the work is about the same however many
// differ.
std::vector<Verdict> test_by_shuffling(const Pooled& pooled, const Profiles& profiles,
                                       std::span<const NodeId> nodes, const RunOptions& run) {
  constexpr std::size_t kShufflesInStep = 1 << 19;
  const int threads = thread_count(run.threads);
  std::vector<Tester> testers(threads, Tester(pooled, profiles, run.random_seed));
  std::vector<Verdict> verdicts(nodes.size());
  std::vector<u32> open(nodes.size());
  std::iota(open.begin(), open.end(), 0);
  for (u32 most = kFirstShuffles; !open.empty() && most <= kMostShuffles; most *= kGrowth) {
    const std::size_t step = std::max<std::size_t>(threads, kShufflesInStep / most);
    for (std::size_t first = 0; first < open.size(); first += step) {
      if (run.on_progress) run.on_progress({"tests", first, open.size()});
      parallel_for(threads, std::min(step, open.size() - first), 1, [&](std::size_t at, int worker) {
        testers[worker].test(nodes[open[first + at]], most, verdicts[open[first + at]]);
      });
    }
    std::erase_if(open, [&](u32 at) { return verdicts[at].as_far >= kEnoughAsFar; });
    const auto unmatched = std::ranges::count_if(open, [&](u32 at) { return verdicts[at].as_far == 0; });
    if (static_cast<double>(nodes.size()) <= kSmallQ * most * static_cast<double>(unmatched)) break;
  }
  return verdicts;
}

}  // namespace stratawalk::comparing
