// Louvain, Leiden and Infomap as one optimiser: move nodes, merge each community into a node, repeat on
// the smaller graph, and move nodes once more on the way back. Sweeps and depth are bounded, so it ends
// whatever the ties. A *schedule* is an executor with the loops that each device runs in its own way.
#pragma once

#include <algorithm>

#include "kernels/common/random.hpp"
#include "kernels/hidden/engine.hpp"
#include "kernels/hidden/move_rules.hpp"

namespace stratawalk::hidden {

/// Writes each node's weight to nodes of its own label, or to those of other labels.
template <class Schedule>
void weigh_rows(Schedule& schedule, const GraphView graph, const u32* label, bool own_label, u32* sums) {
  schedule.for_each_row(graph, [=] SW_HD(u32 node) {
    const Row row = graph.rows[node];
    const u32 own = label[node];
    u32 sum = 0;
    for (u32 arc = row.begin + Lanes::index(); arc < row.end; arc += Lanes::kCount) {
      sum += graph.weight(arc) * u32{(label[graph.targets[arc]] == own) == own_label};
    }
    sum = Lanes::sum(sum);
    if (Lanes::index() == 0) sums[node] = sum;
  });
}

template <class Schedule>
class Optimiser {
 public:
  using Labels = ArrayOn<Schedule>;

  /// `volume` is that of all parts together.
  Optimiser(Schedule& schedule, Objective objective, float resolution, u64 key, u32 volume)
      : schedule_(schedule),
        objective_(objective),
        tolerance_(tolerance_of(objective)),
        resolution_(resolution),
        key_(key),
        volume_(volume) {}

  /// Labels the nodes that have an edge from 0 without gaps, and the rest kNone. Returns how many labels.
  u32 run(const GraphView& graph, Labels& labels) {
    nodes_ = graph.nodes;
    labels = singletons(graph.nodes);
    improve(graph, labels.data(), true, 0);
    if (objective_ == Objective::connected_modularity) {
      // Leiden may start from any partition, and Louvain's is the cheapest good one.
      for (int pass = 0; pass < kMostLeidenPasses && (pass == 0 || gained_ > kWorthAnotherPass); ++pass) {
        gained_ = 0;
        improve(graph, labels.data(), false, 0);
      }
    } else if (objective_ == Objective::modularity && resolution_ != 1) {
      move_nodes(graph, labels.data(), false, 1, tolerance_.last);
    }
    return renumber(graph, labels.data());
  }

  // The rest is public only because nvcc takes no device lambda in a private function.

