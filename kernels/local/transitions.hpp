// Where a walk can go: all that walkers and the exact series know of a network. A builder, such as those in
// build/, makes it. Nothing here is symmetric: an arc need not have an opposite.
#pragma once

#include "kernels/common/portable.hpp"

namespace stratawalk {

/// A node's states, and where its table of layer changes starts. The next node's record ends both.
struct alignas(8) NodeLayers {
  u32 first_state;
  u32 table;
};

/// One row of a node's table: the changes away from one state.
struct LayerChanges {
  u32 first_state;
  u32 count;
  /// Entry t is the chance, in 2^-32, of leaving for any of the node's states up to t.
  const u32* cumulative;

  SW_HD u32 leave() const { return cumulative[count - 1]; }

  /// The chance, in 2^-32, of going on in the node's state `to`, given that this is the row of `from`.
  SW_HD u64 chance(u32 from, u32 to) const {
    return to == from ? (u64{1} << 32) - leave() : cumulative[to] - (to == 0 ? 0 : cumulative[to - 1]);
  }
  SW_HD float probability(u32 from, u32 to) const {
    return static_cast<float>(static_cast<i64>(chance(from, to))) * 0x1p-32F;
  }
};

/// The arcs out of each state, in compressed rows. Every state has one: a builder gives a dead end an arc.
struct Transitions {
  u32 nodes, states, arcs;
  const NodeLayers* node_layers;
  const u32* state_node;
  const u32* layer_table;
  const u32* state_arcs;
  const u32* arc_state;     ///< The state that an arc arrives in.
  const float* weight;      ///< Of each arc, in proportion to its chance. Only while an owner holds it.
  const double* row_total;  ///< Each state's sum of those.

  SW_HD u32 degree(u32 state) const { return state_arcs[state + 1] - state_arcs[state]; }

  SW_HD LayerChanges changes(u32 node, u32 state) const {
    const NodeLayers own = node_layers[node];
    const u32 count = node_layers[node + 1].first_state - own.first_state;
    return {own.first_state, count, layer_table + own.table + (state - own.first_state) * count};
  }
};

/// The same arcs by the state that they arrive in, which is how the exact series reads them.
struct InArcs {
  const u32* begin;
  const u32* source;
  const float* chance;
};

/// A view, with the arrays that were made for it.
template <class Executor, class View>
struct Owned {
  typename Executor::template Array<float> values;
  View view;
  typename Executor::template Array<u32> positions = {};
};

}  // namespace stratawalk
