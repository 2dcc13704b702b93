// PLCDM's transition model, and the aggregate graph that the refined cut reads.
#pragma once

#include <vector>

#include "kernels/common/masked_product.hpp"
#include "kernels/common/portable.hpp"
#include "kernels/local/transitions.hpp"
#include "stratawalk/arrays.hpp"

namespace stratawalk {

struct ModelSettings {
  std::vector<u32> layer_weight;  ///< In 1 to kFullLayerWeight.
  double layer_change = 0;
  bool entropy = false;
  bool refined = false;  ///< WalkModel::refined, and not the paper's.
  bool classic = false;  ///< WalkModel::rwr.
  double type_jump = 0;
  bool steered = false;  ///< Whether walks go by a SteeredModel.
  /// What `Engine::tables` gave for the same network and settings, if they were kept. Then nothing is built.
  Arrays built = {};
};

constexpr u32 kFullLayerWeight = 1U << 15;

/// The aggregate graph: a tie joins two nodes that any layer joins. Targets and weights have `kSpareWords`
/// more.
struct TieView {
  const u32* begin;
  const u32* target;
  const u32* weight;
  const u64* volume;   ///< Each node's summed weights.
  float volume_share;  ///< One over the sum of all volumes.
};

struct ModelView : Transitions {
  /// (common neighbours + 1) × ω × the edge's weight: the symmetric part of an arc's probability.
  const float* affinity;
  /// How much each state counts among its node's, when a cascade starts or changes layer.
  const float* state_weight;
  TieView ties;

  /// In proportion to the probability of moving into `state` by either arc of an edge.
  SW_HD float attraction(u32 arc, u32 state) const {
    return affinity[arc] / static_cast<float>(degree(state) + 1);
  }

  /// The layers as one block-diagonal matrix over states.
  SW_HD SymmetricMatrix<false> adjacency() const { return {states, arcs, state_arcs, arc_state, nullptr}; }

  /// Calls `visit(name, pointer)` for each array that is built.
  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit("layers of nodes", node_layers);
    visit("nodes of states", state_node);
    visit("states of arcs", arc_state);
    visit("layer changes", layer_table);
    visit("common neighbours", affinity);
    visit("row totals", row_total);
    visit("weights of states", state_weight);
    visit("rows of ties", ties.begin);
    visit("targets of ties", ties.target);
    visit("weights of ties", ties.weight);
    visit("volumes", ties.volume);
  }
};

}  // namespace stratawalk
