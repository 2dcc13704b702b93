// Moving and merging with hash tables, which many threads fill at once: the GPU's way, where a dense
// tally for each thread would not fit. The tests run it on the host too.
#pragma once

#include "kernels/hidden/move_rules.hpp"

namespace stratawalk::hidden {

/// Sums weights by label, in open addressing. There must be a slot for every label that is added.
struct HashTally {
  u32* labels;
  u32* sums;
  u32 slots;

  SW_HD static constexpr u32 slots_for(u32 arcs) { return arcs + arcs / 2 + 1; }

  SW_HD void clear(u32 slot) const {
    labels[slot] = kNone;
    sums[slot] = 0;
  }

  SW_HD u32 home(u32 label) const { return static_cast<u32>(u64{label * 0x9e3779b1U} * slots >> 32); }

  SW_HD void add(u32 slot, u32 label, u32 weight) const {
    for (;; slot = slot + 1 == slots ? 0 : slot + 1) {
#ifdef __CUDA_ARCH__
      const u32 held = atomicCAS(labels + slot, kNone, label);
#else
      const u32 held = labels[slot];
      if (held == kNone) labels[slot] = label;
#endif
      if (held == kNone || held == label) break;
    }
    atomic_add(sums + slot, weight);
  }
};

/// One node's choice, made by a team (kernels/common/team.hpp) with room for 2 × slots_for(its arcs)
/// words. Returns the gain that it expects.
template <class Team, class Rule>
SW_HD u64 choose_by_team(const Team& team, const Rule& rule, u32 node, u32 step, u32* room) {
  const GraphView& graph = rule.graph;
  const Row row = graph.rows[node];
  if (!rule.may_move(node, row)) return 0;
  const u32 own = rule.community[node];
  const u32 arcs = row.end - row.begin;
  const HashTally tally{room, room + HashTally::slots_for(arcs), HashTally::slots_for(arcs)};
  team.each(tally.slots, [&](u32 slot) { tally.clear(slot); });
  const u64 inside_and_outside = team.sum(arcs, [&](u32 at) {
    const u32 label = rule.community[graph.streamed_target(row.begin + at)];
    const u32 weight = graph.weight(row.begin + at);
    if (label == own) return u64{weight} << 32;
    tally.add(tally.home(label), label, weight);
    return u64{weight};
  });
  const auto outside = static_cast<u32>(inside_and_outside);
  const auto judge = rule.judge(node, row, static_cast<u32>(inside_and_outside >> 32), outside);
  if (judge.content(outside)) return 0;
  const u64 best_neighbour = team.largest(tally.slots, [&](u32 slot) {
    const u32 label = tally.labels[slot];
    if (label == kNone) return u64{0};
    u32 detail = 0;
    if constexpr (Rule::Judge::kHasDetail) detail = judge.detail[label];
    const float gain = judge.gain(judge.volume[label], detail, tally.sums[slot]);
    return static_cast<u64>(gain > 0 ? Bid::pack(bits_as<u32>(gain), Bid::tie(label, rule.salt)) : 0);
  });
  const i64 best = or_alone(static_cast<i64>(best_neighbour), rule, judge, node);
  if (best <= Bid::kStay) return 0;
  const u32 to = Bid::community(best, rule.salt);
  team.once([&] { rule.choice[node] = to; });
  if (rule.wakes) {
    team.each(arcs, [&](u32 at) {
      store_same(rule.woken[rule.whom_to_wake(node, to, graph.targets[row.begin + at])],
                 static_cast<u8>(step + 1));
    });
  }
  return Bid::gain(best);
}

/// Fills in the arcs between groups. Each merged row is first a hash table, and then packed in place.
template <class Schedule>
void merge_arcs_in_tables(Schedule& schedule, const GraphView graph, const u32* group,
                          GraphArrays<Schedule>& merged) {
  const auto count = static_cast<u32>(merged.rows.size());
  const ArrayOn<Schedule> table_begins = schedule.template zeros<u32>(std::size_t{count} + 1);
  u32* table_begin = table_begins.data();
  schedule.for_each_row(graph, [=] SW_HD(u32 node) {
    const Row row = graph.rows[node];
    const u32 own = group[node];
    u32 leaving = 0;
    for (u32 arc = row.begin + Lanes::index(); arc < row.end; arc += Lanes::kCount) {
      leaving += u32{group[graph.streamed_target(arc)] != own};
    }
    leaving = Lanes::sum(leaving);
    if (Lanes::index() == 0 && leaving > 0) atomic_add(table_begin + own, leaving);
  });
  schedule.for_each(count, [=] SW_HD(std::size_t own) {
    const u32 slots = HashTally::slots_for(table_begin[own]);
    table_begin[own] = slots < count ? slots : count;
  });
  const u32 room = schedule.counts_to_offsets(table_begin, count);
  merged.targets = schedule.template allocate<u32>(room);
  merged.weights = schedule.template allocate<u32>(room);
  const HashTally all{merged.targets.data(), merged.weights.data(), room};
  schedule.for_each(room, [=] SW_HD(std::size_t slot) { all.clear(slot); });

  schedule.for_each_row(graph, [=] SW_HD(u32 node) {
    const Row row = graph.rows[node];
    if (row.begin == row.end) return;
    const u32 own = group[node];
    const u32 begin = table_begin[own];
    const HashTally tally{all.labels + begin, all.sums + begin, table_begin[own + 1] - begin};
    for (u32 arc = row.begin + Lanes::index(); arc < row.end; arc += Lanes::kCount) {
      const u32 label = group[graph.streamed_target(arc)];
      if (label != own) tally.add(tally.slots == count ? label : tally.home(label), label, graph.weight(arc));
    }
  });

  Row* rows = merged.rows.data();
  schedule.for_each_row(merged.view(graph), [=] SW_HD(u32 own) {
    const u32 stop = table_begin[own + 1];
    u32 end = table_begin[own];
    for (u32 first = end; first < stop; first += Lanes::kCount) {
      const u32 slot = first + Lanes::index();
      const u32 label = slot < stop ? all.labels[slot] : kNone;
      const u32 sum = slot < stop ? all.sums[slot] : 0;
      const u32 position = Lanes::place(label != kNone, end);
      if (label == kNone) continue;
      all.labels[position] = label;
      all.sums[position] = sum;
    }
    if (Lanes::index() != 0) return;
    rows[own].begin = table_begin[own];
    rows[own].end = end;
  });
}

}  // namespace stratawalk::hidden
