// What the engines share: the model, and the walk's tables, built when first needed.
#pragma once

#include <optional>

#include "kernels/local/build/build.hpp"
#include "kernels/local/build/steering.hpp"
#include "kernels/local/build/transpose.hpp"
#include "kernels/local/engine.hpp"
#include "kernels/local/walk/tables.hpp"

namespace stratawalk {

template <class Executor>
class PreparedEngine : public Engine {
 public:
  template <class Argument>
  PreparedEngine(const Network& network, const ModelSettings& settings, Argument executor_argument)
      : executor_(executor_argument), model_(executor_, network, settings) {
    if (settings.steered) steered_.emplace(executor_, network, settings, model_.view());
    if (!settings.built.all().empty()) walk_.emplace(executor_, model(), settings.built);
  }

  std::span<const float> state_weights() override {
    const float* weights = steered_ ? steered_->view().start_weight : model_.view().state_weight;
    if (state_weights_.empty()) state_weights_ = executor_.download(weights, model_.view().states);
    return state_weights_;
  }

  std::vector<u64> tie_volumes() override { return executor_.download(ties().volume, tied_nodes()); }

  Arrays tables() override {
    model_.weigh_ties(executor_);
    walk();
    Arrays arrays;
    model_.arrays().download(executor_, arrays);
    if (steered_) steered_->arrays().download(executor_, arrays);
    walk_->arrays().download(executor_, arrays);
    return arrays;
  }

 protected:
  /// Without weights, unless it is steered.
  const Transitions& model() const {
    if (steered_) return steered_->view();
    return model_.view();
  }
  const TieView& ties() const { return model_.view().ties; }
  /// All but a steered model's sink.
  u32 tied_nodes() const { return model_.view().nodes; }
  const u8* node_classes() const { return steered_ ? steered_->view().node_class : nullptr; }

  Owned<Executor, Transitions> transitions() const {
    return steered_ ? Owned<Executor, Transitions>{{}, model()} : model_.transitions(executor_);
  }
  Owned<Executor, InArcs> in_arcs() const {
    return steered_ ? transposed(executor_, model()) : model_.in_arcs(executor_);
  }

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
  std::optional<SteeredModel<Executor>> steered_;
  std::optional<WalkTables<Executor>> walk_;
  std::vector<float> state_weights_;
};

}  // namespace stratawalk
