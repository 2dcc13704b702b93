// What one node does in a sweep, under each objective.
//
// A sweep deals the nodes at random into steps. The nodes of a step all *choose* from the same frozen
// partition, then *settle* what depends on each other's choices, then *commit*. Sums are integers, and
// gains use only + - * / on floats, so the outcome is the same for any order of nodes and of arcs.
#pragma once

#include "kernels/common/logarithm.hpp"
#include "kernels/hidden/graph_view.hpp"

namespace stratawalk::hidden {

inline constexpr u32 kSteps = 16;

/// A partition that is being improved. Communities are numbered below the node count.
struct Moves {
  GraphView graph;
  u32* community;
  u32* choice;  ///< Equal to `community` between steps.
  u32* volume;  ///< Per community.
  u8* due;      ///< 1 + the step in which the node chooses in this sweep, or 0.
  u8* woken;    ///< 1 + the last step in which a neighbour's move gave it cause to choose again, or 0.
  u32 salt;     ///< This sweep's random word.
  bool all_due;
  bool wakes;

  /// Starts a sweep for one node, and returns its `due`.
  SW_HD u32 deal(u32 node) const {
    const bool again = all_due | ((woken[node] != 0) & (woken[node] >= due[node]));
    const u32 step = again ? 1 + scramble(node ^ salt) % kSteps : 0;
    due[node] = static_cast<u8>(step);
    woken[node] = 0;
    return step;
  }

  /// A node that is about to join `to` wakes a neighbour outside it, and otherwise itself.
  SW_HD u32 whom_to_wake(u32 node, u32 to, u32 neighbour) const {
    return either(community[neighbour] == to, node, neighbour);
  }

  SW_HD void move(u32 node, u32 to) const {
    const u32 weight = graph.rows[node].volume;
    add_to(volume[community[node]], 0 - weight);
    add_to(volume[to], weight);
    community[node] = to;
  }
};

/// A gain and a community in one number. The largest wins; ties fall in an order that the sweep draws.
struct Bid {
  static constexpr i64 kStay = 0xffffffff;  ///< Beaten by positive gains only.

  SW_HD static u32 tie(u32 community, u32 salt) { return (community * kOdd) ^ salt; }
  SW_HD static i64 pack(u32 gain_bits, u32 tie) { return static_cast<i64>(u64{gain_bits} << 32 | tie); }
  SW_HD static u32 community(i64 bid, u32 salt) { return (static_cast<u32>(bid) ^ salt) * kInverse; }
  SW_HD static u64 gain(i64 bid) { return static_cast<u64>(bits_as<float>(static_cast<u32>(bid >> 32))); }

 private:
  static constexpr u32 kOdd = 0x9e3779b1;
  static constexpr u32 kInverse = 0x0e8b2f51;
  static_assert(kOdd * kInverse == 1);
};

/// The better of a node's best bid and its bid to be alone, which it may be under its own number.
template <class Judge>
SW_HD i64 or_alone(i64 best, const Moves& moves, const Judge& judge, u32 node) {
  if (moves.volume[node] != 0) return best;
  const i64 alone = Bid::pack(bits_as<u32>(judge.gain(0, 0, 0)), Bid::tie(node, moves.salt));
  return alone > best ? alone : best;
}

/// Gains are in modularity, times half the part's volume.
struct ModularityRule : Moves {
  static constexpr bool kSettles = false;
  float resolution;

  /// Weighs one node's moves, from each community's `volume` and, in other rules, one more `detail`.
  struct Judge {
    static constexpr bool kHasDetail = false;
    const u32* volume;
    float share;
    float stay;

    /// Whether no move can gain, given the weight to all other communities together.
    SW_HD bool content(u32 outside) const { return static_cast<float>(outside) <= stay; }
    SW_HD float gain(u32 its_volume, u32, u32 weight) const {
      return static_cast<float>(weight) - share * static_cast<float>(its_volume) - stay;
    }
  };

  SW_HD bool may_move(u32, const Row& row) const { return row.begin != row.end; }
  /// `inside` is the weight of the node's arcs into its own community, and `outside` that of the rest.
  SW_HD Judge judge(u32 node, const Row& row, u32 inside, u32) const {
    const float share =
        resolution * static_cast<float>(row.volume) / static_cast<float>(graph.part_volume[row.part]);
    const u32 others = volume[community[node]] - row.volume;
    return {volume, share, static_cast<float>(inside) - share * static_cast<float>(others)};
  }
  SW_HD void settle(u32) const {}
  SW_HD void commit(u32 node) const { move(node, choice[node]); }
};

/// Leiden's refinement: a node that is still alone joins a neighbouring group inside its own community.
/// A group bears its founder's number, and nobody leaves one, so every group is connected.
struct GroupingRule : ModularityRule {
  static constexpr bool kSettles = true;
  const u32* bounds;  ///< The communities that are being refined.
  u8* allowed;

  struct Judge : ModularityRule::Judge {
    static constexpr bool kHasDetail = true;
    const u32* detail;
    u32 bound;

