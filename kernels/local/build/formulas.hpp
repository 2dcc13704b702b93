// The model's formulas, one item at a time. Sums are integers or are taken in a fixed order, and floats
// meet only IEEE's correctly rounded operations, so every device gives the same bytes.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/common/logarithm.hpp"
#include "kernels/local/build/model.hpp"

namespace stratawalk {

/// The arrays that the model is built from.
struct ModelDraft {
  ModelView model;
  const u32* node_states;
  const u32* state_layer;
  const u32* arc_target;
  const float* arc_weight;
  const u32* layer_weight;
  float total_layer_weight;
  bool entropy;
  bool refined;

  SW_HD u32 first_arc(u32 node) const { return model.state_arcs[node_states[node]]; }
  SW_HD float weight(u32 arc) const { return arc_weight == nullptr ? 1 : arc_weight[arc]; }
};

/// The arcs from one node to one neighbour, as keys `target << 32 | arc`.
struct ParallelArcs {
  const u64* keys;
  u32 count;

  SW_HD u32 arc(u32 index) const { return static_cast<u32>(keys[index]); }
  /// Until it is weighed, an arc's affinity holds the state that it leaves.
  SW_HD u32 state(const ModelDraft& draft, u32 index) const {
    return bits_as<u32>(draft.model.affinity[arc(index)]);
  }
  SW_HD u32 layer_weight(const ModelDraft& draft, u32 index) const {
    return draft.layer_weight[draft.state_layer[state(draft, index)]];
  }
  SW_HD float strength(const ModelDraft& draft, u32 index) const {
    return static_cast<float>(layer_weight(draft, index)) * draft.weight(arc(index));
  }

  /// One plus the entropy, in bits, of how `total` strength is spread over the layers.
  SW_HD float spread(const ModelDraft& draft, float total) const {
    float bits = 1;
    for (u32 index = 0; index < count; ++index) {
      const float share = strength(draft, index) / total;
      if (share > 1e-30F) bits -= share * (portable_log(share) / kLogOfTwo);
    }
    return bits;
  }
};

/// A state's support is the sum of (common neighbours + 1) / (degree + 1) over its neighbours. Weights are
/// left out of it, since their scale in one layer says nothing about another. `common` has each arc's count,
/// or is null where support does not matter.
SW_HD inline float weight_of_state(const ModelDraft& draft, const u32* common, u32 state) {
  const auto of_layer = static_cast<float>(draft.layer_weight[draft.state_layer[state]]);
  if (common == nullptr) return of_layer;
  const ModelView& model = draft.model;
  double support = 0;
  for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc)
    support +=
        static_cast<float>(common[arc] + 1) / static_cast<float>(model.degree(model.arc_state[arc]) + 1);
  return of_layer * std::sqrt(static_cast<float>(support));
}

/// ω, from the summed weights of the layers that hold an edge. Layers are seldom independent witnesses, least
/// of all those of related tissues, so the refined model takes the root.
SW_HD inline float overlap_gain(const ModelDraft& draft, u32 held) {
  const float layers = static_cast<float>(held) / kFullLayerWeight;
  return draft.refined ? std::sqrt(layers) : layers;
}

/// Turns a row of the Gram matrix of a node's neighbourhoods into cumulative chances of leaving `from`.
SW_HD inline void accumulate_layer_changes(const ModelDraft& draft, u32 from, double layer_change,
                                           u32 first_state, u32 count, u32* row) {
  const u32* first_arc = draft.model.state_arcs + first_state;
  const u32 own = from - first_state;
  const u32 degree = row[own] = draft.model.degree(from);
  double total = 0;
  for (u32 index = 0; index < count; ++index) {
    const u32 both = row[index];
    const u32 either = degree + (first_arc[index + 1] - first_arc[index]) - both;
    const float pull = static_cast<float>(both + 1) / static_cast<float>(either + 1) *
                       draft.model.state_weight[first_state + index];
    row[index] = bits_as<u32>(pull);
    total += pull;
  }
  const double scale = layer_change * 0x1p32 / total;
  u64 cumulative = 0;
  for (u32 index = 0; index < count; ++index) {
    if (index != own && layer_change > 0)
      cumulative += std::max<i64>(1, static_cast<i64>(bits_as<float>(row[index]) * scale));
    row[index] = static_cast<u32>(std::min<u64>(cumulative, ~0U));
  }
}

/// Weighs a tie by the root of its strength, times the cosine of its ends' rows in B + I.
struct TieWeigher {
  float self;  ///< The diagonal, on the scale of `presence`.
  const u32* presence;
  const float* norm;
  u32* weight;

  SW_HD void operator()(const MaskedEntry& tie) const {
    const float dot = static_cast<float>(tie.dot) + 2 * self * static_cast<float>(presence[tie.entry]);
    const float cosine = dot / (norm[tie.row] * norm[tie.column]);
    const auto quanta = static_cast<u32>(std::sqrt(bits_as<float>(weight[tie.entry])) * cosine * 0x1p28F);
    weight[tie.entry] = weight[tie.mirror] = quanta == 0 ? 1 : quanta;
  }
};

}  // namespace stratawalk
