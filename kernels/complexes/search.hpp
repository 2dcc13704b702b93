// What a team does for one item: a search from an edge, or the measures of a set.
#pragma once

#include "kernels/complexes/node_set.hpp"

namespace stratawalk::complexes {

/// A move as one number: the higher cohesion wins, and then the lower node. 0 is no move.
struct Move {
  u64 key;

  static SW_HD u64 pack(float cohesion, u32 node) { return u64{bits_as<u32>(cohesion)} << 32 | ~node; }
  SW_HD float cohesion() const { return bits_as<float>(static_cast<u32>(key >> 32)); }
  SW_HD u32 node() const { return ~static_cast<u32>(key); }
};

/// Adds or drops the best node while that raises cohesion / size^γ, then goes on with the next, lower γ.
/// So one search passes through nested sets, from a tight core to a whole assembly.
struct Search {
  const Start* starts;
  const Schedule* schedule;
  Trail* trails;

  template <class Team>
  SW_HD void operator()(const Team& team, NodeSet<Team>& set, u32 item) const {
    constexpr float kLeastGain = 1.00001F;  // Above any rounding error, so that ties cannot cycle.
    Trail& trail = trails[item];
    u32 moves = 0;
    const auto make = [&](u32 node) {
      team.once([&] { trail.moves[moves] = node; });
      set.toggle(node);
      ++moves;
    };
    make(starts[item].first);
    make(starts[item].second);
    const auto cost = static_cast<float>(schedule->node_cost);
    for (u32 scale = 0;;) {
      const u32 size = set.size();
      const auto inner = static_cast<float>(set.inner());
      const auto volume = static_cast<float>(set.volume() + size * schedule->node_cost);
      // No γ accepts a fall in cohesion, and a thread can skip what is clearly below its best so far.
      float bar = size < kLeastSize ? 0 : inner / volume;
      const auto may_win = [=, &bar](float hold, float strength) {
        return inner + 2 * hold >= bar * (volume + cost + strength);
      };
      const auto joined = [=, &bar](u32 node, u32 hold, float strength) {
        const float cohesion = (inner + static_cast<float>(2 * hold)) / (volume + cost + strength);
        bar = std::max(bar, cohesion / kLeastGain);
        return Move::pack(cohesion, node);
      };
      const auto dropped = [=](u32 node, u32 hold, float strength) {
        const float rest = inner - static_cast<float>(2 * hold);
        const float room = volume - cost - strength;
        return rest > 0 && room >= rest ? Move::pack(rest / room, node) : 0;
      };
      const bool may_move = moves < kMostMoves;
      const Move join{may_move && size < kMostSize ? set.largest_outside(may_win, joined) : 0};
      const Move drop{may_move && size > kLeastSize ? set.largest_inside(dropped) : 0};
      for (;; ++scale) {
        if (scale == schedule->scales) return;
        const float* factor = schedule->size_factor[scale];
        const float now = size < kLeastSize ? 0 : inner / volume * factor[size] * kLeastGain;
        const float after_join = join.cohesion() * factor[size + 1];
        const float after_drop = drop.cohesion() * factor[size - 1];
        if (after_join > now || after_drop > now) {
          make(after_join > after_drop ? join.node() : drop.node());
          break;
        }
        team.once([&] { trail.ends[scale] = moves; });
      }
    }
  }
};

struct Measure {
  const u32* begin;
  const u32* members;
  Measures* measures;

  template <class Team>
  SW_HD void operator()(const Team& team, NodeSet<Team>& set, u32 item) const {
    for (u32 at = begin[item]; at < begin[item + 1]; ++at) set.toggle(members[at]);
    const Measures result{
        set.inner(), set.volume(), ~set.largest_inside([](u32, u32 hold, float) { return ~u64{hold}; }),
        set.sum_outside([](u32, u32 hold, float) { return u64{hold} * hold / kUnitWeight; })};
    team.once([&] { measures[item] = result; });
  }
};

/// Gives a job an empty set in the memory of the team that runs it.
template <class Job>
struct OnNodeSet {
  Job job;
  ThinView graph;
  Scratch* scratch;
  u32* slots;

  template <class Team>
  SW_HD void operator()(const Team& team, u32 team_index, u32 item) const {
    NodeSet<Team> set(team, graph, scratch[team_index], slots + std::size_t{team_index} * graph.nodes);
    job(team, set, item);
    set.clear();
  }
};

}  // namespace stratawalk::complexes
