// From a node to its rank among a query's candidates.
#pragma once

#include "kernels/common/portable.hpp"

namespace stratawalk {

constexpr u32 kUnranked = ~0U;

/// Ranks by node in an array over all nodes, which `erase` leaves clean. For the CPU.
struct DenseRanks {
  u32* rank;

  template <class Team>
  void insert(const Team&, u32 node, u32 value) const {
    rank[node] = value;
  }
  u32 find(u32 node) const { return rank[node]; }
  template <class Team>
  void open(const Team&) const {}
  void erase(u32 node) const { rank[node] = kUnranked; }
};

/// Ranks by node in a table small enough for a GPU's cache.
struct HashedRanks {
  u32* node_at;
  u32* rank_at;
  u32 slots;

  /// Mostly vacant, since most look-ups are of nodes that it lacks.
  SW_HD static u32 slots_for(u32 keys) { return 8 * keys; }

  SW_HD u32 home(u32 node) const { return static_cast<u32>(u64{node * 0x9e3779b9U} * slots >> 32); }
  SW_HD u32 after(u32 slot) const { return slot + 1 == slots ? 0 : slot + 1; }

  template <class Team>
  SW_HD void insert(const Team& team, u32 node, u32 value) const {
    u32 slot = home(node);
    while (team.claim(node_at + slot, kUnranked, node) != kUnranked) slot = after(slot);
    rank_at[slot] = value;
  }
  SW_HD u32 find(u32 node) const {
    for (u32 slot = home(node);; slot = after(slot)) {
      const u32 held = node_at[slot];
      if (held == node) return rank_at[slot];
      if (held == kUnranked) return kUnranked;
    }
  }
  template <class Team>
  SW_HD void open(const Team& team) const {
    team.each(slots, [&](u32 slot) { node_at[slot] = kUnranked; });
  }
  SW_HD void erase(u32) const {}
};

}  // namespace stratawalk