    SW_HD float gain(u32 its_volume, u32 its_bound, u32 weight) const {
      return either(its_bound == bound, ModularityRule::Judge::gain(its_volume, 0, weight), 0.0F);
    }
  };

  SW_HD bool may_move(u32 node, const Row& row) const {
    return row.begin != row.end && volume[node] == row.volume;
  }
  SW_HD Judge judge(u32 node, const Row& row, u32 inside, u32 outside) const {
    return {ModularityRule::judge(node, row, inside, outside), bounds, bounds[node]};
  }
  /// Nobody joins a founder who leaves in the same step. Of two who chose each other, the first stays.
  SW_HD void settle(u32 node) const {
    const u32 founder = choice[node];
    if (Lanes::index() != 0) return;
    allowed[node] = choice[founder] == founder || (choice[founder] == node && founder < node);
  }
  SW_HD void commit(u32 node) const {
    if (allowed[node] != 0) {
      move(node, choice[node]);
    } else {
      choice[node] = node;
    }
  }
};

/// y ln y - x ln x for y = x + change, without the cancellation of taking it as written.
SW_HD inline float entropy_change(float from, float change) {
  // Weights are whole numbers, so a thousandth stands for none. The series serves where y is near x.
  constexpr float kNextToNothing = 1e-3F, kSeriesReach = 0.03F;
  const auto above_zero = [](float value) {
    return either(bits_as<std::int32_t>(value) > 0, value, kNextToNothing);
  };
  const float x = above_zero(from);
  const float y = above_zero(from + change);
  const float s = change / (x + y);
  const bool is_near = bits_as<std::int32_t>(s * s) < bits_as<std::int32_t>(kSeriesReach);
  return change * portable_log(y) + x * either(is_near, log_series(s), portable_log(y / x));
}

/// Infomap's two-level map equation. With f(x) = x ln x, a part's code length times its volume is
/// f(sum of cuts) - 2 sum f(cut) + sum f(cut + volume) and a constant. Gains are in those units.
struct MapRule : Moves {
  static constexpr bool kSettles = true;
  struct CutChange {
    u32 left;
    u32 joined;
  };
  u32* cut;       ///< Per community.
  u32* part_cut;  ///< Their sum, per part.
  CutChange* changes;

  /// What a community's own terms add to the code length when its cut and volume change.
  SW_HD static float cost(u32 old_cut, u32 old_volume, float cut_change, float volume_change) {
    const auto before = static_cast<float>(old_cut);
    return entropy_change(before + static_cast<float>(old_volume), cut_change + volume_change) -
           2 * entropy_change(before, cut_change);
  }

  struct Judge {
    static constexpr bool kHasDetail = true;
    const u32* volume;
    const u32* detail;
    float node_volume, exit, inside, all_cuts, leaving;

    SW_HD bool content(u32 outside) const { return outside == 0; }
    SW_HD float gain(u32 its_volume, u32 its_cut, u32 weight) const {
      const auto joining = static_cast<float>(weight);
      return -(leaving + cost(its_cut, its_volume, exit - 2 * joining, node_volume) +
               entropy_change(all_cuts, 2 * (inside - joining)));
    }
  };

  SW_HD bool may_move(u32, const Row& row) const { return row.begin != row.end; }
  SW_HD Judge judge(u32 node, const Row& row, u32 inside, u32 outside) const {
    const u32 own = community[node];
    const auto node_volume = static_cast<float>(row.volume);
    const float rounding = 2e-5F * node_volume;  // A gain below this is a tie.
    const float leaving =
        cost(cut[own], volume[own], static_cast<float>(i64{inside} - outside), -node_volume) + rounding;
    return {volume,
            cut,
            node_volume,
            static_cast<float>(inside + outside),
            static_cast<float>(inside),
            static_cast<float>(part_cut[row.part]),
            leaving};
  }
  /// An edge between two nodes that move at once is accounted for half by each.
  SW_HD void settle(u32 node) const {
    const Row row = graph.rows[node];
    const u32 from = community[node];
    const u32 to = choice[node];
    u32 left = 0;
    u32 joined = 0;
    for (u32 arc = row.begin + Lanes::index(); arc < row.end; arc += Lanes::kCount) {
      const u32 was = community[graph.targets[arc]];
      const u32 will_be = choice[graph.targets[arc]];
      const u32 weight = graph.weight(arc);
      const u32 both_ways = weight << u32{was == will_be};
      left += both_ways * u32{was == from} - weight;
      joined += weight - both_ways * u32{will_be == to};
    }
    const CutChange change{Lanes::sum(left), Lanes::sum(joined)};
    if (Lanes::index() == 0) changes[node] = change;
  }
  SW_HD void commit(u32 node) const {
    const CutChange change = changes[node];
    add_to(cut[community[node]], change.left);
    add_to(cut[choice[node]], change.joined);
    add_to(part_cut[graph.rows[node].part], change.left + change.joined);
    move(node, choice[node]);
  }
};

}  // namespace stratawalk::hidden
