// Candidates are taken from the best supported on. Each must be a surprise given those before it: a part of
// one must be denser than that, and any other must be dense in the pairs that none has explained.
#include "host/modules/selection.hpp"

#include <cmath>
#include <numeric>

#include "host/core/set_index.hpp"
#include "host/modules/chance.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk::modules {
namespace {

/// A candidate with this share of its members in a larger module is a part of it.
constexpr double kShareOfPart = 0.6;

/// Benjamini and Hochberg's rule, on the expected numbers of sets as good.
double least_surprise(const std::vector<Evidence>& all, double fdr) {
  if (fdr == 1) return -HUGE_VAL;
  std::vector<double> surprises(all.size());
  std::ranges::transform(all, surprises.begin(), &Evidence::surprise);
  std::ranges::sort(surprises, std::greater<>());
  double least = HUGE_VAL;
  for (std::size_t rank = 1; rank <= surprises.size(); ++rank) {
    if (surprises[rank - 1] >= -std::log(fdr * static_cast<double>(rank))) least = surprises[rank - 1];
  }
  return least;
}

class Selection {
 public:
  Selection(const NullModel& null_model, std::size_t nodes, const ModuleOptions& options,
            double least_surprise)
      : null_model_(null_model),
        options_(options),
        least_surprise_(least_surprise),
        index_(nodes),
        marks_(nodes) {}

  /// Returns whether it is taken.
  bool offer(std::span<const NodeId> members, const Evidence& evidence) {
    if (evidence.surprise() < least_surprise_ || !adds_to_the_list(members, evidence)) return false;
    index_.add(members);
    densities_.push_back(evidence.edges / evidence.pairs);
    return true;
  }

 private:
  bool adds_to_the_list(std::span<const NodeId> members, const Evidence& evidence) {
    bool repeats = false;
    double explained_pairs = 0;
    u32 met = 0, host = 0, in_host = 0;
    index_.for_overlaps(members, [&](u32 other, u32 shared) {
      repeats |= jaccard(shared, members.size(), index_.size_of(other)) >= options_.max_overlap;
      explained_pairs += shared * (shared - 1.0) / 2;
      ++met;
      if (shared < in_host || (shared == in_host && index_.size_of(other) >= index_.size_of(host))) return;
      host = other;
      in_host = shared;
    });
    if (repeats || met == 0 || options_.fdr == 1) return !repeats;
    if (index_.size_of(host) > members.size() &&
        in_host >= kShareOfPart * static_cast<double>(members.size())) {
      const double rarity =
          log_rarity(evidence.edges, evidence.pairs, std::max(evidence.chance, densities_[host]));
      return rarity - null_model_.log_choices(index_.size_of(host), in_host) >= -std::log(options_.fdr);
    }
    return has_new_edges(members, evidence, explained_pairs, met);
  }

  bool has_new_edges(std::span<const NodeId> members, const Evidence& evidence, double explained_pairs,
                     u32 met) {
    double new_edges = 0;
    null_model_.for_each_edge(members, marks_, [&](NodeId one, NodeId other, double worth) {
      const std::vector<u32>&of_one = index_.holders(one), &of_other = index_.holders(other);
      if (std::ranges::find_first_of(of_one, of_other) == of_one.end()) new_edges += worth;
    });
    // Its members in a listed module come as one choice.
    const auto size = static_cast<double>(members.size());
    const auto held = static_cast<double>(
        std::ranges::count_if(members, [&](NodeId node) { return !index_.holders(node).empty(); }));
    const double choices = evidence.choices * (size - held + std::min<double>(met, held)) / size;
    return log_rarity(new_edges, evidence.pairs - explained_pairs, evidence.chance) - choices >=
           least_surprise_;
  }

  const NullModel& null_model_;
  const ModuleOptions& options_;
  double least_surprise_;
  SetIndex index_;
  std::vector<double> densities_;
  std::vector<u8> marks_;
};

/// A seed's community is only the part of a large module that is near it, so the rim is in too few to be
/// agreed on. A node of no module therefore joins the large one that most of its edges lead into, if that has
/// enough of them.
void take_in_rims(const NullModel& null_model, std::size_t nodes, std::vector<Module>& modules) {
  constexpr std::size_t kLeastSize = 15;
  constexpr double kLeastShare = 1.0 / 3, kLeastEdges = 2;
  SetIndex index(nodes);
  for (const Module& module : modules) index.add(module.members);
  for (NodeId node = 0; node < nodes; ++node) {
    if (!index.holders(node).empty()) continue;
    const std::span<const NodeId> partners = null_model.partners(node);
    u32 best = 0, most = 0;
    index.for_overlaps(partners, [&](u32 module, u32 edges) {
      if (index.size_of(module) < kLeastSize || edges < most || (edges == most && module > best)) return;
      best = module;
      most = edges;
    });
    if (most >= std::max(kLeastEdges, kLeastShare * static_cast<double>(partners.size())))
      modules[best].members.push_back(node);
  }
  for (Module& module : modules) std::ranges::sort(module.members);
}

}  // namespace

std::vector<Module> select_modules(const Network& network, std::vector<Consensus> candidates,
                                   const ModuleOptions& options, int threads) {
  constexpr std::size_t kSetsAtATime = 64;
  const std::size_t nodes = network.node_names.size();
  const NullModel null_model(network, threads);
  std::vector<Evidence> evidence(candidates.size());
  std::vector<double> priority(candidates.size());
  std::vector<std::vector<u8>> marks(threads, std::vector<u8>(nodes));
  parallel_for(threads, candidates.size(), kSetsAtATime, [&](std::size_t at, int worker) {
    constexpr double kLeastPriority = 10;  // Keeps agreement in play among sets that are barely a surprise.
    evidence[at] = null_model.weigh(candidates[at].members, marks[worker]);
    priority[at] = (std::max(0.0, evidence[at].surprise()) + kLeastPriority) * candidates[at].agreement *
                   candidates[at].agreement;
  });
  std::vector<u32> order(candidates.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater<>(), [&](u32 at) { return priority[at]; });

  Selection selection(null_model, nodes, options, least_surprise(evidence, options.fdr));
  std::vector<Module> modules;
  for (const u32 at : order) {
    if (!selection.offer(candidates[at].members, evidence[at])) continue;
    Module& module = modules.emplace_back();
    module.members = std::move(candidates[at].members);
    module.agreement = candidates[at].agreement;
  }
  take_in_rims(null_model, nodes, modules);
  parallel_for(threads, modules.size(), kSetsAtATime, [&](std::size_t at, int worker) {
    Module& module = modules[at];
    const Evidence whole = null_model.weigh(module.members, marks[worker]);
    module.density = whole.joined / whole.pairs;
    module.score = module.agreement * module.density * std::sqrt(static_cast<double>(module.members.size()));
  });
  return modules;
}

}  // namespace stratawalk::modules