  /// A pass of Louvain from singletons, or of Leiden from `community`. Returns whether anything was merged.
  bool improve(const GraphView& graph, u32* community, bool from_singletons, int depth) {
    const bool leiden = !from_singletons;
    // The very first moves hold communities small, since merges made in haste are hard to undo.
    const bool cautious = from_singletons && depth == 0;
    move_nodes(graph, community, from_singletons, cautious ? 2 * resolution_ : resolution_,
               depth > 0 ? tolerance_.merged
               : leiden  ? tolerance_.last
                         : tolerance_.first);
    const Labels groups = leiden ? group_within(graph, community) : copy_of(community, graph.nodes);
    const u32* group = groups.data();
    const u32 count = renumber(graph, groups.data());
    if ((count == graph.nodes && !cautious) || count == 0 || depth == kMostDepth) {
      // Only groups are known to be connected.
      if (leiden) schedule_.for_each(graph.nodes, [=] SW_HD(std::size_t node) { community[node] = node; });
      return false;
    }

    const Labels merged_labels = singletons(count);
    u32* merged_community = merged_labels.data();
    if (leiden) {
      // A community takes its last member's number, which leaves the others theirs to be alone under.
      const Labels last_members = schedule_.template zeros<u32>(graph.nodes);
      u32* last = last_members.data();
      schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
        if (group[node] != kNone) raise_to(last[community[node]], group[node]);
      });
      schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
        if (group[node] != kNone) store_same(merged_community[group[node]], last[community[node]]);
      });
    }
    const bool merged_further =
        improve(merge(graph, group, count).view(graph), merged_community, !leiden, depth + 1);
    schedule_.for_each(graph.nodes, [=] SW_HD(std::size_t node) {
      community[node] = group[node] == kNone ? 0 : merged_community[group[node]];
    });
    const bool leiden_follows = objective_ == Objective::connected_modularity;
    if (!leiden && (depth == 0 ? !leiden_follows : merged_further))
      move_nodes(graph, community, false, resolution_, tolerance_.last);
    return true;
  }

  /// Sweeps until one gains less than `tolerance`, in modularity or in nats.
  void move_nodes(const GraphView& graph, u32* community, bool from_singletons, float resolution,
                  double tolerance) {
    const Scratch scratch(schedule_, graph.nodes);
    const Moves moves = start(graph, community, scratch);
    // At first most nodes move, so it is cheaper to visit all again than to note whom.
    const int blind_sweeps = from_singletons ? 2 : 0;
    const auto sweep_all = [&](auto rule, double gain_unit) {
      for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
        rule.wakes = sweep >= blind_sweeps;
        rule.all_due = sweep <= blind_sweeps;
        rule.salt = draw();
        const double gain = static_cast<double>(schedule_.sweep(rule)) / gain_unit;
        // The first moves of a Leiden pass only finish the pass before.
        if (graph.nodes < nodes_) gained_ += gain;
        if (gain == 0 || (gain < tolerance && (sweep > 0 || !from_singletons))) break;
      }
    };
    const double volume = std::max(volume_, 1U);
    if (objective_ != Objective::map_equation)
      return sweep_all(ModularityRule{moves, resolution}, volume / 2);

    const Labels cuts = schedule_.template zeros<u32>(graph.nodes);
    const Labels part_cuts = schedule_.template zeros<u32>(graph.parts);
    const auto changes = schedule_.template allocate<MapRule::CutChange>(graph.nodes);
    const MapRule rule{moves, cuts.data(), part_cuts.data(), changes.data()};
    const Labels exits = schedule_.template allocate<u32>(graph.nodes);
    u32* exit = exits.data();
    weigh_rows(schedule_, graph, community, false, exit);
    schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
      add_to(rule.cut[community[node]], exit[node]);
      add_to(rule.part_cut[rule.graph.rows[node].part], exit[node]);
    });
    sweep_all(rule, volume);
  }

  Labels group_within(const GraphView& graph, const u32* community) {
    Labels groups = singletons(graph.nodes);
    const Scratch scratch(schedule_, graph.nodes);
    const auto allowed = schedule_.template allocate<u8>(graph.nodes);
    GroupingRule rule{{start(graph, groups.data(), scratch), resolution_}, community, allowed.data()};
    rule.salt = draw();
    schedule_.sweep(rule);
    return groups;
  }

  struct Scratch {
    Scratch(Schedule& schedule, u32 nodes)
        : choice(schedule.template allocate<u32>(nodes)),
          volume(schedule.template zeros<u32>(nodes)),
          due(schedule.template zeros<u8>(nodes)),
          woken(schedule.template zeros<u8>(nodes)) {}
    Labels choice, volume;
    ArrayOn<Schedule, u8> due, woken;
  };

  Moves start(const GraphView& graph, u32* community, const Scratch& scratch) {
    const Moves moves{.graph = graph,
                      .community = community,
                      .choice = scratch.choice.data(),
                      .volume = scratch.volume.data(),
                      .due = scratch.due.data(),
                      .woken = scratch.woken.data(),
                      .salt = 0,
                      .all_due = true,
                      .wakes = false};
    schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
      moves.choice[node] = community[node];
      add_to(moves.volume[community[node]], moves.graph.rows[node].volume);
    });
    return moves;
  }

  /// The graph whose nodes are the groups.
  GraphArrays<Schedule> merge(const GraphView& graph, const u32* group, u32 count) {
    GraphArrays<Schedule> merged{schedule_.template zeros<Row>(count), {}, {}};
    const Row* rows = graph.rows;
    Row* merged_rows = merged.rows.data();
    schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
      if (group[node] == kNone) return;
      add_to(merged_rows[group[node]].volume, rows[node].volume);
      store_same(merged_rows[group[node]].part, rows[node].part);
    });
    schedule_.merge_arcs(graph, group, merged);
    return merged;
  }

  u32 renumber(const GraphView& graph, u32* label) {
    const Labels numbers = schedule_.template zeros<u32>(std::size_t{graph.nodes} + 1);
    u32* number = numbers.data();
    const Row* rows = graph.rows;
    schedule_.for_each_adding(graph.nodes, [=] SW_HD(std::size_t node) {
      if (rows[node].volume > 0) store_same(number[label[node]], 1U);
    });
    const u32 count = schedule_.counts_to_offsets(number, graph.nodes);
    schedule_.for_each(graph.nodes, [=] SW_HD(std::size_t node) {
      label[node] = rows[node].volume > 0 ? number[label[node]] : kNone;
    });
    return count;
  }

  Labels singletons(u32 count) {
    Labels labels = schedule_.template allocate<u32>(count);
    u32* label = labels.data();
    schedule_.for_each(count, [=] SW_HD(std::size_t node) { label[node] = node; });
    return labels;
  }

  Labels copy_of(const u32* source, u32 count) {
    Labels labels = schedule_.template allocate<u32>(count);
    u32* label = labels.data();
    schedule_.for_each(count, [=] SW_HD(std::size_t node) { label[node] = source[node]; });
    return labels;
  }

 private:
  static constexpr int kMostSweeps = 32;
  static constexpr int kMostDepth = 48;
  static constexpr int kMostLeidenPasses = 3;
  static constexpr double kWorthAnotherPass = 1e-3;

  /// Sweeps end once one gains less than this: on the graph itself, on merged graphs, and on the way back.
  /// They decide results. `bench/speed/run bases` shows their quality beside NetworKit and Infomap.
  struct Tolerance {
    double first, merged, last;
  };
  static Tolerance tolerance_of(Objective objective) {
    constexpr Tolerance kLouvain{.first = 3e-3, .merged = 1e-4, .last = 1e-3};
    constexpr Tolerance kLeiden{.first = 3e-3, .merged = 1e-5, .last = 5e-4};
    constexpr Tolerance kInfomap{.first = 1e-2, .merged = 3e-3, .last = 5e-3};
    if (objective == Objective::map_equation) return kInfomap;
    return objective == Objective::modularity ? kLouvain : kLeiden;
  }

  u32 draw() { return random_words(key_, draws_++, 0, 0, 0).x; }

  Schedule& schedule_;
  Objective objective_;
  Tolerance tolerance_;
  float resolution_;
  u64 key_;
  u32 volume_;
  u32 nodes_ = 0;
  u32 draws_ = 0;
  double gained_ = 0;
};

}  // namespace stratawalk::hidden
