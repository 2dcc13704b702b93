// No scalar loop here stores to an address that depends on what it has just loaded, since the loads after
// such a store may have to wait for it. Lists are filtered a vector at a time instead.
#include "kernels/hidden/dense_tally.hpp"

#include <algorithm>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/hidden/dense_tally.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::hidden::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<u32, 16>;
using Words = hn::Vec<Tag>;
constexpr u32 kLanes = hn::MaxLanes(Tag());

/// The `count` words at `values`, which lie in an array that ends at `end`, and zeros after them.
HWY_INLINE Words load_first(const u32* values, u32 count, const u32* end) {
  const Tag tag;
  if (HWY_LIKELY(end - values >= kLanes)) {
    return hn::IfThenElseZero(hn::FirstN(tag, std::min(count, kLanes)), hn::LoadU(tag, values));
  }
  u32 copy[kLanes] = {};
  std::copy_n(values, count, copy);
  return hn::LoadU(tag, copy);
}

HWY_INLINE Words gather(const u32* values, Words indices) {
  return hn::GatherIndex(Tag(), values, hn::BitCast(hn::RebindToSigned<Tag>(), indices));
}

HWY_INLINE u32 sum_of(Words words) {
  return hn::GetLane(hn::SumOfLanes(Tag(), words));
}

/// Appends the chosen lanes, and may write a whole vector.
HWY_INLINE u32 append(Words words, hn::Mask<Tag> chosen, u32* end) {
  hn::StoreU(hn::Compress(words, chosen), Tag(), end);
  return static_cast<u32>(hn::CountTrue(Tag(), chosen));
}

struct Split {
  u32 inside;
  u32 outside;
  u32 count;
};

/// Lists the arcs that leave the label `own` in the tally's `labels` and `weights`.
HWY_INLINE Split split_row(const GraphView& graph, const Row& row, const u32* label, u32 own,
                           const DenseTally& tally) {
  const Tag tag;
  u32* labels = tally.labels.data();
  u32* weights = tally.weights.data();
  Words inside = hn::Zero(tag);
  Words outside = hn::Zero(tag);
  u32 count = 0;
  for (std::size_t arc = row.begin; arc < row.end; arc += kLanes) {
    const auto left = static_cast<u32>(row.end - arc);
    const auto in_row = hn::FirstN(tag, std::min(left, kLanes));
    const Words others = gather(label, load_first(graph.targets + arc, left, graph.targets + graph.arc_room));
    const Words weight = graph.weights != nullptr
                             ? load_first(graph.weights + arc, left, graph.weights + graph.arc_room)
                             : hn::IfThenElseZero(in_row, hn::Set(tag, graph.unit));
    const auto leaves = hn::AndNot(hn::Eq(others, hn::Set(tag, own)), in_row);
    inside = hn::Add(inside, hn::IfThenZeroElse(leaves, weight));
    outside = hn::Add(outside, hn::IfThenElseZero(leaves, weight));
    append(weight, leaves, weights + count);
    count += append(others, leaves, labels + count);
  }
  return {sum_of(inside), sum_of(outside), count};
}

/// Adds the listed arcs to the sums. Returns the new length of `distinct`, which held `known` labels.
HWY_INLINE u32 add_listed(u32 count, u32 known, const DenseTally& tally) {
  const Tag tag;
  const u32* labels = tally.labels.data();
  const u32* weights = tally.weights.data();
  u32* sums = tally.sums.data();
  u32* earlier = tally.earlier.data();
  u32* distinct = tally.distinct.data();
  for (u32 at = 0; at < count; ++at) {
    u32& sum = sums[labels[at]];
    const u32 before = sum;
    sum = before + weights[at];
    earlier[at] = before;
  }
  for (u32 at = 0; at < count; at += kLanes) {
    const auto is_new = hn::And(hn::FirstN(tag, std::min(count - at, kLanes)),
                                hn::Eq(hn::LoadU(tag, earlier + at), hn::Zero(tag)));
    known += append(hn::LoadU(tag, labels + at), is_new, distinct + known);
  }
  return known;
}

HWY_INLINE void take_sums(u32 count, const DenseTally& tally, u32* taken) {
  const u32* distinct = tally.distinct.data();
  u32* sums = tally.sums.data();
  for (u32 at = 0; at < count; ++at) taken[at] = std::exchange(sums[distinct[at]], 0);
}

