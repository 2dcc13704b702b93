// What the engines share: the model, and the walk's tables, built when first needed.
#pragma once

#include <optional>

#include "kernels/local/build/build.hpp"
#include "kernels/local/engine.hpp"
#include "kernels/local/walk/tables.hpp"

namespace stratawalk {

template <class Executor>
class PreparedEngine : public Engine {
 public:
  template <class Argument>
  PreparedEngine(const Network& network, const ModelSettings& settings, Argument executor_argument)
      : executor_(executor_argument), model_(executor_, network, settings) {}

  TableBytes tables() override {
    model_.weigh_ties(executor_);
    const ModelView& view = model();
    const auto bytes = [&](const auto* values, std::size_t count) {
      return executor_.download(reinterpret_cast<const u8*>(values), count * sizeof(*values));
    };
    const u32 ties = executor_.download(view.ties.begin + view.nodes, 1)[0];
    const u32 changes = executor_.download(view.node_layers + view.nodes, 1)[0].table;
    return {{"common neighbours", bytes(view.affinity, view.arcs)},
            {"layer changes", bytes(view.layer_table, changes)},
            {"aggregate graph", bytes(view.ties.weight, ties)},
            {"sampling tables", bytes(walk().slots, view.arcs)},
            {"chances of arcs", bytes(walk().chance, view.arcs)},
            {"row totals", bytes(view.row_total, view.states)}};
  }

 protected:
  const ModelView& model() const { return model_.view(); }

  Owned<Executor, Transitions> transitions() const { return model_.transitions(executor_); }
  Owned<Executor, InArcs> in_arcs() const { return model_.in_arcs(executor_); }

  void build_for(const Plan& plan) {
    if (plan.scales > 0) model_.weigh_ties(executor_);
    if (!plan.exact) walk();
  }

  const WalkView& walk() {
    if (!walk_) walk_.emplace(executor_, model_.transitions(executor_).view);
    return walk_->view();
  }

  Executor executor_;

 private:
  Model<Executor> model_;
  std::optional<WalkTables<Executor>> walk_;
};

}  // namespace stratawalk
