// Builds the model on a device, as a series of parallel steps.
#pragma once

#include <numeric>

#include "kernels/common/device_arrays.hpp"
#include "kernels/local/build/formulas.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk {

template <class Executor>
class Model {
 public:
  template <class T>
  using Array = typename Executor::template Array<T>;
  using Lane = typename Executor::Lane;

  Model(const Executor& executor, const Network& network, const ModelSettings& settings)
      : state_arcs_(executor.share(network.state_arcs)), is_one_layer_(network.layer_names.size() == 1) {
    view_.nodes = static_cast<u32>(network.node_names.size());
    view_.states = static_cast<u32>(network.state_layer.size());
    view_.arcs = static_cast<u32>(network.arc_target.size());
    view_.state_arcs = state_arcs_.data();
    if (settings.built.all().empty()) {
      build(executor, network, settings);
    } else {
      arrays_.share(executor, view_, settings.built);
    }
  }

  const ModelView& view() const { return view_; }
  const DeviceArrays<Executor>& arrays() const { return arrays_; }

  /// The view with its arcs' weights. They are not kept, since a walk needs them only to make its tables.
  Owned<Executor, Transitions> transitions(const Executor& executor) const {
    const ModelView model = view_;
    Owned<Executor, Transitions> weighed{executor.template allocate<float>(model.arcs), model};
    float* weight = weighed.values.data();
    weighed.view.weight = weight;
    executor.for_each(model.arcs, [=] SW_HD(std::size_t arc) {
      weight[arc] = model.attraction(arc, model.arc_state[arc]);
    });
    return weighed;
  }

  /// Edges have no direction here, so a state's arcs in come from the states that its arcs out go to.
  Owned<Executor, InArcs> in_arcs(const Executor& executor) const {
    const ModelView model = view_;
    Owned<Executor, InArcs> in{executor.template allocate<float>(model.arcs),
                               {model.state_arcs, model.arc_state, nullptr}};
    float* chance = in.values.data();
    in.view.chance = chance;
    executor.for_each_row(model.states, [=] SW_HD(u32 state, Lane lane) {
      for (u32 arc = model.state_arcs[state] + lane.index; arc < model.state_arcs[state + 1];
           arc += lane.count)
        chance[arc] =
            static_cast<float>(model.attraction(arc, state) / model.row_total[model.arc_state[arc]]);
    });
    return in;
  }

  /// Completes the view's ties, which only the refined cut reads.
  void weigh_ties(const Executor& executor) {
    if (view_.ties.volume_share > 0) return;
    if (view_.ties.volume == nullptr) sum_volumes(executor);
    const Array<u64> running = executor.template allocate<u64>(view_.nodes + 1);
    u64* summed = running.data();
    const u64* volume = view_.ties.volume;
    executor.for_each(view_.nodes, [=] SW_HD(std::size_t node) { summed[node] = volume[node]; });
    view_.ties.volume_share = 1 / static_cast<float>(executor.counts_to_offsets(summed, view_.nodes));
  }

  // The steps are public only because nvcc refuses device lambdas in private members.

  void build(const Executor& executor, const Network& network, const ModelSettings& settings) {
    const auto node_states = executor.share(network.node_states);
    const auto state_layer = executor.share(network.state_layer);
    const auto arc_weight = executor.share(network.arc_weight);
    const auto layer_weight = executor.share(settings.layer_weight);
    ModelDraft draft{};
    draft.model = view_;
    draft.node_states = node_states.data();
    draft.state_layer = state_layer.data();
    draft.arc_weight = network.arc_weight.empty() ? nullptr : arc_weight.data();
    draft.layer_weight = layer_weight.data();
    draft.total_layer_weight =
        std::accumulate(settings.layer_weight.begin(), settings.layer_weight.end(), 0U);
    draft.entropy = settings.entropy;
    draft.refined = settings.refined;

    total_layer_weight_ = draft.total_layer_weight;
    presence_ = merge_layers(executor, draft, link_states(executor, draft, network));
    const Array<u32> common =
        executor.template allocate<u32>(settings.refined && !is_one_layer_ ? view_.arcs : 0);
    u32* const counts = common.size() == 0 ? nullptr : common.data();
    weigh_arcs(executor, draft.model, counts);
    sum_rows(executor, draft, counts);
    finish_layer_changes(executor, draft, settings.layer_change);
    view_ = draft.model;
  }

  void sum_volumes(const Executor& executor) {
    const ModelView model = view_;
    if (!is_one_layer_) {
      const Array<float> norms = tie_norms(executor, model.ties, model.nodes);
      const SymmetricMatrix<true> aggregate{model.nodes, static_cast<u32>(presence_.size()), model.ties.begin,
                                            model.ties.target, presence_.data()};
      masked_product(
          executor, aggregate,
          TieWeigher{total_layer_weight_, presence_.data(), norms.data(), writable(model.ties.weight)});
    }
    presence_ = {};
    u64* volume = arrays_.make(executor, view_, view_.ties.volume, model.nodes);
    executor.for_each(model.nodes, [=] SW_HD(std::size_t node) {
      u64 total = 0;
      for (u32 tie = model.ties.begin[node]; tie < model.ties.begin[node + 1]; ++tie)
        total += model.ties.weight[tie];
      volume[node] = total;
    });
  }

