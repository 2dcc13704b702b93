// Transitions that heed direction and types of node, or that are the classic walk's. They are made from the
// symmetric model, whose states they keep, so common neighbours and degrees count partners in either
// direction.
//
// A state is *open* if a walker can leave by it. Walkers choose only open states, so a node with none is a
// dead end. Its arc leads to the *sink*, one more node that keeps what arrives and is never reported. Scores
// among the other nodes are then just those of walkers who restart at a dead end.
#pragma once

#include "kernels/common/device_arrays.hpp"
#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk {

struct SteeredView : Transitions {
  const float* start_weight;  ///< The share of a node's cascades that start in each of its states.
  const u8* node_class;       ///< See BatchView.

  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit("steered layers of nodes", node_layers);
    visit("steered nodes of states", state_node);
    visit("steered layer changes", layer_table);
    visit("steered rows", state_arcs);
    visit("steered states of arcs", arc_state);
    visit("steered weights", weight);
    visit("steered row totals", row_total);
    visit("steered starts", start_weight);
    visit("classes of nodes", node_class);
  }
};

/// The formulas, one item at a time.
struct SteeringRules {
  static constexpr u32 kNoState = ~0U;

  ModelView model;
  const u32* state_layer;
  const u32* layer_weight;
  const float* arc_weight;  ///< These three are null where the network has none.
  const float* arc_flow;
  const LayerKind* layer_kinds;
  double layer_change, type_jump;
  bool classic, refined;
  /// Once they are known: how much each state counts among its node's, which is 0 unless it is open.
  const float* appeal;

  SW_HD bool jumps(u32 state) const {
    if (layer_kinds == nullptr) return false;
    const LayerKind kind = layer_kinds[state_layer[state]];
    return kind.source_type != kind.target_type;
  }

  SW_HD float weight(u32 arc) const { return arc_weight == nullptr ? 1 : arc_weight[arc]; }
  SW_HD float flow(u32 arc) const { return arc_flow == nullptr ? weight(arc) : arc_flow[arc]; }

  SW_HD u32 exits(u32 state) const {
    if (jumps(state) && type_jump == 0) return 0;
    u32 count = 0;
    for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc)
      count += flow(arc) > 0 ? 1 : 0;
    return count;
  }

  /// A jump goes by weight alone, since a drug's best-known target would otherwise count as a hub, and least.
  SW_HD float weight_of_move(u32 state, u32 arc) const {
    if (classic || jumps(state)) return flow(arc);
    return model.attraction(arc, model.arc_state[arc]) * (flow(arc) / weight(arc));
  }

  SW_HD float appeal_of(u32 state, u32 exit_count) const {
    if (exit_count == 0) return 0;
    if (jumps(state) || !refined) return static_cast<float>(layer_weight[state_layer[state]]);
    // Only the part of a state's support that leads out of it is of use to a walker.
    return model.state_weight[state] *
           std::sqrt(static_cast<float>(exit_count) / static_cast<float>(model.degree(state)));
  }
};

/// How a walker at a node chooses the state that it leaves by. It jumps to another type, or else it changes
/// layer among the open states of its own.
class StateChoice {
 public:
  /// `from` is the state that it arrived in, or kNoState at the start of a cascade.
  SW_HD StateChoice(const SteeringRules& rules, u32 node, u32 from)
      : rules_(rules),
        from_(from),
        can_stay_(from != SteeringRules::kNoState && rules.appeal[from] > 0 && !rules.jumps(from)),
        changes_(rules.model.changes(node, can_stay_ ? from : rules.model.node_layers[node].first_state)) {
    for (u32 to = changes_.first_state; to < changes_.first_state + changes_.count; ++to)
      (rules.jumps(to) ? pull_across_ : pull_within_) += pull(to);
    jump_ = pull_across_ == 0 ? 0 : pull_within_ == 0 ? 1 : rules.type_jump;
  }

  SW_HD bool is_dead_end() const { return pull_across_ + pull_within_ == 0; }

  SW_HD double chance(u32 to) const {
    if (rules_.appeal[to] == 0) return 0;
    if (rules_.jumps(to)) return jump_ * (pull(to) / pull_across_);
    const double redraw = can_stay_ ? rules_.layer_change : 1;
    return (1 - jump_) * (redraw * (pull(to) / pull_within_) + (to == from_ ? 1 - redraw : 0));
  }

  /// As LayerChanges reads it.
  SW_HD void fill_row(u32* row) const {
    u64 cumulative = 0;
    u32 last_step = changes_.count;
    for (u32 index = 0; index < changes_.count; ++index) {
      const u32 to = changes_.first_state + index;
      const double own = to == from_ ? 0 : chance(to);
      if (own > 0) {
        cumulative += std::max<i64>(1, static_cast<i64>(own * 0x1p32));
        last_step = index;
      }
      row[index] = static_cast<u32>(std::min<u64>(cumulative, ~0U));
    }
    // Rounding must not keep walkers in a state that they have to leave.
    for (u32 index = last_step; index < changes_.count && chance(from_) == 0; ++index) row[index] = ~0U;
  }

 private:
  SW_HD double pull(u32 to) const {
    const float appeal = rules_.appeal[to];
    if (appeal == 0 || !can_stay_ || rules_.classic || rules_.jumps(to)) return appeal;
    // The symmetric model's table has the likeness of the two layers, but for the walkers that do not redraw.
    const auto chance =
        static_cast<double>(changes_.chance(from_ - changes_.first_state, to - changes_.first_state));
    const double redrawn = to == from_ ? chance - (1 - rules_.layer_change) * 0x1p32 : chance;
    return std::max(1.0, redrawn) * (appeal / rules_.model.state_weight[to]);
  }

