// The refined cut: the best prefix of the ranking, then single nodes added or dropped while that helps.
// The objective is a function of integer sums over the set and rises strictly, so the search ends.
// Where that community has no clear boundary, the best prefix under a steeper penalty on size stands in.
// Last, members that no path within the community joins to a seed are dropped.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"
#include "kernels/local/cut/ranked_ties.hpp"

namespace stratawalk {

// These two decide which communities count as blurred. `bench/local.py quality` measures a change to them,
// and docs/local-performance.md says which of its networks they were chosen on.
/// A core with no more than this share of the broad set's cohesion asks for no sharpness.
constexpr float kHarmlessCoreCohesion = 0.6F;
/// Beyond that, each further share of it asks for so much.
constexpr float kSharpnessPerCohesion = 0.2F;

/// A team's record of one ranked node.
struct Candidate {
  u64 volume;
  u64 link;  ///< The weight of its ties to the set.
  u64 prefix_volume, prefix_inside;
  bool member;
  bool on_frontier;  ///< Whether the last wave from the seeds reached it.
  u32 wave;          ///< One more than its steps from the seeds within the set, or 0.
};

/// Plan's members for the refined cut, where a device can read them.
struct Scales {
  const float* size_factor;
  u32 count;
  u32 core;
  bool report_all;
};

/// `Among` gives the ties among the candidates, as HashedTies does.
template <class Among>
struct Refiner {
  TieView ties;
  Scales scales;
  Among& among;
  Candidate* candidates;
  float* changes;  ///< Two for each candidate: what moving it adds to the set's `inside`, then to its volume.
  u64* keys;       ///< Ascending. The community's move to the front, in their order unless levels nest.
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
    const Sums broad = improve(team, best_prefix(team, count, 0));
    const u32 core = scales.core == 0 ? broad.size : best_prefix(team, count, scales.core);
    const bool blurred = core < broad.size && is_blurred(team, broad, core);
    if (scales.report_all) return find_levels(team, broad.size, blurred, levels);
    if (blurred) choose_prefix(team, core);
    const u32 size = keep_connected(team, count);
    put_members_first(team);
    return size;
  }

 private:
  struct Sums {
    u64 inside, volume;
    u32 size;
  };

  SW_HD static float real(u64 value) { return static_cast<float>(static_cast<i64>(value)); }

  SW_HD float cohesion(float inside, float volume) const {
    return inside / volume - volume * ties.volume_share;
  }

  /// The more of the broad set's cohesion its core has, the sharper the broad set must be to stand. So a
  /// sparse module stands although chance blurs it, since none of its parts holds together.
  template <class Team>
  SW_HD bool is_blurred(const Team& team, const Sums& broad, u32 core) const {
    const float whole = cohesion(real(broad.inside), real(broad.volume));
    const float part =
        cohesion(real(candidates[core - 1].prefix_inside), real(candidates[core - 1].prefix_volume));
    return sharpness(team) * whole < kSharpnessPerCohesion * (part - kHarmlessCoreCohesion * whole);
  }

  template <class Team>
  SW_HD void enrol(const Team& team) const {
    among.open(team, count);
    team.each(count, [&](u32 rank) {
      candidates[rank] = {ties.volume[Key::node(keys[rank])], 0, 0, 0, false, false, 0};
    });
  }

  /// The objective, as a word that orders as it does, followed by a rank: of equal sets, the lowest rank
  /// wins. `inside` counts each inner tie from both ends.
  SW_HD u64 objective(float inside, float volume, float size_factor, u32 rank) const {
    // A set without a tie comes last, or a leaf would rather join a stranger than its hub.
    const bool has_tie = bits_as<std::int32_t>(inside) > 0;
    const u32 value = either(has_tie, ordered_bits(cohesion(inside, volume) * size_factor), 0U);
    return u64{value} << 32 | ~rank;
  }

  /// A word that orders as the float does: a negative one has all its bits flipped, and any other its sign.
  SW_HD static u32 ordered_bits(float value) {
    constexpr u32 kSign = 1U << 31;
    const u32 bits = bits_as<u32>(value);
    const u32 if_negative = 0U - (bits >> 31);
    return bits ^ (if_negative | kSign);
  }

  SW_HD float size_factor(u32 size, u32 scale = 0) const {
    return scales.size_factor[size * scales.count + scale];
  }

  SW_HD u64 objective(const Sums& set, u32 rank, u32 scale = 0) const {
    return objective(real(set.inside), real(set.volume), size_factor(set.size, scale), rank);
  }

