// The square of a graph's weight matrix, a block of rows at a time.
#pragma once

#include <memory>

#include "kernels/common/portable.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::hidden {

/// Weights must be small enough that every sum is an integer under 2^53, and so exact in any order.
class Squarer {
 public:
  virtual ~Squarer() = default;

  /// Readies the rows [first, last).
  virtual void prepare(NodeId first, NodeId last) = 0;
  /// Adds the entries left of the diagonal of a readied row to dense `sums`. Threads may call it at once.
  virtual void add_row(NodeId row, double* sums) const = 0;
};

/// The graph must outlive it.
std::unique_ptr<Squarer> make_cpu_squarer(const Graph& graph);
/// Inside the GPU module only.
std::unique_ptr<Squarer> make_gpu_squarer(const Graph& graph, u64 memory_limit);

}  // namespace stratawalk::hidden
