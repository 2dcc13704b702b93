#include "kernels/cuda/sparse.cuh"
#include "kernels/hidden/squarer.hpp"

namespace stratawalk::hidden {
namespace {

std::vector<double> weights_of(const Graph& graph) {
  std::vector<double> weights(graph.arc_target.size());
  for (u32 arc = 0; arc < weights.size(); ++arc) weights[arc] = graph.weight(arc);
  return weights;
}

/// cuSPARSE multiplies each block of rows by the whole matrix.
class GpuSquarer final : public Squarer {
 public:
  GpuSquarer(const Graph& graph, u64 memory_limit)
      : executor_(memory_limit),
        sparse_(executor_),
        node_arcs_(executor_.share(graph.node_arcs)),
        targets_(executor_.share(graph.arc_target)),
        weights_(executor_.share(weights_of(graph))) {}

  void prepare(NodeId first, NodeId last) override {
    const auto nodes = static_cast<u32>(node_arcs_.size() - 1);
    const SparseViewOf<double> whole{
        nodes, nodes, static_cast<u32>(targets_.size()), node_arcs_.data(), targets_.data(), weights_.data()};
    GpuArray<u32> block_rows;
    const SparseMatrixOf<double> product =
        sparse_.multiply(sparse_.row_block(whole, first, last, block_rows), whole);
    first_ = first;
    row_begin_ = executor_.download(product.row_begin.data(), product.row_begin.size());
    columns_ = executor_.download(product.column.data(), product.column.size());
    values_ = executor_.download(product.value.data(), product.value.size());
  }

  void add_row(NodeId row, double* sums) const override {
    for (u32 entry = row_begin_[row - first_]; entry < row_begin_[row - first_ + 1] && columns_[entry] < row;
         ++entry) {
      sums[columns_[entry]] += values_[entry];
    }
  }

 private:
  GpuExecutor executor_;
  Sparse sparse_;
  GpuArray<u32> node_arcs_;
  GpuArray<u32> targets_;
  GpuArray<double> weights_;
  NodeId first_ = 0;
  std::vector<u32> row_begin_;
  std::vector<u32> columns_;
  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<Squarer> make_gpu_squarer(const Graph& graph, u64 memory_limit) {
  return std::make_unique<GpuSquarer>(graph, memory_limit);
}

}  // namespace stratawalk::hidden
