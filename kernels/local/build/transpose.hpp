// The arcs of any transitions, by the state that they arrive in.
#pragma once

#include "kernels/local/transitions.hpp"

namespace stratawalk {

template <class Executor>
Owned<Executor, InArcs> transposed(const Executor& executor, const Transitions model) {
  Owned<Executor, InArcs> in{executor.template allocate<float>(model.arcs),
                             {},
                             executor.template zeros<u32>(model.states + std::size_t{1} + model.arcs)};
  u32* begin = in.positions.data();
  u32* source = begin + model.states + 1;
  float* chance = in.values.data();
  in.view = {begin, source, chance};
  executor.for_each(model.arcs, [=] SW_HD(std::size_t arc) { atomic_add(begin + model.arc_state[arc], 1U); });
  executor.counts_to_offsets(begin, model.states);

  // Arcs are dealt in any order, so each row is then sorted by source.
  const auto dealt_array = executor.template zeros<u32>(model.states);
  auto key_array = executor.template allocate<u64>(model.arcs);
  u32* dealt = dealt_array.data();
  u64* keys = key_array.data();
  executor.for_each(model.states, [=] SW_HD(std::size_t state) {
    for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc) {
      const u32 to = model.arc_state[arc];
      const auto share = static_cast<float>(model.weight[arc] / model.row_total[state]);
      keys[begin[to] + atomic_add(dealt + to, 1U)] = u64{state} << 32 | bits_as<u32>(share);
    }
  });
  executor.sort_segments(key_array, begin, begin + 1, model.states);
  const u64* sorted = key_array.data();
  executor.for_each(model.arcs, [=] SW_HD(std::size_t arc) {
    source[arc] = static_cast<u32>(sorted[arc] >> 32);
    chance[arc] = bits_as<float>(static_cast<u32>(sorted[arc]));
  });
  return in;
}

}  // namespace stratawalk
