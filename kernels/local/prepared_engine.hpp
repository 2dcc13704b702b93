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
      : executor_(executor_argument), model_(executor_, network, settings) {
    if (!settings.built.all().empty()) walk_.emplace(executor_, model(), settings.built);
  }

  std::span<const float> state_weights() override {
    if (state_weights_.empty()) state_weights_ = executor_.download(model().state_weight, model().states);
    return state_weights_;
  }

  std::vector<u64> tie_volumes() override { return executor_.download(model().ties.volume, model().nodes); }

  Arrays tables() override {
    model_.weigh_ties(executor_);
    walk();
    Arrays arrays;
    model_.arrays().download(executor_, arrays);
    walk_->arrays().download(executor_, arrays);
    return arrays;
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
    if (!walk_) walk_.emplace(executor_, transitions().view);
    return walk_->view();
  }

  Executor executor_;

 private:
  Model<Executor> model_;
  std::optional<WalkTables<Executor>> walk_;
  std::vector<float> state_weights_;
};

}  // namespace stratawalk