/// The best bid for `count` labels. `sums_of(at, labels)` gives the weight to a vector of them.
template <class Judge, class Sums>
HWY_INLINE i64 best_bid(const Judge& judge, u32 salt, const u32* listed, u32 count, const Sums& sums_of) {
  const Tag tag;
  const hn::RebindToSigned<Tag> signed_tag;
  auto best_gains = hn::Zero(signed_tag);
  auto best_ties = hn::Zero(tag);
  for (u32 at = 0; at < count; at += kLanes) {
    const auto in_list = hn::FirstN(tag, std::min(count - at, kLanes));
    const Words labels = hn::IfThenElseZero(in_list, hn::LoadU(tag, listed + at));
    HWY_ALIGN u32 label[kLanes], volume[kLanes], detail[kLanes] = {}, weight[kLanes], gain[kLanes],
                                                 tie[kLanes];
    hn::Store(labels, tag, label);
    hn::Store(gather(judge.volume, labels), tag, volume);
    if constexpr (Judge::kHasDetail) hn::Store(gather(judge.detail, labels), tag, detail);
    hn::Store(sums_of(at, labels), tag, weight);
#pragma omp simd
    for (u32 lane = 0; lane < kLanes; ++lane) {
      gain[lane] = bits_as<u32>(judge.gain(volume[lane], detail[lane], weight[lane]));
      tie[lane] = Bid::tie(label[lane], salt);
    }
    const auto gains = hn::BitCast(signed_tag, hn::IfThenElseZero(in_list, hn::Load(tag, gain)));
    const Words ties = hn::Load(tag, tie);
    const auto higher = hn::RebindMask(tag, hn::Gt(gains, best_gains));
    const auto level = hn::RebindMask(tag, hn::Eq(gains, best_gains));
    best_ties = hn::IfThenElse(higher, ties, hn::Max(best_ties, hn::IfThenElseZero(level, ties)));
    best_gains = hn::Max(best_gains, gains);
  }
  const auto best = hn::MaxOfLanes(signed_tag, best_gains);
  const Words ties = hn::IfThenElseZero(hn::RebindMask(tag, hn::Eq(best_gains, best)), best_ties);
  return Bid::pack(hn::GetLane(best), hn::GetLane(hn::MaxOfLanes(tag, ties)));
}

template <class Judge>
HWY_INLINE i64 best_bid_of_listed(const Judge& judge, u32 salt, u32 count, const DenseTally& tally) {
  const Tag tag;
  const u32* labels = tally.labels.data();
  u32* weights = tally.weights.data();
  if (count <= 3 * kLanes) {
    // Comparing all pairs in registers beats scattered sums. A repeated label merely bids again.
    return best_bid(judge, salt, labels, count, [&](u32, Words wanted) HWY_ATTR {
      Words sums = hn::Zero(tag);
      for (u32 at = 0; at < count; ++at) {
        sums = hn::Add(
            sums, hn::IfThenElseZero(hn::Eq(wanted, hn::Set(tag, labels[at])), hn::Set(tag, weights[at])));
      }
      return sums;
    });
  }
  const u32 distinct = add_listed(count, 0, tally);
  take_sums(distinct, tally, weights);
  return best_bid(judge, salt, tally.distinct.data(), distinct,
                  [&](u32 at, Words) HWY_ATTR { return hn::LoadU(tag, weights + at); });
}

/// The rows of a list of nodes lie scattered in memory, so those after `at` are fetched ahead.
HWY_INLINE void fetch_ahead(const GraphView& graph, std::span<const u32> nodes, std::size_t at) {
  constexpr u32 kAhead = 4;
  if (at + 2 * kAhead < nodes.size()) __builtin_prefetch(graph.rows + nodes[at + 2 * kAhead]);
  if (at + kAhead >= nodes.size()) return;
  const std::size_t begin = graph.rows[nodes[at + kAhead]].begin;
  for (std::size_t arc = begin; arc < begin + 48; arc += 16) {
    __builtin_prefetch(graph.targets + arc);
    if (graph.weights != nullptr) __builtin_prefetch(graph.weights + arc);
  }
}

