// The ties among a query's candidates, by rank.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"

namespace stratawalk {

constexpr u32 kUnranked = ~0U;

/// A hub's ties are searched, not read. If `node` is one, this calls `visit(other, weight)` for its ties to
/// the first `below` of `keys`.
template <class Visit>
SW_HD bool search_if_hub(const TieView& ties, u32 node, const u64* keys, u32 below, u32 lane, u32 lanes,
                         const Visit& visit) {
  constexpr u32 kSearchCost = 16;
  const u32 begin = ties.begin[node];
  const u32 end = ties.begin[node + 1];
  if ((end - begin) / kSearchCost <= below) return false;
  for (u32 other = lane; other < below; other += lanes) {
    const u32 tie = first_at_least(ties.target, begin, end - 1, Key::node(keys[other]));
    if (ties.target[tie] == Key::node(keys[other])) visit(other, ties.weight[tie]);
  }
  return true;
}

/// The GPU's way: ties are read where they lie, and ranks found in a table small enough for the cache.
struct HashedTies {
  TieView ties;
  const u64* keys;
  u32* node_at;
  u32* rank_at;
  u32 slots;

  /// Mostly vacant, since most look-ups are of nodes that it lacks.
  SW_HD static u32 slots_for(u32 keys) { return 8 * keys; }

  template <class Team>
  SW_HD void open(const Team& team, u32 count) const {
    team.each(slots, [&](u32 slot) { node_at[slot] = kUnranked; });
    team.each(count, [&](u32 rank) {
      const u32 node = Key::node(keys[rank]);
      u32 slot = home(node);
      while (team.claim(node_at + slot, kUnranked, node) != kUnranked) slot = after(slot);
      rank_at[slot] = rank;
    });
  }

  /// Calls `visit(other, weight)` for the ties from `rank` to every rank under `below`, and maybe to others.
  template <class Visit>
  SW_HD void visit(u32 rank, u32 below, u32 lane, u32 lanes, const Visit& visit) const {
    const u32 node = Key::node(keys[rank]);
    if (search_if_hub(ties, node, keys, below, lane, lanes, visit)) return;
    const u32 end = ties.begin[node + 1];
    for (u64 tie = u64{ties.begin[node]} + lane; tie < end; tie += lanes)
      visit(find(ties.target[tie]), ties.weight[tie]);
  }

 private:
  SW_HD u32 home(u32 node) const { return static_cast<u32>(u64{node * 0x9e3779b9U} * slots >> 32); }
  SW_HD u32 after(u32 slot) const { return slot + 1 == slots ? 0 : slot + 1; }

  SW_HD u32 find(u32 node) const {
    for (u32 slot = home(node);; slot = after(slot)) {
      const u32 held = node_at[slot];
      if (held == node) return rank_at[slot];
      if (held == kUnranked) return kUnranked;
    }
  }
};

}  // namespace stratawalk
