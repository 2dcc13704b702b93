// What an engine is asked and what it answers: plain arrays that cross to a device as they are.
#pragma once

#include <vector>

#include "kernels/common/portable.hpp"

namespace stratawalk {

/// A state from which cascades start.
struct Start {
  u32 state;
  u32 mass;     ///< When walking: its cascades, each weighing 2^visit_bits.
  float share;  ///< Of all cascades, for exact scores.
};

/// A query that asks for a class of nodes gets only those, besides its seeds, and its totals are theirs. Each
/// type is a class, and a steered model's sink is in none.
constexpr u8 kNoClass = 0;
SW_HD inline u8 class_of_type(u32 type) {
  return static_cast<u8>(type + 1);
}

/// One community to find. Its ranges are in the batch's arrays.
struct Query {
  u32 first_start, starts;
  u32 first_seed, seeds;  ///< Those with an edge, ascending.
  u32 first_key;
  u32 most_keys;   ///< The seeds, and as many other nodes as the cut may want.
  float floor;     ///< Other nodes need more than this share of all mass.
  u32 visit_bits;  ///< A walk's mass is its visits, with so many bits for a fraction.
  u32 wanted_class = kNoClass;
};

/// The total mass of exact scores.
constexpr u32 kExactMass = 1U << 31;

struct Batch {
  std::vector<Query> queries;
  std::vector<Start> starts;
  std::vector<u32> seeds;
  u32 keys = 0;               ///< The sum of `most_keys`.
  std::size_t following = 0;  ///< How many more queries the scan has.
  // The largest of any query, to size scratch memory.
  u32 most_keys = 0;
  u32 most_visits = 0;  ///< With a margin that chance does not reach.
  u32 most_steps = 0;   ///< Arcs pushed along and moves drawn: what a walk's time goes by.
};

struct BatchView {
  u32 size;
  const Query* queries;
  const Start* starts;
  const u32* seeds;
  const u8* node_class = nullptr;  ///< The model's, if it is steered.
};

/// All that a walker's path depends on, besides its key and the transitions.
struct Chances {
  u32 salt = 0;      ///< From the random seed.
  u32 survival = 0;  ///< The chance, in 2^-32, that a cascade goes on after a move.

  bool operator==(const Chances&) const = default;
};

/// Where a GPU's team counts visits. Results do not depend on it; only checks ask for one way.
enum class Counting { best, shared_by_node, shared_hashed, global_by_node };

/// How every query of a job is answered.
struct Plan {
  bool exact = false;
  Chances chances;
  double tolerance = 0;
  u32 passes = 0;         ///< Enough plain passes of the iteration for that tolerance.
  float seed_weight = 0;  ///< The share of the score that one visit by every cascade gives.
  u32 scales = 0;         ///< The refined cut's values of γ, from the broadest. 0 for another cut.
  u32 core_scale = 0;     ///< Which of them is the core's. The first is the module's.
  bool wants_core = false;
  bool keeps_connected = true;     ///< Whether the refined cut drops members with no path to a seed.
  bool nested = false;             ///< Whether to report every scale.
  std::vector<float> size_factor;  ///< |C|^-γ, by size and then by scale.
  Counting counting = Counting::best;
};

/// A node and its mass in one word. Keys ascend from seeds to others, then by falling mass, then by node.
struct Key {
  static constexpr u32 kNotSeed = 1U << 31;

  SW_HD static u64 of(u32 node, float mass, bool is_seed) {
    return u64{~bits_as<u32>(mass) & (is_seed ? ~kNotSeed : ~0U)} << 32 | node;
  }
  SW_HD static u32 node(u64 key) { return static_cast<u32>(key); }
  SW_HD static float mass(u64 key) { return bits_as<float>(~static_cast<u32>(key >> 32) & ~kNotSeed); }
  SW_HD static bool is_seed(u64 key) { return (key >> 63) == 0; }
};

/// The community at one scale: so many of the query's first keys. The shares are of a node's ties that
/// lead into it.
struct Level {
  u32 size;
  float seed_share;
  float members_share;  ///< Of all their ties together.
  float least_member_share;
  float most_outsider_share;

  float sharpness() const { return least_member_share - most_outsider_share; }
};

/// A query's sums over all nodes, or over those of its class.
struct Totals {
  u64 squares;  ///< Of the masses.
  u32 mass;
  u32 drawn_moves;
};

struct Answers {
  std::vector<u64> keys;   ///< Each query's members: ascending, or if nested the finest level first.
  std::vector<u32> begin;  ///< Query q has keys [begin[q], end[q]).
  std::vector<u32> end;
  std::vector<Totals> totals;
  std::vector<Level> levels;  ///< If nested: by query, then by scale.
};

}  // namespace stratawalk
