#pragma once

#include <span>
#include <vector>

#include "kernels/local/exact/iteration.hpp"

namespace stratawalk {

/// Exact scores by pushing mass outwards from the seeds, for a query that stays in a small part of the
/// network. The mass left unpushed, and so the error, is within the plan's tolerance.
class LocalPush {
 public:
  /// Gives up, returning false, as soon as a share of a batch of power iteration would be cheaper.
  bool run(const Transitions& model, const Plan& plan, const BatchView& batch, const Query& query);

  std::span<const u32> reached() const { return reached_; }
  float score(u32 node) const { return static_cast<float>(scores_[node]); }

 private:
  void clear(const Transitions& model);
  void add_residue(const Transitions& model, u32 state, double mass);
  void settle_arrivals(const Transitions& model, double survival);

  /// By state, the score that the mass about to leave it has yet to give.
  std::vector<double> residue_;
  std::vector<double> arrived_;
  std::vector<double> scores_;
  std::vector<bool> in_frontier_;
  std::vector<u32> frontier_, arrivals_, reached_;
  u64 frontier_arcs_ = 0;
};

}  // namespace stratawalk
