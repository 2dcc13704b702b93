#include "kernels/hidden/squarer.hpp"

namespace stratawalk::hidden {
namespace {

/// Gustavson's method: a row is summed straight into the caller's array, so no product is stored.
class CpuSquarer final : public Squarer {
 public:
  explicit CpuSquarer(const Graph& graph) : graph_(graph) {}

  void prepare(NodeId, NodeId) override {}

  void add_row(NodeId row, double* sums) const override {
    const NodeId* targets = graph_.arc_target.data();
    for (u32 arc = graph_.node_arcs[row]; arc < graph_.node_arcs[row + 1]; ++arc) {
      const double weight = graph_.weight(arc);
      // The neighbour's list holds `row` itself, which ends the loop.
      for (u32 onward = graph_.node_arcs[targets[arc]]; targets[onward] < row; ++onward) {
        sums[targets[onward]] += weight * graph_.weight(onward);
      }
    }
  }

 private:
  const Graph& graph_;
};

}  // namespace

std::unique_ptr<Squarer> make_cpu_squarer(const Graph& graph) {
  return std::make_unique<CpuSquarer>(graph);
}

}  // namespace stratawalk::hidden