template <class Rule>
HWY_INLINE Chosen choose_each(const Rule rule, u32 step, std::span<u32> nodes, const DenseTally& tally) {
  const GraphView& graph = rule.graph;
  Chosen chosen;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    fetch_ahead(graph, nodes, at);
    const u32 node = nodes[at];
    const Row row = graph.rows[node];
    if (!rule.may_move(node, row)) continue;
    const Split split = split_row(graph, row, rule.community, rule.community[node], tally);
    const auto judge = rule.judge(node, row, split.inside, split.outside);
    if (judge.content(split.outside)) continue;
    const i64 best = or_alone(best_bid_of_listed(judge, rule.salt, split.count, tally), rule, judge, node);
    if (best <= Bid::kStay) continue;
    const u32 to = Bid::community(best, rule.salt);
    rule.choice[node] = to;
    nodes[chosen.movers++] = node;
    chosen.gain += Bid::gain(best);
    if (!rule.wakes) continue;
    u32* sleepers = tally.labels.data();
    const u32 arcs = row.end - row.begin;
    for (u32 arc = 0; arc < arcs; ++arc)
      sleepers[arc] = rule.whom_to_wake(node, to, graph.targets[row.begin + arc]);
    for (u32 arc = 0; arc < arcs; ++arc)
      __atomic_store_n(rule.woken + sleepers[arc], step + 1, __ATOMIC_RELAXED);
  }
  return chosen;
}

Chosen choose_by_modularity(const ModularityRule& rule, u32 step, std::span<u32> nodes,
                            const DenseTally& tally) {
  return choose_each(rule, step, nodes, tally);
}

Chosen choose_groups(const GroupingRule& rule, u32 step, std::span<u32> nodes, const DenseTally& tally) {
  return choose_each(rule, step, nodes, tally);
}

Chosen choose_by_map(const MapRule& rule, u32 step, std::span<u32> nodes, const DenseTally& tally) {
  return choose_each(rule, step, nodes, tally);
}

void merge_each(const GraphView graph, const u32* group, std::span<const u32> members,
                const MergedArcs merged, const DenseTally& tally) {
  u32 distinct = 0;
  for (std::size_t at = 0; at < members.size(); ++at) {
    fetch_ahead(graph, members, at);
    const u32 own = group[members[at]];
    distinct =
        add_listed(split_row(graph, graph.rows[members[at]], group, own, tally).count, distinct, tally);
    if (at + 1 < members.size() && group[members[at + 1]] == own) continue;
    const u32 begin = atomic_add(merged.used, distinct);
    merged.rows[own].begin = begin;
    merged.rows[own].end = begin + distinct;
    std::copy_n(tally.distinct.data(), distinct, merged.targets + begin);
    take_sums(std::exchange(distinct, 0), tally, merged.weights + begin);
  }
}

}  // namespace stratawalk::hidden::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk::hidden {

HWY_EXPORT(choose_by_modularity);
HWY_EXPORT(choose_groups);
HWY_EXPORT(choose_by_map);
HWY_EXPORT(merge_each);

void DenseTally::reserve(u32 nodes) {
  if (sums.size() >= nodes) return;
  sums = HostArray<u32>(nodes);
  std::fill(sums.begin(), sums.end(), 0);
  constexpr std::size_t kOneVector = 16;
  for (HostArray<u32>* list : {&labels, &weights, &earlier, &distinct})
    *list = HostArray<u32>(nodes + kOneVector);
}

Chosen choose_nodes(const ModularityRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally) {
  return HWY_DYNAMIC_DISPATCH(choose_by_modularity)(rule, step, nodes, tally);
}

Chosen choose_nodes(const GroupingRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally) {
  return HWY_DYNAMIC_DISPATCH(choose_groups)(rule, step, nodes, tally);
}

Chosen choose_nodes(const MapRule& rule, u32 step, std::span<u32> nodes, DenseTally& tally) {
  return HWY_DYNAMIC_DISPATCH(choose_by_map)(rule, step, nodes, tally);
}

void merge_members(const GraphView& graph, const u32* group, std::span<const u32> members,
                   const MergedArcs& merged, DenseTally& tally) {
  HWY_DYNAMIC_DISPATCH(merge_each)(graph, group, members, merged, tally);
}

}  // namespace stratawalk::hidden
#endif