  /// Sets each candidate's link to the weight of its ties to the ranks under `below(rank)`.
  template <class Team, class Below>
  SW_HD void link_to_first(const Team& team, const Below& below) const {
    team.each(count, [&](u32 rank) { candidates[rank].link = 0; });
    team.each_row(count, [&](u32 rank, auto lane) {
      const u32 limit = below(rank);
      u64 link = 0;
      among.visit(rank, limit, lane.index, lane.count,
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
      return objective({candidates[last].prefix_inside, candidates[last].prefix_volume, last + 1}, last,
                       scale);
    });
    return ~static_cast<u32>(best) + 1;
  }

  template <class Team>
  SW_HD void choose_prefix(const Team& team, u32 size) const {
    team.each(count, [&](u32 rank) { candidates[rank].member = rank < size; });
  }

  template <class Team>
  SW_HD void take_prefix(const Team& team, u32 size) const {
    choose_prefix(team, size);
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
    const auto largest_among = [&](bool member, u32 flip) {
      return flip ^ static_cast<u32>(team.largest(count - seeds, [&](u32 index) {
               const Candidate& one = candidates[seeds + index];
               return one.member == member ? flip ^ share_bits(one) : 0;
             }));
    };
    const u64 seed_link = team.sum(seeds, [&](u32 rank) { return candidates[rank].link; });
    const u64 seed_volume = team.sum(seeds, [&](u32 rank) { return candidates[rank].volume; });
    // Flipped bits turn the largest into the least, which is above every share where only seeds are members.
    const u32 least = std::min(largest_among(true, ~0U), bits_as<u32>(real(seed_link) / real(seed_volume)));
    return bits_as<float>(least) - bits_as<float>(largest_among(false, 0));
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
      team.once([&] { levels[scale].size = prefix < size ? prefix : count; });
    }
    u32 broadest = 0;
    for (u32 scale = 0, members = count; scale < scales.count; ++scale) {
      if (scale > 0) choose_prefix(team, team.read(levels[scale].size));
      members = keep_connected(team, members);
      for (u32 finer = scale + 1; finer < scales.count; ++finer) {
        const u32 kept = members_among(team, team.read(levels[finer].size));
        team.once([&] { levels[finer].size = kept; });
      }
      if (members_among(team, members) < members) {
        put_members_first(team);
        enrol(team);
      }
      take_prefix(team, members);
      const Level level{members, sharpness(team)};
      team.once([&] { levels[scale] = level; });
      broadest = std::max(broadest, members);
    }
    return broadest;
  }

  /// Drops the members that are cut off from the seeds, and returns the size of the set. If that leaves only
  /// seeds, their best neighbour under rank `below` joins them.
  template <class Team>
  SW_HD u32 keep_connected(const Team& team, u32 below) const {
    const u32 size = members_among(team, below);
    team.each(count, [&](u32 rank) {
      candidates[rank].on_frontier = rank < seeds;
      candidates[rank].wave = rank < seeds ? 1 : 0;
    });
    u32 reached = seeds;
    for (u32 wave = 1, added = seeds; added > 0 && reached < size; reached += added, ++wave) {
      team.each_row(below, [&](u32 rank, auto lane) {
        if (!candidates[rank].on_frontier) return;
        among.visit(rank, below, lane.index, lane.count, [&](u32 other, u32) {
          if (other < below && candidates[other].member) team.claim(&candidates[other].wave, 0, wave + 1);
        });
      });
      added = static_cast<u32>(team.sum(below, [&](u32 rank) {
        candidates[rank].on_frontier = candidates[rank].wave > wave;
        return candidates[rank].on_frontier ? 1U : 0U;
      }));
    }
    if (reached > seeds) {
      team.each(below, [&](u32 rank) { candidates[rank].member = candidates[rank].wave > 0; });
      return reached;
    }
    take_prefix(team, seeds);
    const u32 best = ~static_cast<u32>(team.largest(
        below, [&](u32 rank) { return rank >= seeds && candidates[rank].link > 0 ? ~rank : 0; }));
    if (best >= below) return seeds;
    team.once([&] { candidates[best].member = true; });
    return seeds + 1;
  }

  template <class Team>
  SW_HD u32 members_among(const Team& team, u32 first) const {
    return static_cast<u32>(team.sum(first, [&](u32 rank) { return candidates[rank].member ? 1U : 0U; }));
  }

  SW_HD void note_changes(u32 rank) const {
    const Candidate& one = candidates[rank];
    const float sign = one.member ? -1.0F : 1.0F;
    changes[rank] = sign * real(2 * one.link);
    changes[count + rank] = sign * real(one.volume);
  }

  /// The candidate that it is best to add or drop, judged in floats, which fill vectors.
  template <class Team>
  SW_HD u32 best_move(const Team& team, const Sums& set) const {
    const float inside = real(set.inside), volume = real(set.volume);
    const float larger = size_factor(std::min(count, set.size + 1)), smaller = size_factor(set.size - 1);
    const bool may_drop = set.size > seeds + 1;
    const float* inside_change = changes + seeds;
    const float* volume_change = inside_change + count;
    return seeds + ~static_cast<u32>(team.largest(count - seeds, [&](u32 index) {
             const bool adds = bits_as<std::int32_t>(volume_change[index]) > 0;
             return objective(either(adds | may_drop, inside + inside_change[index], 0.0F),
                              std::max(1.0F, volume + volume_change[index]), either(adds, larger, smaller),
                              index);
           }));
  }

  template <class Team>
  SW_HD Sums improve(const Team& team, u32 size) const {
    Sums set{candidates[size - 1].prefix_inside, candidates[size - 1].prefix_volume, size};
    take_prefix(team, size);
    team.each(count, [&](u32 rank) { note_changes(rank); });
    while (true) {
      const u32 moved = best_move(team, set);
      const Candidate one = team.read(candidates[moved]);
      const u64 sign = one.member ? ~u64{0} : 1;
      const Sums next{set.inside + sign * 2 * one.link, set.volume + sign * one.volume,
                      set.size + static_cast<u32>(sign)};
      if (next.size == seeds || objective(next, 0) <= objective(set, 0)) return set;
      set = next;
      team.each_thread([&](u32 thread, u32 threads) {
        if (thread == 0) {
          candidates[moved].member = !one.member;
          note_changes(moved);
        }
        among.visit(moved, count, thread, threads, [&](u32 other, u32 weight) {
          if (other == kUnranked) return;
          candidates[other].link += sign * weight;
          note_changes(other);
        });
      });
    }
  }
};

}  // namespace stratawalk
