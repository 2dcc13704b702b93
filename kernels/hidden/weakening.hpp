// Passes over all arcs: summing the weight inside communities, and rewriting the weights.
#pragma once

#include "kernels/common/random.hpp"
#include "kernels/hidden/engine.hpp"

namespace stratawalk::hidden {

struct OverlapView {
  const u32* node_labels;
  const u32* labels;

  /// Calls `visit(label)` for the communities that hold both nodes, in order, while it returns true.
  template <class Visit>
  SW_HD void for_shared(u32 a, u32 b, const Visit& visit) const {
    const bool a_is_shorter = node_labels[a + 1] - node_labels[a] < node_labels[b + 1] - node_labels[b];
    const u32 shorter = a_is_shorter ? a : b;
    const u32 longer = a_is_shorter ? b : a;
    const u32 end = node_labels[longer + 1];
    u32 found = node_labels[longer];
    for (u32 at = node_labels[shorter]; at < node_labels[shorter + 1]; ++at) {
      found = first_at_least(labels, found, end, labels[at]);
      if (found == end || (labels[found] == labels[at] && !visit(labels[at]))) return;
    }
  }
};

/// Each of the following gives, for a node, a function from an arc's target and weight to its new weight.

struct KeepInside {
  const u32* label;

  struct AtNode {
    const u32* label;
    u32 own;
    SW_HD u32 operator()(u32 target, u32 weight) const {
      return weight * u32{label[target] == own} * u32{own != kNone};
    }
  };
  SW_HD AtNode at(u32 node) const { return {label, label[node]}; }
};

SW_HD inline u32 scaled_weight(u32 weight, u32 factor) {
  const auto scaled = static_cast<u32>((u64{weight} * factor + kWholeFactor / 2) / kWholeFactor);
  return scaled + u32{scaled == 0} * u32{factor != 0};
}

/// The usual weakening, free of branches.
struct ScalePartition {
  const u32* label;
  const u32* factors;

  struct AtNode {
    const u32* label;
    u32 own;
    u32 loss;
    SW_HD u32 operator()(u32 target, u32 weight) const {
      return scaled_weight(weight, kWholeFactor - loss * u32{label[target] == own});
    }
  };
  SW_HD AtNode at(u32 node) const {
    const u32 own = label[node];
    return {label, own, own == kNone ? 0 : kWholeFactor - factors[own]};
  }
};

/// Any weakening of any cover. `node_labels` is null for a partition.
struct WeakenCover {
  OverlapView cover;
  const u32* factors;
  bool sample;
  u64 key;
  u32 node = 0;

  SW_HD WeakenCover at(u32 source) const { return {cover, factors, sample, key, source}; }
  SW_HD u32 operator()(u32 target, u32 weight) const {
    u32 shared = kNone;
    if (cover.node_labels != nullptr) {
      cover.for_shared(node, target, [&](u32 label) {
        shared = label;
        return false;
      });
    } else if (cover.labels[node] == cover.labels[target]) {
      shared = cover.labels[node];
    }
    if (shared == kNone) return weight;
    if (!sample) return scaled_weight(weight, factors[shared]);
    const u32 low = node < target ? node : target;
    return random_words(key, low, node ^ target ^ low, 0, 0).x / 2 < factors[shared] ? weight : 0;
  }
};

/// Writes the graph with new weights, less the arcs whose weight is now 0, to arrays that may be its own.
/// `part` gives each node's part, or is null for one part.
template <class Schedule, class Reweigh>
void rewrite_arcs(Schedule& schedule, const GraphView graph, const Reweigh reweigh, const u32* part,
                  const GraphArrays<Schedule>& to) {
  Row* rows = to.rows.data();
  u32* targets = to.targets.data();
  u32* weights = to.weights.data();
  schedule.for_each_row(graph, [=] SW_HD(u32 node) {
    const GraphView from = graph;  // A local copy, which the stores below cannot alias.
    const Row row = from.rows[node];
    const auto new_weight = reweigh.at(node);
    u32 end = row.begin;
    u32 volume = 0;
    for (u32 first = row.begin; first < row.end; first += Lanes::kCount) {
      const u32 arc = first + Lanes::index();
      const u32 target = arc < row.end ? from.targets[arc] : 0;
      const u32 weight = arc < row.end ? new_weight(target, from.weight(arc)) : 0;
      const u32 position = Lanes::place(weight != 0, end);
      volume += weight;
      if (weight == 0) continue;
      targets[position] = target;
      weights[position] = weight;
    }
    volume = Lanes::sum(volume);
    Lanes::sync();  // The row may be written where it was read.
    if (Lanes::index() != 0) return;
    rows[node] = {row.begin, end, volume, part == nullptr || part[node] == kNone ? 0 : part[node]};
  });
}

template <class Schedule>
void measure_overlapping(Schedule& schedule, const GraphView graph, const OverlapView cover, u32* inner,
                         u32* volume) {
  schedule.for_each_row(graph, [=] SW_HD(u32 node) {
    const Row row = graph.rows[node];
    const u32 end = cover.node_labels[node + 1];
    for (u32 at = cover.node_labels[node] + Lanes::index(); at < end; at += Lanes::kCount) {
      atomic_add(volume + cover.labels[at], row.volume);
    }
    for (u32 arc = row.begin + Lanes::index(); arc < row.end && graph.targets[arc] < node;
         arc += Lanes::kCount) {
      cover.for_shared(node, graph.targets[arc], [&](u32 label) {
        atomic_add(inner + label, 2 * graph.weight(arc));
        return true;
      });
    }
  });
}

}  // namespace stratawalk::hidden
