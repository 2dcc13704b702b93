// A team finds one node's nearness to all that lie within two steps of it.
#pragma once

#include "kernels/rank/engine.hpp"

namespace stratawalk::ranking {

/// The mass at which nearness turns from about linear to logarithmic.
inline constexpr u32 kUnitMass = kFullStep * kFullStep >> 12;

/// Two levels for each doubling of 1 + mass / kUnitMass, read from the leading bits of a float.
SW_HD inline u32 nearness_of(u32 mass) {
  constexpr u32 kBitsBelowLevel = 22;
  const auto leading_bits = [](u32 value) {
    return bits_as<u32>(static_cast<float>(value)) >> kBitsBelowLevel;
  };
  const u32 level = leading_bits(mass + kUnitMass) - leading_bits(kUnitMass);
  return level < kNearnessLevels ? level : kNearnessLevels - 1;
}

struct NearnessRows {
  u32 nodes;
  const u32 *node_states, *state_arcs, *arc_target, *arc_state;
  const u16 *arc_step, *state_root;
  u32* scratch;  ///< Each team's is zero between items.

  /// A mass for each node, a list of those reached with room for one more, and its length.
  SW_HD static std::size_t scratch_words(std::size_t node_count) { return 2 * node_count + 2; }

  /// Calls `visit(other, nearness)`, within a phase, for each other node whose nearness is not 0.
  template <class Team, class Visit>
  SW_HD void for_each_near(const Team& team, u32 team_number, u32 node, const Visit& visit) const {
    u32* const mass = scratch + team_number * scratch_words(nodes);
    u32* const reached = mass + nodes;
    u32* const reached_count = reached + nodes + 1;
    const u32 first = state_arcs[node_states[node]], arcs = state_arcs[node_states[node + 1]] - first;
    const auto harvest = [&](u32 other) {
      const u32 nearness = nearness_of(mass[other]);
      mass[other] = 0;
      if (nearness != 0 && other != node) visit(other, nearness);
    };

    // Where the paths reach much of the network, it is quicker to look at every node than to list them.
    constexpr u32 kNodesPerPath = 2;
    const u64 paths = team.sum(arcs, [&](u32 at) { return u64{1} + onward_arcs(arc_state[first + at]); });
    if (paths * kNodesPerPath > nodes) {
      spread(team, first, arcs, [&](u32 other, u32 value) { team.add(&mass[other], value); });
      return team.each(nodes, harvest);
    }
    spread(team, first, arcs, [&](u32 other, u32 value) {
      team.append_if(team.add(&mass[other], value) == 0 && value != 0, reached, reached_count, other);
    });
    team.each(team.read(*reached_count), [&](u32 at) { harvest(reached[at]); });
    team.once([&] { *reached_count = 0; });
  }

 private:
  SW_HD u32 onward_arcs(u32 state) const {
    const u32 arcs = state_arcs[state + 1] - state_arcs[state];
    return arcs <= kMostPartnersBetween ? arcs : 0;
  }

  template <class Team, class Add>
  SW_HD void spread(const Team& team, u32 first, u32 arcs, const Add& add) const {
    team.each_row(arcs, [&](u32 at, auto lane) {
      const u32 between = arc_state[first + at], step = arc_step[first + at];
      if (lane.index == 0) add(arc_target[first + at], step * state_root[between]);
      const u32 begin = state_arcs[between], end = begin + onward_arcs(between);
      for (u32 arc = begin + lane.index; arc < end; arc += lane.count)
        add(arc_target[arc], step * arc_step[arc]);
    });
  }
};

struct SumOverSeeds {
  NearnessRows rows;
  const WeightedSeed* seeds;
  u32* sums;

  template <class Team>
  SW_HD void operator()(const Team& team, u32 team_number, u32 item) const {
    const WeightedSeed seed = seeds[item];
    u32* const of_set = sums + std::size_t{seed.set} * rows.nodes;
    rows.for_each_near(team, team_number, seed.node,
                       [&](u32 other, u32 nearness) { atomic_add(&of_set[other], seed.weight * nearness); });
  }
};

struct CountByNearness {
  NearnessRows rows;
  const u32* nodes;
  const u16* node_bin;
  u32 bins;
  u32* counts;

  template <class Team>
  SW_HD void operator()(const Team& team, u32 team_number, u32 item) const {
    u32* const own = counts + std::size_t{item} * bins * kNearnessLevels;
    rows.for_each_near(team, team_number, nodes[item], [&](u32 other, u32 nearness) {
      team.add(&own[node_bin[other] * kNearnessLevels + nearness], 1U);
    });
  }
};

}  // namespace stratawalk::ranking
