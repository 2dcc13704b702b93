#include "host/local/survey.hpp"

#include <algorithm>
#include <numeric>

namespace stratawalk {
namespace {

// These two decide the scale. `bench/quality/run fit` tries others, leaving out each network.
/// A module of this share of all nodes is one of the network's main parts.
constexpr double kShareOfMainPart = 0.03;
/// A module has a clear boundary if most of its seed's ties lead into it, most of no other candidate's do,
/// and at least this share of all its members' do.
constexpr float kLeastMembersShare = 0.4F;

/// A node whose core is this much of its module has one community at either scale, and so no vote.
constexpr double kShareOfSameCommunity = 0.8;
/// A poll ends at this lead, or else after so many nodes. Where three votes in five are for one side, the
/// other wins about one poll in five hundred.
constexpr int kWinningLead = 16;
constexpr u32 kMostPolled = 256;
constexpr u32 kPolledAtOnce = 32;
/// A quarter of a default walk, since a poll evens out the noise of each.
constexpr u32 kCascades = 16;

struct Probe {
  Level module, core;
};

class Poll {
 public:
  Poll(const WeightedNetwork& weighted, Engine& engine)
      : engine_(engine), planner_(weighted, options(), 1), limits_(engine.prepare(planner_.plan())) {
    planner_.start_by(engine.state_weights());
  }

  /// Whether `is_for(module)` holds of most nodes, when they are drawn in proportion to `weights`.
  template <class IsFor>
  bool is_won(std::vector<u64> weights, const IsFor& is_for) {
    std::partial_sum(weights.begin(), weights.end(), weights.begin());
    int lead = 0;
    for (u32 polled = 0; polled < kMostPolled;) {
      for (const Probe& probe : probe_from(polled, weights)) {
        ++polled;
        counted_.push_back(probe);
        if (probe.core.size < kShareOfSameCommunity * probe.module.size)
          lead += is_for(probe.module) ? 1 : -1;
        if (std::abs(lead) == kWinningLead) return lead > 0;
      }
    }
    return lead > 0;
  }

  u32 median_size(Level Probe::*level) const {
    std::vector<u32> sizes;
    sizes.reserve(counted_.size());
    for (const Probe& probe : counted_) sizes.push_back((probe.*level).size);
    std::ranges::sort(sizes);
    return sizes[sizes.size() / 2];
  }

 private:
  static LocalOptions options() {
    LocalOptions options;
    options.cascades = kCascades;
    options.nested = true;
    options.scale = Scale::module;
    return options;
  }

  /// The next batch. Multiples of the golden ratio spread any number of draws evenly over the nodes.
  std::vector<Probe> probe_from(u32 first, std::span<const u64> summed_weights) {
    constexpr u64 kGoldenRatio = 0x9e3779b97f4a7c15;
    const u32 count = std::min({kPolledAtOnce, limits_.queries, kMostPolled - first});
    Batch batch;
    for (u32 draw = first + 1; draw <= first + count; ++draw) {
      const auto place = static_cast<u64>(__uint128_t{draw * kGoldenRatio} * summed_weights.back() >> 64);
      const auto node = std::ranges::upper_bound(summed_weights, place) - summed_weights.begin();
      planner_.add({"", {static_cast<NodeId>(node)}}, batch);
    }
    const Plan& plan = planner_.plan();
    const Answers answers = engine_.answer(plan, batch);
    std::vector<Probe> probes;
    for (std::size_t module = 0; module < answers.levels.size(); module += plan.scales)
      probes.push_back({answers.levels[module], answers.levels[module + plan.core_scale]});
    return probes;
  }

  Engine& engine_;
  Planner planner_;
  BatchLimits limits_;
  std::vector<Probe> counted_;
};

}  // namespace

Survey survey_scale(const WeightedNetwork& weighted, Engine& engine) {
  const Network& network = weighted.network();
  Poll poll(weighted, engine);
  const auto verdict = [&](Scale scale, const char* reason) {
    return Survey{scale, reason, poll.median_size(&Probe::core), poll.median_size(&Probe::module)};
  };
  std::vector<u64> evenly(network.node_names.size());
  for (NodeId node = 0; node < evenly.size(); ++node) evenly[node] = network.has_edge(node) ? 1 : 0;
  const double main_part = kShareOfMainPart * static_cast<double>(network.connected_node_count());
  if (main_part < kFirstCandidates &&
      poll.is_won(std::move(evenly), [&](const Level& module) { return module.size > main_part; }))
    return verdict(Scale::module, "they are large parts of this network");
  // Nodes with few ties say little about boundaries, so here each is drawn by the weight of its ties.
  const bool are_clear = poll.is_won(engine.tie_volumes(), [](const Level& module) {
    constexpr float kHalf = 0.5F;
    return module.seed_share > kHalf && module.most_outsider_share < kHalf &&
           module.members_share > kLeastMembersShare;
  });
  return are_clear ? verdict(Scale::module, "they have clear boundaries in this network")
                   : verdict(Scale::core, "broader modules have no clear boundaries in this network");
}

}  // namespace stratawalk