  /// Finds each arc's state. Returns each node's arcs as keys `target << 32 | arc`, in order.
  Array<u64> link_states(const Executor& executor, ModelDraft& draft, const Network& network) {
    const auto arc_target = executor.share(network.arc_target);
    const u32 nodes = draft.model.nodes;
    Array<u32> node_arcs = executor.template allocate<u32>(nodes + 1);
    Array<u32> tables = executor.template allocate<u32>(nodes + 1);
    Array<u64> keys = executor.template allocate<u64>(draft.model.arcs);
    u32* state_node = arrays_.make(executor, draft.model, draft.model.state_node, draft.model.states);
    u32* arc_state = arrays_.make(executor, draft.model, draft.model.arc_state, draft.model.arcs);
    NodeLayers* node_layers = arrays_.make(executor, draft.model, draft.model.node_layers, nodes + 1);
    float* affinity = arrays_.make(executor, draft.model, draft.model.affinity, draft.model.arcs);
    draft.arc_target = arc_target.data();
    u32* table = tables.data();
    u32* first_arc = node_arcs.data();
    u64* key = keys.data();

    executor.for_each_row(nodes, [=] SW_HD(u32 node, Lane lane) {
      const u32 first = draft.node_states[node];
      const u32 last = draft.node_states[node + 1];
      if (lane.index == 0) table[node] = (last - first) * (last - first);
      for (u32 state = first; state < last; ++state) {
        if (lane.index == 0) state_node[state] = node;
        const u32 layer = draft.state_layer[state];
        const u32 end = draft.model.state_arcs[state + 1];
        for (u32 arc = draft.model.state_arcs[state] + lane.index; arc < end; arc += lane.count) {
          const u32 target = draft.arc_target[arc];
          arc_state[arc] = first_at_least(draft.state_layer, draft.node_states[target],
                                          draft.node_states[target + 1], layer);
          key[arc] = u64{target} << 32 | arc;
          affinity[arc] = bits_as<float>(state);  // To save an array, it holds this until merge_layers.
        }
      }
    });
    const u32 changes = executor.counts_to_offsets(table, nodes);
    u32* gram = arrays_.make(executor, draft.model, draft.model.layer_table, changes);
    executor.for_each(changes, [=] SW_HD(std::size_t entry) { gram[entry] = 0; });
    executor.for_each(nodes + 1, [=] SW_HD(std::size_t node) {
      node_layers[node] = {draft.node_states[node], table[node]};
      first_arc[node] = draft.first_arc(node);
    });
    executor.sort_segments(keys, first_arc, first_arc + 1, nodes);
    return keys;
  }

  /// Makes one tie of each set of parallel arcs, gives those arcs their ω, and counts the neighbours that
  /// each pair of a node's layers share. Returns each tie's summed layer weights.
  Array<u32> merge_layers(const Executor& executor, ModelDraft& draft, const Array<u64>& keys) {
    const u32 nodes = draft.model.nodes;
    const u64* key = keys.data();
    Array<u32> tie_numbers = executor.template allocate<u32>(draft.model.arcs + std::size_t{1});
    u32* tie_at = tie_numbers.data();
    executor.for_each_row(nodes, [=] SW_HD(u32 node, Lane lane) {
      const u32 begin = draft.first_arc(node);
      const u32 end = draft.first_arc(node + 1);
      for (u32 at = begin + lane.index; at < end; at += lane.count) {
        tie_at[at] = at == begin || key[at] >> 32 != key[at - 1] >> 32 ? 1 : 0;
      }
    });
    const u32 ties = executor.counts_to_offsets(tie_at, draft.model.arcs);
    Array<u32> presences = executor.template allocate<u32>(ties);
    u32* presence = presences.data();
    u32* tie_begin = arrays_.make(executor, draft.model, draft.model.ties.begin, nodes + 1);
    u32* tie_target =
        arrays_.make(executor, draft.model, draft.model.ties.target, ties + std::size_t{kSpareWords});
    u32* tie_strength =
        arrays_.make(executor, draft.model, draft.model.ties.weight,
                     ties + std::size_t{kSpareWords});  // Holds floats until the ties are weighed.
    float* affinity = writable(draft.model.affinity);
    u32* gram =
        writable(draft.model.layer_table);  // It holds counts until finish_layer_changes makes them chances.

    executor.for_each(nodes + 1, [=] SW_HD(std::size_t node) {
      tie_begin[node] = tie_at[draft.first_arc(node)];
      for (u32 spare = 0; node == nodes && spare < kSpareWords; ++spare)
        tie_target[ties + spare] = tie_strength[ties + spare] = 0;
    });
    executor.for_each_row(nodes, [=] SW_HD(u32 node, Lane lane) {
      const NodeLayers layers = draft.model.node_layers[node];
      const u32 layer_count = draft.node_states[node + 1] - layers.first_state;
      const u32 end = draft.first_arc(node + 1);
      for (u32 at = draft.first_arc(node) + lane.index; at < end; at += lane.count) {
        if (tie_at[at] == tie_at[at + 1]) continue;
        ParallelArcs arcs{key + at, 1};
        while (at + arcs.count < end && key[at + arcs.count] >> 32 == key[at] >> 32) ++arcs.count;
        u32 held = 0;
        float strength = 0;
        for (u32 index = 0; index < arcs.count; ++index) {
          held += arcs.layer_weight(draft, index);
          strength += arcs.strength(draft, index);
        }
        const float omega = draft.entropy ? arcs.spread(draft, strength) : overlap_gain(draft, held);
        for (u32 index = 0; index < arcs.count; ++index) {
          const u32 s = arcs.state(draft, index) - layers.first_state;
          for (u32 earlier = 0; earlier < index; ++earlier) {
            const u32 t = arcs.state(draft, earlier) - layers.first_state;
            lane.add(gram + layers.table + s * layer_count + t, 1U);
            lane.add(gram + layers.table + t * layer_count + s, 1U);
          }
        }
        for (u32 index = 0; index < arcs.count; ++index)
          affinity[arcs.arc(index)] = omega * draft.weight(arcs.arc(index));
        tie_target[tie_at[at]] = static_cast<u32>(key[at] >> 32);
        tie_strength[tie_at[at]] = bits_as<u32>(strength / draft.total_layer_weight);
        presence[tie_at[at]] = held;
      }
    });
    return presences;
  }

