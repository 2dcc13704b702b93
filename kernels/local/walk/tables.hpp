// The sampling tables: with them a move is one record of the state and one of its row.
#pragma once

#include <algorithm>

#include "kernels/common/device_arrays.hpp"
#include "kernels/local/transitions.hpp"

namespace stratawalk {

struct alignas(16) StateRow {
  u32 begin, degree;
  u32 node;
  u32 leave;  ///< The chance, in 2^-32, of changing to another layer here.
};

/// One slot of Walker's alias method, with both of its outcomes as states.
struct AliasSlot {
  u32 threshold;
  u32 keep, alias;
};

struct WalkView {
  Transitions model;
  const StateRow* rows;
  const AliasSlot* slots;  ///< One more than the arcs, so that any can be read as 16 bytes.
  const u32* chance;       ///< Of each arc, in 2^-32.

  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit("rows of states", rows);
    visit("sampling tables", slots);
    visit("chances of arcs", chance);
  }
};

/// Fills a row's chances, and its slots in one sweep: a light slot is topped up from the current heavy one,
/// which in its turn becomes light. The lists of the usual method are two cursors here.
SW_HD inline void fill_alias_row(const Transitions& model, u32 state, AliasSlot* slots, u32* chance) {
  constexpr u64 kFull = u64{1} << 32;
  const u32 begin = model.state_arcs[state];
  const u32 end = model.state_arcs[state + 1];
  const double scale = 0x1p32 / model.row_total[state];
  // Until a slot is filled, its first and last words hold its mass.
  const auto mass = [&](u32 arc) { return u64{slots[arc].alias} << 32 | slots[arc].threshold; };
  for (u32 arc = begin; arc < end; ++arc) {
    const double share = model.weight[arc] * scale;
    chance[arc] = static_cast<u32>(std::clamp<i64>(static_cast<i64>(share), 1, ~0U));
    // A random word is spread over the row, so the least mass that it cannot miss is the row's length.
    const u64 own = std::max<i64>(end - begin, static_cast<i64>(share * (end - begin)));
    slots[arc] = {static_cast<u32>(own), ~0U, static_cast<u32>(own >> 32)};
  }
  const auto fill = [&](u32 arc, u64 own, u32 other) {
    slots[arc] = {static_cast<u32>(own), model.arc_state[arc], model.arc_state[other]};
  };
  const auto next_open = [&](u32 arc, bool heavy) {
    while (arc < end && (slots[arc].keep != ~0U || (slots[arc].alias != 0) != heavy)) ++arc;
    return arc;
  };
  u32 heavy = next_open(begin, true);
  u64 left = heavy < end ? mass(heavy) : 0;
  for (u32 light = next_open(begin, false); heavy < end;) {
    if (left < kFull) {
      const u32 next = next_open(heavy + 1, true);
      if (next == end) break;
      fill(heavy, left, next);
      left = mass(next) - (kFull - left);
      heavy = next;
    } else {
      if (light == end) break;
      left -= kFull - mass(light);
      fill(light, mass(light), heavy);
      light = next_open(light + 1, false);
    }
  }
  // What rounding leaves open is full, or nearly.
  for (u32 arc = begin; arc < end; ++arc) {
    if (slots[arc].keep == ~0U) fill(arc, 0, arc);
  }
}

template <class Executor>
class WalkTables {
 public:
  WalkTables(const Executor& executor, const Transitions& model) { fill(executor, model); }
  /// From the arrays that tables of the same model had.
  WalkTables(const Executor& executor, const Transitions& model, const Arrays& built) {
    view_.model = model;
    arrays_.share(executor, view_, built);
  }

  const WalkView& view() const { return view_; }
  const DeviceArrays<Executor>& arrays() const { return arrays_; }

  /// Public only because nvcc refuses device lambdas in private members.
  void fill(const Executor& executor, const Transitions model) {
    view_.model = model;
    view_.model.weight = nullptr;  // The tables stand in for the weights, which may then be freed.
    StateRow* rows = arrays_.make(executor, view_, view_.rows, model.states);
    AliasSlot* slots = arrays_.make(executor, view_, view_.slots, model.arcs + std::size_t{1});
    u32* chance = arrays_.make(executor, view_, view_.chance, model.arcs);
    executor.for_each(model.states, [=] SW_HD(std::size_t state) {
      const u32 node = model.state_node[state];
      rows[state] = {model.state_arcs[state], model.degree(state), node, model.changes(node, state).leave()};
      fill_alias_row(model, state, slots, chance);
      if (state == 0) slots[model.arcs] = {};
    });
  }

 private:
  DeviceArrays<Executor> arrays_;
  WalkView view_{};
};

}  // namespace stratawalk
