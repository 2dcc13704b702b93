#pragma once

#include <span>

#include "kernels/common/host_array.hpp"
#include "kernels/local/exact/iteration.hpp"

namespace stratawalk {

/// The states in an order that keeps neighbours together, so that a pass finds their masses in cache.
std::vector<u32> neighbourly_order(const ModelView& model);

/// Power iteration on the CPU, for several queries at once in the lanes of a vector. Every lane does the
/// same arithmetic, so a query's scores depend on neither its company nor the instruction set.
class PowerIteration {
 public:
  static constexpr u32 kWidth = 16;

  /// Scores at most kWidth queries, sharing each pass among `threads`.
  void run(const ExactView& exact, std::span<const u32> order, const Plan& plan, const BatchView& batch,
           std::span<const u32> queries, int threads);

  float score(u32 node, u32 lane) const { return scores_[std::size_t{node} * width_ + lane]; }

  static u64 bytes(const ModelView& model) {
    return (2 * u64{model.states} + model.nodes) * kWidth * sizeof(float);
  }

 private:
  u32 width_ = 0;
  HostArray<float> leaving_, arrived_, scores_;
};

}  // namespace stratawalk