  const SteeringRules& rules_;
  u32 from_;
  bool can_stay_;
  LayerChanges changes_;
  double pull_within_ = 0, pull_across_ = 0, jump_ = 0;
};

template <class Executor>
class SteeredModel {
 public:
  SteeredModel(const Executor& executor, const Network& network, const ModelSettings& settings,
               const ModelView& model) {
    const auto state_layer = executor.share(network.state_layer);
    const auto layer_weight = executor.share(settings.layer_weight);
    const auto arc_weight = executor.share(network.arc_weight);
    const auto arc_flow = executor.share(network.arc_flow);
    const auto layer_kinds = executor.share(network.layer_kinds);
    const auto node_type = executor.share(network.node_type);
    const auto appeal = executor.template allocate<float>(model.states);
    const SteeringRules rules{model,
                              state_layer.data(),
                              layer_weight.data(),
                              network.arc_weight.empty() ? nullptr : arc_weight.data(),
                              network.arc_flow.empty() ? nullptr : arc_flow.data(),
                              network.layer_kinds.empty() ? nullptr : layer_kinds.data(),
                              settings.layer_change,
                              settings.type_jump,
                              settings.classic,
                              settings.refined,
                              appeal.data()};
    view_.nodes = model.nodes + 1;
    view_.states = model.states + 1;
    make_arcs(executor, rules, appeal.data());
    make_nodes(executor, model, network.has_types() ? node_type.data() : nullptr);
    make_choices(executor, rules);
  }

  const SteeredView& view() const { return view_; }
  const DeviceArrays<Executor>& arrays() const { return arrays_; }

  // The steps are public only because nvcc refuses device lambdas in private members.

  void make_arcs(const Executor& executor, const SteeringRules rules, float* appeal) {
    const u32 sink = rules.model.states;
    u32* state_arcs = arrays_.make(executor, view_, view_.state_arcs, view_.states + std::size_t{1});
    executor.for_each(view_.states, [=] SW_HD(std::size_t state) {
      const u32 exits = state == sink ? 0 : rules.exits(state);
      state_arcs[state] = std::max(exits, 1U);
      if (state != sink) appeal[state] = rules.appeal_of(state, exits);
    });
    view_.arcs = executor.counts_to_offsets(state_arcs, view_.states);
    u32* arc_state = arrays_.make(executor, view_, view_.arc_state, view_.arcs);
    float* weight = arrays_.make(executor, view_, view_.weight, view_.arcs);
    double* row_total = arrays_.make(executor, view_, view_.row_total, view_.states);
    executor.for_each(view_.states, [=] SW_HD(std::size_t state) {
      u32 next = state_arcs[state];
      double total = 0;
      const auto add = [&](u32 to, float own) {
        arc_state[next] = to;
        total += weight[next++] = own;
      };
      if (state == sink || appeal[state] == 0) {
        add(sink, 1);
      } else {
        for (u32 arc = rules.model.state_arcs[state]; arc < rules.model.state_arcs[state + 1]; ++arc) {
          if (rules.flow(arc) > 0) add(rules.model.arc_state[arc], rules.weight_of_move(state, arc));
        }
      }
      row_total[state] = total;
    });
  }

  void make_nodes(const Executor& executor, const Transitions model, const TypeId* node_type) {
    NodeLayers* node_layers = arrays_.make(executor, view_, view_.node_layers, view_.nodes + std::size_t{1});
    u32* state_node = arrays_.make(executor, view_, view_.state_node, view_.states);
    u8* node_class = arrays_.make(executor, view_, view_.node_class, view_.nodes);
    executor.for_each(view_.nodes, [=] SW_HD(std::size_t node) {
      const NodeLayers own = node_layers[node] = model.node_layers[node];
      const bool is_sink = node == model.nodes;
      if (is_sink) node_layers[node + 1] = {own.first_state + 1, own.table + 1};
      const u32 end = is_sink ? own.first_state + 1 : model.node_layers[node + 1].first_state;
      for (u32 state = own.first_state; state < end; ++state) state_node[state] = node;
      node_class[node] = is_sink ? kNoClass : class_of_type(node_type == nullptr ? 0 : node_type[node]);
    });
  }

  void make_choices(const Executor& executor, const SteeringRules rules) {
    const u32 changes = executor.download(view_.node_layers + view_.nodes, 1)[0].table;
    u32* table = arrays_.make(executor, view_, view_.layer_table, changes);
    float* start_weight = arrays_.make(executor, view_, view_.start_weight, rules.model.states);
    executor.for_each(rules.model.states, [=] SW_HD(std::size_t state) {
      const u32 node = rules.model.state_node[state];
      const LayerChanges row = rules.model.changes(node, state);
      StateChoice(rules, node, state).fill_row(table + (row.cumulative - rules.model.layer_table));
      const StateChoice start(rules, node, SteeringRules::kNoState);
      start_weight[state] = start.is_dead_end() ? 1 : static_cast<float>(start.chance(state));
      if (state == 0) table[changes - 1] = 0;  // The sink has no other layer.
    });
  }

 private:
  DeviceArrays<Executor> arrays_;
  SteeredView view_{};
};

}  // namespace stratawalk
