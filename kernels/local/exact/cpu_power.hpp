#pragma once

#include <span>
#include <vector>

#include "kernels/common/host_array.hpp"
#include "kernels/local/exact/iteration.hpp"

namespace stratawalk {

/// Each node is followed by those of its neighbours, in these compressed rows, that have no place yet.
std::vector<u32> neighbourly_order(u32 nodes, const u32* begin, const u32* neighbour);

/// The transposed transition matrix, its nodes in an order that keeps neighbours together, so that a pass
/// finds their masses in cache.
struct OrderedMatrix {
  struct Entry {
    u32 source;
    float inflow;
  };

  static constexpr std::size_t kSpare = 64;  ///< Entries after the last, for looking ahead.

  /// The rows of `in` need not outlive it, but for their `begin`.
  OrderedMatrix(const Transitions& view, const InArcs& in, std::vector<u32> order, int threads);

  Transitions model;
  const u32* in_begin;  ///< By state.
  std::vector<u32> nodes;
  std::vector<u32> begin;  ///< By position in `nodes`. A node's states follow one another.
  HostArray<Entry> entries;
};

/// Power iteration on the CPU, for several queries at once in the lanes of a vector. Every lane does the
/// same arithmetic and stops by itself, so scores depend on neither company nor instruction set.
class PowerIteration {
 public:
  static constexpr u32 kWidth = 16;

  /// A small network is swept in place by one thread. Mass then often makes several moves in a pass
  /// (Gauss-Seidel), and one array has the cache to itself. On a large one, threads share each pass.
  static bool sweeps_in_place(const Transitions& model) {
    return u64{model.states} + model.nodes <= 1U << 19;
  }

  /// Scores at most kWidth queries.
  void run(const OrderedMatrix& matrix, const Plan& plan, const BatchView& batch,
           std::span<const u32> queries, int threads);

  /// One query's scores, by node.
  const float* scores(std::size_t lane) const { return &finished_[lane * (finished_.size() / width_)]; }

 private:
  void reset(const Transitions& model, u32 width);

  u32 width_ = 0;
  HostArray<float> leaving_, other_, scores_, finished_;
};

}  // namespace stratawalk
