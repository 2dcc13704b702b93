// The refined cut: the best prefix of the ranking, then single nodes added or dropped while that helps.
// The objective is a function of integer sums over the set and rises strictly, so the search ends.
// Where that community has no clear boundary, the best prefix under a steeper penalty on size stands in.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/cut/ranks.hpp"
#include "kernels/local/model/model.hpp"

namespace stratawalk {

/// A team's record of one ranked node.
struct Candidate {
  u32 begin, end;  ///< Its ties.
  u64 volume;
  u64 link;  ///< The weight of its ties to the set.
  u64 prefix_volume, prefix_inside;
  bool member;
};

/// Plan's members for the refined cut, where a device can read them.
struct Scales {
  const float* size_factor;
  u32 count;
  u32 core;
  bool report_all;
};

template <class Ranks>
struct Refiner {
  TieView ties;
  Scales scales;
  Ranks ranks;
  Candidate* candidates;
  u64* keys;  ///< Ascending. The community's move to the front, in their order.
  u32 count;
  u32 seeds;

  /// Returns the size of the community. With `report_all` that is the broadest, and `levels` is filled.
  template <class Team>
  SW_HD u32 run(const Team& team, Level* levels) const {
    if (count == seeds) {
      team.each(scales.report_all ? scales.count : 0, [&](u32 scale) { levels[scale] = {count, 0}; });
      return count;
    }
    enrol(team);
    weigh_prefixes(team);
    const Totals broad = improve(team, best_prefix(team, count, 0));
    const u32 core = scales.core == 0 ? broad.size : best_prefix(team, count, scales.core);
    const bool blurred = core < broad.size && is_blurred(team, broad, core);
    u32 size = blurred ? core : broad.size;
    if (scales.report_all) {
      size = find_levels(team, broad.size, blurred, levels);
    } else if (!blurred) {
      put_members_first(team);
    }
    team.each(count, [&](u32 rank) { ranks.erase(Key::node(keys[rank])); });
    return size;
  }

 private:
  struct Totals {
    u64 inside, volume;
    u32 size;
  };

  SW_HD static float real(u64 value) { return static_cast<float>(static_cast<i64>(value)); }

  SW_HD float cohesion(u64 inside, u64 volume) const {
    return real(inside) / real(volume) - real(volume) * ties.volume_share;
  }

  /// The more of the broad set's cohesion its core has, the sharper the broad set must be to stand. So a
  /// sparse module stands although chance blurs it, since none of its parts holds together.
  template <class Team>
  SW_HD bool is_blurred(const Team& team, const Totals& broad, u32 core) const {
    const float whole = cohesion(broad.inside, broad.volume);
    const float part = cohesion(candidates[core - 1].prefix_inside, candidates[core - 1].prefix_volume);
    return sharpness(team) * whole < 0.2F * (part - 0.6F * whole);
  }

  template <class Team>
  SW_HD void enrol(const Team& team) const {
    ranks.open(team);
    team.each(count, [&](u32 rank) {
      const u32 node = Key::node(keys[rank]);
      ranks.insert(team, node, rank);
      candidates[rank] = {ties.begin[node], ties.begin[node + 1], ties.volume[node], 0, 0, 0, false};
    });
  }

