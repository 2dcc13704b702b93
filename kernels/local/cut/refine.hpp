// The refined cut: the best prefix of the ranking, then single nodes added or dropped while that helps.
// The objective is a function of integer sums over the set and rises strictly, so the search ends.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/model/model.hpp"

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

/// A team's record of one ranked node.
struct Candidate {
  u32 begin, end;  ///< Its ties.
  u64 volume;
  u64 link;  ///< The weight of its ties to the set.
  u64 prefix_volume, prefix_inside;
  bool member;
};

template <class Ranks>
struct Refiner {
  TieView ties;
  const float* size_factor;
  Ranks ranks;
  Candidate* candidates;
  u64* keys;  ///< Ascending. Those that the cut rejects become Key::kDropped.
  u32 count;
  u32 seeds;

  template <class Team>
  SW_HD void run(const Team& team) const {
    if (count <= seeds + 1) return;
    ranks.open(team);
    team.each(count, [&](u32 rank) {
      const u32 node = Key::node(keys[rank]);
      ranks.insert(team, node, rank);
      candidates[rank] = {ties.begin[node], ties.begin[node + 1], ties.volume[node], 0, 0, 0, false};
    });
    improve(team, best_prefix(team));
    team.each(count, [&](u32 rank) {
      ranks.erase(Key::node(keys[rank]));
      if (!candidates[rank].member) keys[rank] = Key::kDropped;
    });
  }

 private:
  /// The objective, as a word that orders as it does, followed by a rank: the lowest wins a tie.
  /// `inside` counts each inner tie from both ends.
  SW_HD u64 merit(u64 inside, u64 volume, u32 size, u32 rank) const {
    if (inside == 0) return ~rank;  // Or a leaf would rather join a stranger than its hub.
    const auto real = [](u64 value) { return static_cast<float>(static_cast<i64>(value)); };
    const float value =
        (real(inside) / real(volume) - real(volume) * ties.volume_share) * size_factor[size - seeds];
    const u32 bits = bits_as<u32>(value);
    return u64{bits >> 31 != 0 ? ~bits : bits | 1U << 31} << 32 | ~rank;
  }

  /// Calls `visit(other, weight)` for the ties from `rank` to every rank below `below`, and maybe to others.
  /// A hub's ties are searched, not read.
  template <class Visit>
  SW_HD void visit_ties(u32 rank, u32 below, u32 lane, u32 lanes, const Visit& visit) const {
    constexpr u32 kSearchCost = 16;
    const u32 begin = candidates[rank].begin;
    const u32 end = candidates[rank].end;
    if ((end - begin) / kSearchCost <= below) {
      for (std::size_t tie = begin + lane; tie < end; tie += lanes)
        visit(ranks.find(ties.target[tie]), ties.weight[tie]);
      return;
    }
    for (u32 other = lane; other < below; other += lanes) {
      const u32 tie = first_at_least(ties.target, begin, end - 1, Key::node(keys[other]));
      if (ties.target[tie] == Key::node(keys[other])) visit(other, ties.weight[tie]);
    }
  }

  /// Sets each candidate's link to the weight of its ties to the ranks under `below(rank)`.
  template <class Team, class Below>
  SW_HD void link_to_first(const Team& team, const Below& below) const {
    team.each(count, [&](u32 rank) { candidates[rank].link = 0; });
    team.each_row(count, [&](u32 rank, auto lane) {
      const Candidate& coming = candidates[rank + 2 < count ? rank + 2 : rank];
      prefetch_list(ties.target + coming.begin, coming.end - coming.begin);
      prefetch_list(ties.weight + coming.begin, coming.end - coming.begin);
      const u32 limit = below(rank);
      u64 link = 0;
      visit_ties(rank, limit, lane.index, lane.count,
                 [&](u32 other, u32 weight) { link += weight & (0U - (other < limit ? 1U : 0U)); });
      lane.add_together(&candidates[rank].link, link);
    });
  }

  template <class Team>
  SW_HD u32 best_prefix(const Team& team) const {
    link_to_first(team, [](u32 rank) { return rank; });
    team.once([&] {
      u64 inside = 0, volume = 0;
      for (u32 rank = 0; rank < count; ++rank) {
        candidates[rank].prefix_inside = inside += 2 * candidates[rank].link;
        candidates[rank].prefix_volume = volume += candidates[rank].volume;
      }
    });
    return 1 + ~static_cast<u32>(team.largest(count - seeds, [&](u32 index) {
             const u32 last = seeds + index;
             return merit(candidates[last].prefix_inside, candidates[last].prefix_volume, last + 1, last);
           }));
  }

  template <class Team>
  SW_HD void improve(const Team& team, u32 size) const {
    u64 inside = candidates[size - 1].prefix_inside;
    u64 volume = candidates[size - 1].prefix_volume;
    team.each(size, [&](u32 rank) { candidates[rank].member = true; });
    link_to_first(team, [size](u32) { return size; });
    while (true) {
      const u64 best = team.largest(count - seeds, [&](u32 index) -> u64 {
        const Candidate& one = candidates[seeds + index];
        if (!one.member) return merit(inside + 2 * one.link, volume + one.volume, size + 1, seeds + index);
        return size == seeds + 1 ? 0
                                 : merit(inside - 2 * one.link, volume - one.volume, size - 1, seeds + index);
      });
      if (best <= merit(inside, volume, size, 0)) return;
      const u32 moved = ~static_cast<u32>(best);
      const Candidate one = team.read(candidates[moved]);
      const u64 sign = one.member ? ~u64{0} : 1;
      inside += sign * 2 * one.link;
      volume += sign * one.volume;
      size += static_cast<u32>(sign);
      team.each_thread([&](u32 thread, u32 threads) {
        if (thread == 0) candidates[moved].member = !one.member;
        visit_ties(moved, count, thread, threads, [&](u32 other, u32 weight) {
          if (other != kUnranked) candidates[other].link += sign * weight;
        });
      });
    }
  }
};

}  // namespace stratawalk
