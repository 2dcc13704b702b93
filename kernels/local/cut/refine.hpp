// The refined cut. A *core* is a prefix of the ranking, which holds the *favourites*: the nodes that score
// nearly as high as the best. A *module* is a longer prefix, after which single nodes other than the best are
// added or dropped while that helps. Last, members that no path within the community joins to a seed are
// dropped.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"
#include "kernels/local/cut/ranked_ties.hpp"

namespace stratawalk {

/// Shares of the best score besides the seeds'. The first is a promise, and is not fitted: small reference
/// complexes reward a higher one, which leaves out known partners.
constexpr float kLeastScoreOfFavourite = 0.5F;
/// `bench/quality/run fit` tries others, leaving out each network.
constexpr float kLeastScoreInCore = 0.3F;

/// Each move reads every candidate, so this keeps the time for a huge module linear in them.
constexpr u32 kMostModuleMoves = 4096;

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
  bool wants_core;
  bool report_all;
  bool keeps_connected;

  static Scales of(const Plan& plan, const float* size_factor) {
    return {size_factor, plan.scales, plan.core_scale, plan.wants_core, plan.nested, plan.keeps_connected};
  }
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
  u32 favourites = 0;  ///< With the seeds, as is the next.
  u32 core_reach = 0;

  /// Returns the size of the community. With `report_all` that is the broadest, and `levels` is filled.
  template <class Team>
  SW_HD u32 run(const Team& team, Level* levels) {
    if (count == seeds) {
      team.each(scales.report_all ? scales.count : 0, [&](u32 scale) {
        levels[scale] = {count, 0, 0, 0, 0};
      });
      return count;
    }
    favourites = ranks_scoring(team, kLeastScoreOfFavourite);
    core_reach = ranks_scoring(team, kLeastScoreInCore);
    if (scales.wants_core && !scales.report_all) {
      // The ties of the other candidates are read only for a seed that has no neighbour among these.
      const u32 all = count;
      const u32 size = find_core(team, core_reach);
      return size > seeds ? size : find_core(team, all);
    }
    enrol(team);
    weigh_prefixes(team);
    const u32 module = improve(team, best_prefix(team, count, 0));
    return scales.report_all ? find_levels(team, module, levels) : finish(team);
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

  /// How many of the first ranks are seeds, or reach that share of the best score of the others.
  template <class Team>
  SW_HD u32 ranks_scoring(const Team& team, float share) const {
    const float least = share * Key::mass(team.read(keys[seeds]));
    return seeds + static_cast<u32>(team.sum(count - seeds, [&](u32 index) {
             return Key::mass(keys[seeds + index]) >= least ? 1U : 0U;
           }));
  }

  template <class Team>
  SW_HD u32 find_core(const Team& team, u32 ranks) {
    count = ranks;
    enrol(team);
    weigh_prefixes(team);
    choose_prefix(team, best_prefix(team, core_reach, scales.core));
    return finish(team);
  }

  template <class Team>
  SW_HD u32 finish(const Team& team) const {
    const u32 size = keep_connected(team, count);
    put_members_first(team);
    return size;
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
    // A float that is not negative orders as its bits do. Sets no more cohesive than chance are all equal.
    const auto bits = bits_as<std::int32_t>(cohesion(inside, volume) * size_factor);
    return u64{static_cast<u32>(std::max(bits, 0))} << 32 | ~rank;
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
    const u64 best = team.largest(longest - favourites + 1, [&](u32 index) {
      const u32 last = favourites - 1 + index;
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

  /// How the set, which is the first `size` ranks, stands out. The seeds count as one member.
  template <class Team>
  SW_HD Level measure(const Team& team, u32 size) const {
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
    const auto share_of_first = [&](u32 ranks) {
      const u64 link = team.sum(ranks, [&](u32 rank) { return candidates[rank].link; });
      return real(link) / real(team.sum(ranks, [&](u32 rank) { return candidates[rank].volume; }));
    };
    // Flipped bits turn the largest into the least, which is above every share where only seeds are members.
    const float of_seeds = share_of_first(seeds);
    const u32 least = std::min(largest_among(true, ~0U), bits_as<u32>(of_seeds));
    return {size, of_seeds, share_of_first(size), bits_as<float>(least),
            bits_as<float>(largest_among(false, 0))};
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

  /// Makes the scales nest, and leaves the wanted one as it would be alone: a wanted module keeps only its
  /// own members of each prefix, and around a wanted core the module takes in the others. Returns the
  /// broadest's size.
  template <class Team>
  SW_HD u32 find_levels(const Team& team, u32 module, Level* levels) const {
    for (u32 scale = 1, prefix = count; scale < scales.count; ++scale) {
      prefix = best_prefix(team, scale == scales.core ? std::min(prefix, core_reach) : prefix, scale);
      const bool is_level = prefix < module || scale >= scales.core;
      if (is_level && scales.wants_core) team.each(prefix, [&](u32 rank) { candidates[rank].member = true; });
      team.once([&] { levels[scale].size = is_level ? prefix : count; });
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
      const Level level = measure(team, members);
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
    if (!scales.keeps_connected) return size;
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
    const u32 fixed = seeds + 1;
    const float* inside_change = changes + fixed;
    const float* volume_change = inside_change + count;
    return fixed + ~static_cast<u32>(team.largest(count - fixed, [&](u32 index) {
             const bool adds = bits_as<std::int32_t>(volume_change[index]) > 0;
             return objective(inside + inside_change[index], std::max(1.0F, volume + volume_change[index]),
                              either(adds, larger, smaller), index);
           }));
  }

  /// Makes a module of the prefix of that size, and returns its size.
  template <class Team>
  SW_HD u32 improve(const Team& team, u32 size) const {
    Sums set{candidates[size - 1].prefix_inside, candidates[size - 1].prefix_volume, size};
    take_prefix(team, size);
    team.each(count, [&](u32 rank) { note_changes(rank); });
    for (u32 moves = 0; moves < kMostModuleMoves && seeds + 1 < count; ++moves) {
      const u32 moved = best_move(team, set);
      const Candidate one = team.read(candidates[moved]);
      const u64 sign = one.member ? ~u64{0} : 1;
      const Sums next{set.inside + sign * 2 * one.link, set.volume + sign * one.volume,
                      set.size + static_cast<u32>(sign)};
      if (objective(next, 0) <= objective(set, 0)) break;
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
    return set.size;
  }
};

}  // namespace stratawalk