  /// The objective, as a word that orders as it does, followed by a rank: the lowest wins a tie.
  /// `inside` counts each inner tie from both ends.
  SW_HD u64 merit(u64 inside, u64 volume, u32 size, u32 rank, u32 scale = 0) const {
    if (inside == 0) return ~rank;  // Or a leaf would rather join a stranger than its hub.
    const float value = cohesion(inside, volume) * scales.size_factor[size * scales.count + scale];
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
  SW_HD void weigh_prefixes(const Team& team) const {
    link_to_first(team, [](u32 rank) { return rank; });
    team.once([&] {
      u64 inside = 0, volume = 0;
      for (u32 rank = 0; rank < count; ++rank) {
        candidates[rank].prefix_inside = inside += 2 * candidates[rank].link;
        candidates[rank].prefix_volume = volume += candidates[rank].volume;
      }
    });
  }

  template <class Team>
  SW_HD u32 best_prefix(const Team& team, u32 longest, u32 scale) const {
    const u64 best = team.largest(longest - seeds, [&](u32 index) {
      const u32 last = seeds + index;
      return merit(candidates[last].prefix_inside, candidates[last].prefix_volume, last + 1, last, scale);
    });
    return ~static_cast<u32>(best) + 1;
  }

  template <class Team>
  SW_HD void take_prefix(const Team& team, u32 size) const {
    team.each(count, [&](u32 rank) { candidates[rank].member = rank < size; });
    link_to_first(team, [size](u32) { return size; });
  }

  /// The least share of its ties that a member has in the set, less the largest that an outsider has.
  /// The seeds count as one member.
  template <class Team>
  SW_HD float sharpness(const Team& team) const {
    // Shares are not negative, so their bits order as they do.
    const auto share_bits = [](const Candidate& one) {
      return bits_as<u32>(real(one.link) / real(one.volume));
    };
    const auto extreme = [&](bool member, u32 flip) {
      return bits_as<float>(flip ^ static_cast<u32>(team.largest(count - seeds, [&](u32 index) {
                              const Candidate& one = candidates[seeds + index];
                              return one.member == member ? flip ^ share_bits(one) : 0;
                            })));
    };
    const u64 seed_link = team.sum(seeds, [&](u32 rank) { return candidates[rank].link; });
    const u64 seed_volume = team.sum(seeds, [&](u32 rank) { return candidates[rank].volume; });
    const float least = std::min(extreme(true, ~0U), real(seed_link) / real(seed_volume));
    return least - extreme(false, 0);
  }

  template <class Team>
  SW_HD void put_members_first(const Team& team) const {
    team.once([&] {
      for (u32 rank = seeds, placed = seeds; rank < count; ++rank) {
        if (!candidates[rank].member) continue;
        const u64 key = keys[rank];
        keys[rank] = keys[placed];
        keys[placed++] = key;
      }
    });
  }

  /// Makes the scales nest: a sharp community keeps only its own members of each finer prefix, and a
  /// blurred one takes in the others. Returns the size of the broadest.
  template <class Team>
  SW_HD u32 find_levels(const Team& team, u32 size, bool blurred, Level* levels) const {
    for (u32 scale = 1, prefix = count; scale < scales.count; ++scale) {
      prefix = best_prefix(team, prefix, scale);
      if (blurred && prefix < size) team.each(prefix, [&](u32 rank) { candidates[rank].member = true; });
      const u32 members = prefix < size ? std::max(seeds + 1, members_among(team, prefix)) : count;
      team.once([&] { levels[scale].size = members; });
    }
    const u32 broadest = members_among(team, count);
    put_members_first(team);
    enrol(team);
    for (u32 scale = 0; scale < scales.count; ++scale) {
      const u32 members = scale == 0 ? broadest : std::min(broadest, team.read(levels[scale].size));
      take_prefix(team, members);
      const Level level{members, sharpness(team)};
      team.once([&] { levels[scale] = level; });
    }
    return broadest;
  }

  template <class Team>
  SW_HD u32 members_among(const Team& team, u32 first) const {
    return static_cast<u32>(team.sum(first, [&](u32 rank) { return candidates[rank].member ? 1U : 0U; }));
  }

  template <class Team>
  SW_HD Totals improve(const Team& team, u32 size) const {
    u64 inside = candidates[size - 1].prefix_inside;
    u64 volume = candidates[size - 1].prefix_volume;
    take_prefix(team, size);
    while (true) {
      const u64 best = team.largest(count - seeds, [&](u32 index) -> u64 {
        const Candidate& one = candidates[seeds + index];
        if (!one.member) return merit(inside + 2 * one.link, volume + one.volume, size + 1, seeds + index);
        return size == seeds + 1 ? 0
                                 : merit(inside - 2 * one.link, volume - one.volume, size - 1, seeds + index);
      });
      if (best <= merit(inside, volume, size, 0)) return {inside, volume, size};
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
