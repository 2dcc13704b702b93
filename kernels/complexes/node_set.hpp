// A set of nodes that a team changes one node at a time, with every nearby node's hold on it.
// Work is proportional to the arcs of the nodes moved, whatever the size of the graph.
#pragma once

#include <type_traits>

#include "kernels/common/team.hpp"
#include "kernels/complexes/engine.hpp"

namespace stratawalk::complexes {

struct ThinView {
  u32 nodes;
  const u32* node_arcs;
  const u32* target;
  const u32* weight;
  const u64* strength;
};

/// A team's memory. A node gets a slot when it, or a neighbour, first joins. Slots count from 1.
struct Scratch {
  static constexpr u32 kBlock = 32;
  static constexpr u32 kSlots = kMostMoves * (kMostDegree + 1) + kBlock;
  u32 used;
  u32 members[kMostSize];
  u32 node[kSlots];
  u32 hold[kSlots];
  float strength[kSlots];  ///< Negative for members.
};

template <class Team>
class NodeSet {
 public:
  /// `slot_of` has a zero for each node, and has again after `clear`.
  SW_HD NodeSet(const Team& team, const ThinView& graph, Scratch& scratch, u32* slot_of)
      : team_(team), graph_(graph), scratch_(scratch), slot_of_(slot_of) {
    team_.once([&] { scratch_.used = 0; });
  }

  SW_HD u32 size() const { return size_; }
  SW_HD u64 inner() const { return inner_; }
  SW_HD u64 volume() const { return volume_; }

  SW_HD void toggle(u32 node) {
    team_.once([&] { slot_for(node); });
    const u32 slot = slot_of_[node];
    const u64 hold = scratch_.hold[slot];
    const bool joins = team_.read(scratch_.strength[slot]) > 0;
    size_ = joins ? size_ + 1 : size_ - 1;
    team_.once([&] {
      scratch_.strength[slot] = -scratch_.strength[slot];
      if (joins) scratch_.members[size_ - 1] = slot;
      for (u32 at = 0; !joins && at < size_; ++at) {
        if (scratch_.members[at] == slot) scratch_.members[at] = scratch_.members[size_];
      }
    });
    const u32* target = graph_.target + graph_.node_arcs[node];
    const u32* weight = graph_.weight + graph_.node_arcs[node];
    team_.each(graph_.node_arcs[node + 1] - graph_.node_arcs[node], [&](u32 arc) {
      scratch_.hold[slot_for(target[arc])] += joins ? weight[arc] : 0 - weight[arc];
    });
    used_ = team_.read(scratch_.used);
    inner_ = joins ? inner_ + 2 * hold : inner_ - 2 * hold;
    volume_ = joins ? volume_ + graph_.strength[node] : volume_ - graph_.strength[node];
  }

  SW_HD void clear() {
    team_.each(used_, [&](u32 at) { slot_of_[scratch_.node[at + 1]] = 0; });
  }

  /// These reduce `value(node, hold, strength)`, a u64.
  template <class Value>
  SW_HD u64 largest_inside(const Value& value) const {
    return team_.largest(size_, [&](u32 at) { return inside(at, value); });
  }
  /// Only over the nodes that `passes(hold, strength)`, which a CPU asks of a block of them in vectors.
  template <class Test, class Value>
  SW_HD u64 largest_outside(const Test& passes, const Value& value) const {
    constexpr u32 kBlock = std::is_base_of_v<SerialTeam, Team> ? Scratch::kBlock : 1;
    return team_.largest(divide_up(used_, kBlock), [&](u32 block) {
      const std::size_t first = 1 + std::size_t{block} * kBlock;
      const auto passes_at = [&](std::size_t slot) {
        const float strength = scratch_.strength[slot];
        const auto hold = static_cast<float>(static_cast<int>(scratch_.hold[slot]));
        return static_cast<int>(passes(hold, strength)) & static_cast<int>(strength > 0);
      };
      int any = 0;
#ifndef __CUDACC__
#pragma omp simd reduction(| : any)
#endif
      for (u32 at = 0; at < kBlock; ++at) any |= passes_at(first + at);
      u64 best = 0;
      for (std::size_t slot = first; any != 0 && slot < first + kBlock && slot <= used_; ++slot) {
        if (passes_at(slot) != 0) best = std::max(best, outside(slot, value));
      }
      return best;
    });
  }
  template <class Value>
  SW_HD u64 sum_outside(const Value& value) const {
    return team_.sum(used_, [&](u32 at) { return outside(at + 1, value); });
  }

 private:
  /// Within a phase, only one thread asks for any one node.
  SW_HD u32 slot_for(u32 node) const {
    if (slot_of_[node] != 0) return slot_of_[node];
    const u32 slot = slot_of_[node] = team_.add(&scratch_.used, 1U) + 1;
    scratch_.node[slot] = node;
    scratch_.hold[slot] = 0;
    scratch_.strength[slot] = static_cast<float>(static_cast<i64>(graph_.strength[node]));
    return slot;
  }

  template <class Value>
  SW_HD u64 inside(u32 member, const Value& value) const {
    const u32 slot = scratch_.members[member];
    return value(scratch_.node[slot], scratch_.hold[slot], -scratch_.strength[slot]);
  }

  template <class Value>
  SW_HD u64 outside(u32 slot, const Value& value) const {
    if (scratch_.strength[slot] < 0 || scratch_.hold[slot] == 0) return 0;
    return value(scratch_.node[slot], scratch_.hold[slot], scratch_.strength[slot]);
  }

  Team team_;
  ThinView graph_;
  Scratch& scratch_;
  u32* slot_of_;
  u32 used_ = 0;
  u32 size_ = 0;
  u64 inner_ = 0;
  u64 volume_ = 0;
};

}  // namespace stratawalk::complexes