  void finish_layer_changes(const Executor& executor, const ModelDraft& draft, double layer_change) {
    u32* table = writable(draft.model.layer_table);
    executor.for_each(draft.model.states, [=] SW_HD(std::size_t state) {
      const LayerChanges row = draft.model.changes(draft.model.state_node[state], state);
      accumulate_layer_changes(draft, state, layer_change, row.first_state, row.count,
                               table + (row.cumulative - table));
    });
  }

  Array<float> tie_norms(const Executor& executor, const TieView& ties, u32 nodes) const {
    Array<float> norms = executor.template allocate<float>(nodes);
    float* norm = norms.data();
    const u32* begin = ties.begin;
    const u32* presence = presence_.data();
    const float self = total_layer_weight_;
    executor.for_each(nodes, [=] SW_HD(std::size_t node) {
      u64 squares = 0;
      for (u32 tie = begin[node]; tie < begin[node + 1]; ++tie) squares += u64{presence[tie]} * presence[tie];
      norm[node] = std::sqrt(static_cast<float>(squares) + self * self);
    });
    return norms;
  }

  /// Brings in each layer's masked product, and leaves it in `common` unless that is null.
  void weigh_arcs(const Executor& executor, const ModelView model, u32* common) {
    const bool one_layer = is_one_layer_;
    const Array<float> norms = tie_norms(executor, model.ties, one_layer ? model.nodes : 0);
    const u32* presence = presence_.data();
    const TieWeigher weigh_tie{total_layer_weight_, presence, norms.data(), writable(model.ties.weight)};
    float* affinity = writable(model.affinity);
    masked_product(executor, model.adjacency(), [=] SW_HD(const MaskedEntry& edge) {
      affinity[edge.mirror] = affinity[edge.entry] *= static_cast<float>(static_cast<u32>(edge.dot) + 1);
      if (common != nullptr) common[edge.mirror] = common[edge.entry] = static_cast<u32>(edge.dot);
      // A lone layer is its own aggregate, arc for tie.
      if (!one_layer) return;
      weigh_tie({model.state_node[edge.row], model.state_node[edge.column], edge.entry, edge.mirror,
                 edge.dot * presence[edge.entry] * presence[edge.entry]});
    });
  }

  void sum_rows(const Executor& executor, ModelDraft& draft, const u32* common) {
    const ModelView model = draft.model;
    double* row_total = arrays_.make(executor, draft.model, draft.model.row_total, model.states);
    float* state_weight = arrays_.make(executor, draft.model, draft.model.state_weight, model.states);
    executor.for_each(model.states, [=] SW_HD(std::size_t state) {
      double total = 0;
      for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc) {
        total += model.attraction(arc, model.arc_state[arc]);
      }
      row_total[state] = total;
      state_weight[state] = weight_of_state(draft, common, state);
    });
  }

 private:
  /// For a later step of the build to complete an array that an earlier one made.
  template <class T>
  static T* writable(const T* array) {
    return const_cast<T*>(array);
  }

  DeviceArrays<Executor> arrays_;
  typename Executor::template Shared<u32> state_arcs_;
  bool is_one_layer_;
  float total_layer_weight_ = 0;
  Array<u32> presence_;
  ModelView view_{};
};

}  // namespace stratawalk
