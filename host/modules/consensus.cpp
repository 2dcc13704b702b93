#include "host/modules/consensus.hpp"

#include "kernels/common/parallel.hpp"

namespace stratawalk::modules {
namespace {

/// A member must be in over a third of the like communities. Cores are small, so a complex is often a little
/// more than most of its seeds find.
constexpr double kLeastShare = 0.34;
constexpr std::size_t kSmallestModule = 3, kLeastSupport = 2;
/// So many members speak for a larger set, which keeps the work linear in its size.
constexpr std::size_t kMostAsked = 48;

/// One thread's memory, which is all zero between sets.
class Poll {
 public:
  Poll(const Scanned& scan, std::size_t nodes) : scan_(scan), is_member_(nodes), votes_(nodes) {}

  /// Empty if too few communities are like it.
  std::vector<NodeId> consensus_of(std::span<const NodeId> community) {
    std::vector<NodeId> voted;
    std::size_t voters = 0;
    ask_members(community, [&](NodeId, u32 other, double similarity) {
      if (similarity < kAlike) return;
      ++voters;
      for (const NodeId node : scan_.members(other)) {
        if (votes_[node]++ == 0) voted.push_back(node);
      }
    });
    std::erase_if(voted, [&](NodeId node) {
      return std::exchange(votes_[node], 0) < kLeastShare * static_cast<double>(voters);
    });
    if (voters < kLeastSupport || voted.size() < kSmallestModule) return {};
    std::ranges::sort(voted);
    return voted;
  }

  /// 0 if too few of its members' communities are like it.
  double agreement_with(std::span<const NodeId> set) {
    double sum = 0, best = 0;
    std::size_t supporters = 0;
    NodeId last = ~NodeId{0};
    ask_members(set, [&](NodeId member, u32, double similarity) {
      // Of a member's nested levels, the one that is most like the set counts.
      if (std::exchange(last, member) != member) best = 0;
      supporters += best < kAlike && similarity >= kAlike ? 1 : 0;
      sum += std::max(0.0, similarity - best);
      best = std::max(best, similarity);
    });
    return supporters < kLeastSupport ? 0 : sum / static_cast<double>(std::min(set.size(), kMostAsked));
  }

 private:
  /// `visit(member, a community of its own, that one's similarity to the set)`
  template <class Visit>
  void ask_members(std::span<const NodeId> set, const Visit& visit) {
    for (const NodeId node : set) is_member_[node] = 1;
    const std::size_t asked = std::min(set.size(), kMostAsked);
    for (std::size_t at = 0; at < asked; ++at) {
      const NodeId member = set[at * set.size() / asked];
      scan_.for_each_of(member, [&](u32 own) {
        std::size_t shared = 0;
        for (const NodeId node : scan_.members(own)) shared += is_member_[node];
        visit(member, own, jaccard(shared, set.size(), scan_.members(own).size()));
      });
    }
    for (const NodeId node : set) is_member_[node] = 0;
  }

  const Scanned& scan_;
  std::vector<u8> is_member_;
  std::vector<u16> votes_;
};

}  // namespace

std::vector<Consensus> find_consensus(const Scanned& scan, std::size_t nodes, const RunOptions& run) {
  constexpr std::size_t kSetsAtATime = 64, kSetsBetweenReports = 1 << 16;
  const int threads = thread_count(run.threads);
  std::vector<Poll> polls(threads, Poll(scan, nodes));
  std::vector<Consensus> all(scan.size());
  for (std::size_t first = 0; first < all.size(); first += kSetsBetweenReports) {
    if (run.on_progress) run.on_progress({"communities merged", first, all.size()});
    const std::size_t count = std::min(kSetsBetweenReports, all.size() - first);
    parallel_for(threads, count, kSetsAtATime, [&](std::size_t at, int worker) {
      all[first + at].members = polls[worker].consensus_of(scan.members(static_cast<u32>(first + at)));
    });
  }
  std::erase_if(all, [](const Consensus& one) { return one.members.empty(); });
  std::ranges::sort(all, {}, &Consensus::members);
  const auto are_equal = [](const Consensus& one, const Consensus& other) {
    return one.members == other.members;
  };
  all.erase(std::unique(all.begin(), all.end(), are_equal), all.end());
  parallel_for(threads, all.size(), kSetsAtATime, [&](std::size_t at, int worker) {
    all[at].agreement = polls[worker].agreement_with(all[at].members);
  });
  std::erase_if(all, [](const Consensus& one) { return one.agreement == 0; });
  return all;
}

}  // namespace stratawalk::modules
