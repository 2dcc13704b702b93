#include "kernels/local/exact/cpu_push.hpp"

#include <utility>

namespace stratawalk {
namespace {

// A pushed arc costs about as much as this many arcs of one lane of power iteration.
constexpr u64 kPushCost = 64;

// Adds to a sparse vector whose nonzero positions are listed.
void accumulate(std::vector<double>& values, std::vector<u32>& listed, u32 position, double mass) {
  if (values[position] == 0 && mass > 0) listed.push_back(position);
  values[position] += mass;
}

}  // namespace

bool LocalPush::run(const Transitions& model, const Plan& plan, const BatchView& batch, const Query& query) {
  clear(model);
  for (const Start& start : std::span(batch.starts + query.first_start, query.starts)) {
    accumulate(scores_, reached_, model.state_node[start.state], double{plan.seed_weight} * start.share);
    add_residue(model, start.state, (1.0 - plan.seed_weight) * start.share);
  }
  u64 budget = u64{model.arcs} * plan.passes / kPushCost;
  while (true) {
    double left = 0;
    for (const u32 state : frontier_) left += residue_[state];
    if (left <= plan.tolerance) return true;
    if (frontier_arcs_ > std::min(budget, model.arcs / kPushCost)) return false;
    // States under a quarter of the mean density wait, which leaves at most a quarter of the mass.
    const double least_density = left / static_cast<double>(4 * frontier_arcs_);
    for (const u32 state : frontier_) {
      if (residue_[state] < least_density * model.degree(state)) continue;
      const double scale = std::exchange(residue_[state], 0) / model.row_total[state];
      for (u32 arc = model.state_arcs[state]; arc < model.state_arcs[state + 1]; ++arc) {
        accumulate(arrived_, arrivals_, model.arc_state[arc], scale * model.weight[arc]);
      }
      budget -= model.degree(state);
    }
    settle_arrivals(model, plan.chances.survival * 0x1p-32);
  }
}

void LocalPush::settle_arrivals(const Transitions& model, double survival) {
  for (const u32 state : arrivals_) {
    const double mass = std::exchange(arrived_[state], 0);
    const u32 node = model.state_node[state];
    accumulate(scores_, reached_, node, mass * (1 - survival));
    const LayerChanges changes = model.changes(node, state);
    for (u32 to = 0; to < changes.count; ++to) {
      add_residue(model, changes.first_state + to,
                  mass * survival * changes.probability(state - changes.first_state, to));
    }
  }
  arrivals_.clear();
}

void LocalPush::add_residue(const Transitions& model, u32 state, double mass) {
  if (mass == 0) return;
  residue_[state] += mass;
  if (in_frontier_[state]) return;
  in_frontier_[state] = true;
  frontier_.push_back(state);
  frontier_arcs_ += model.degree(state);
}

void LocalPush::clear(const Transitions& model) {
  residue_.resize(model.states);
  arrived_.resize(model.states);
  in_frontier_.resize(model.states);
  scores_.resize(model.nodes);
  for (const u32 state : frontier_) {
    residue_[state] = 0;
    in_frontier_[state] = false;
  }
  for (const u32 node : reached_) scores_[node] = 0;
  frontier_.clear();
  reached_.clear();
  frontier_arcs_ = 0;
}

}  // namespace stratawalk
