// From masses to the keys of the best nodes, in time linear in the nodes that were reached.
#pragma once

#include "kernels/local/batch.hpp"

namespace stratawalk {

/// Memory that a team shares while it selects.
struct SelectionCounters {
  static constexpr u32 kDigits = 256;
  u32 histogram[kDigits];
  u32 offered, taken, kept;
  u32 digit;
  u32 mass_of_class;
};

/// Gathers the keys of the nodes that a query's cut may want.
struct Candidates {
  const u32* seeds;
  u32 seed_count;
  float floor;
  u64* keys;
  u32* count;
  u32 wanted_class;
  const u8* node_class;
  u32* mass_of_class;

  SW_HD bool is_wanted(u32 node) const {
    return wanted_class == kNoClass || node_class[node] == wanted_class;
  }

  /// Within a phase.
  template <class Team>
  SW_HD void offer(const Team& team, u32 node, float mass) const {
    const bool is_seed = seeds[seed_count == 1 ? 0 : first_at_least(seeds, 0, seed_count - 1, node)] == node;
    if (is_seed || (mass > floor && is_wanted(node)))
      keys[team.add(count, 1U)] = Key::of(node, mass, is_seed);
  }

  /// The same for a walk's mass. It returns the square that this adds to the totals.
  template <class Team>
  SW_HD u64 offer_visits(const Team& team, u32 node, u32 mass) const {
    offer(team, node, static_cast<float>(mass));
    return count_in_class(team, node, mass) ? u64{mass} * mass : 0;
  }

  /// The same for an exact score. It keeps 19 bits, so that rounding seldom parts nodes that are equal.
  template <class Team>
  SW_HD u64 offer_score(const Team& team, u32 node, float score) const {
    if (score == 0) return 0;
    const auto mass = bits_as<float>((bits_as<u32>(score * static_cast<float>(kExactMass)) + 16) & ~31U);
    offer(team, node, mass);
    const auto whole = static_cast<u64>(static_cast<i64>(mass));
    const u32 rounded = static_cast<u32>(whole) + (mass - static_cast<float>(whole) >= 0.5F ? 1 : 0);
    return count_in_class(team, node, rounded) ? whole * whole : 0;
  }

  /// Once all nodes are offered.
  SW_HD static Totals totals_of(const Query& query, Totals of_all, const SelectionCounters& counters) {
    if (query.wanted_class != kNoClass) of_all.mass = counters.mass_of_class;
    return of_all;
  }

 private:
  template <class Team>
  SW_HD bool count_in_class(const Team& team, u32 node, u32 mass) const {
    if (wanted_class == kNoClass) return true;
    if (is_wanted(node)) team.add(mass_of_class, mass);
    return is_wanted(node);
  }
};

template <class Team>
SW_HD Candidates open_candidates(const Team& team, const BatchView& batch, const Query& query, u32 total_mass,
                                 u64* keys, SelectionCounters& counters) {
  team.once([&] { counters.offered = counters.taken = counters.mass_of_class = 0; });
  return {batch.seeds + query.first_seed,
          query.seeds,
          query.floor * static_cast<float>(total_mass),
          keys,
          &counters.offered,
          query.wanted_class,
          batch.node_class,
          &counters.mass_of_class};
}

/// Writes the `wanted` smallest of the offered keys to `best`, in any order, and returns how many there are.
/// A radix selection: each round settles all keys but those that share the boundary's next digit.
/// `keys` and `spare`, which is as long, are overwritten.
template <class Team>
SW_HD u32 select_best(const Team& team, u64* keys, u64* spare, u32 wanted, u64* best,
                      SelectionCounters& counters) {
  u32 open = team.read(counters.offered);
  u32 taken = 0;
  for (int shift = 56; taken + open > wanted; shift -= 8) {
    const auto digit_of = [shift](u64 key) {
      return static_cast<u32>(key >> shift) % SelectionCounters::kDigits;
    };
    team.each(SelectionCounters::kDigits, [&](u32 digit) { counters.histogram[digit] = 0; });
    team.each(open, [&](u32 index) { team.add(&counters.histogram[digit_of(keys[index])], 1U); });
    team.once([&] {
      u32 digit = 0;
      for (u32 reached = taken + counters.histogram[0]; reached < wanted;)
        reached += counters.histogram[++digit];
      counters.digit = digit;
      counters.kept = 0;
    });
    const u32 boundary = team.read(counters.digit);
    team.each(open, [&](u32 index) {
      const u64 key = keys[index];
      if (digit_of(key) < boundary) {
        best[team.add(&counters.taken, 1U)] = key;
      } else if (digit_of(key) == boundary) {
        spare[team.add(&counters.kept, 1U)] = key;
      }
    });
    taken = team.read(counters.taken);
    open = team.read(counters.kept);
    u64* const used = keys;
    keys = spare;
    spare = used;
  }
  team.each(open, [&](u32 index) { best[taken + index] = keys[index]; });
  return taken + open;
}

}  // namespace stratawalk
