// Exact scores as a geometric series. Each pass moves the mass that is leaving each state along its
// arcs, adds what arrives to the scores, and lets it change layers.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/transitions.hpp"

namespace stratawalk {

/// Puts a query's starts into one column of zeroed row-major arrays, by state and by node.
SW_HD inline void place_starts(const Transitions& model, const BatchView& batch, const Query& query,
                               float seed_weight, std::size_t width, float* leaving, float* scores) {
  for (u32 index = 0; index < query.starts; ++index) {
    const Start start = batch.starts[query.first_start + index];
    leaving[start.state * width] = start.share;
    scores[model.state_node[start.state] * width] += seed_weight * start.share;
  }
}

/// Ends a pass at one node. A `Value` is one query's mass or a vector of them; `arrived` starts at the
/// node's first state, and so does `leaving`. Inlined, it takes on its caller's instruction set.
template <class Value>
__attribute__((always_inline)) SW_HD inline void settle_node(const Transitions& model, u32 node,
                                                             float survival, float weight, std::size_t stride,
                                                             const Value* arrived, Value* leaving,
                                                             Value& score) {
  const u32 first = model.node_layers[node].first_state;
  const u32 count = model.node_layers[node + 1].first_state - first;
  Value visits{};
  for (u32 to = 0; to < count; ++to) leaving[to * stride] = Value{};
  for (u32 from = 0; from < count; ++from) {
    const Value mass = arrived[from * stride];
    const LayerChanges changes = model.changes(node, first + from);
    visits += mass;
    const float scale = survival * 0x1p-32F;
    // Without a branch, for a node in many layers. A row's step at `from` is 0.
    leaving[0] += mass * (scale * static_cast<float>(changes.cumulative[0]));
    for (std::size_t to = 1; to < count; ++to)
      leaving[to * stride] +=
          mass * (scale * static_cast<float>(changes.cumulative[to] - changes.cumulative[to - 1]));
    leaving[from * stride] += mass * (survival * changes.probability(from, from));
  }
  score += visits * weight;
}

}  // namespace stratawalk
