#include <chrono>

#include "kernels/cuda/sparse.cuh"
#include "kernels/local/build/gpu_products.cuh"

namespace stratawalk {
namespace {

GpuArray<float> make_ones(const GpuExecutor& executor, std::size_t count) {
  GpuArray<float> ones = executor.allocate<float>(count);
  float* values = ones.data();
  executor.for_each(count, [=] __device__(std::size_t index) { values[index] = 1; });
  return ones;
}

struct GpuPattern {
  GpuPattern(const GpuExecutor& executor, const Pattern& pattern)
      : begin(executor.share(pattern.begin)),
        column(executor.share(pattern.column)),
        ones(make_ones(executor, pattern.column.size())),
        view{pattern.rows(), pattern.columns, static_cast<u32>(column.size()),
             begin.data(),   column.data(),   ones.data()} {}

  GpuArray<u32> begin, column;
  GpuArray<float> ones;
  SparseView view;
};

/// Times the second of two runs, so that loading kernels and growing the pool are left out.
template <class Work>
TimedCounts timed(const GpuExecutor& executor, std::size_t entries, const Work& work) {
  const GpuArray<u32> counts = executor.zeros<u32>(entries);
  work(counts.data());
  executor.wait();
  const auto started = std::chrono::steady_clock::now();
  work(counts.data());
  executor.wait();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - started;
  return {executor.download(counts.data(), entries), seconds.count()};
}

/// Row numbers between which SpGEMM's products fit its 32-bit counts and the free memory.
std::vector<u32> row_blocks(const Pattern& left, const Pattern& right, u64 free_bytes) {
  constexpr u64 kBytesPerProduct = 128;
  const u64 most_products = std::min<u64>(1U << 28, free_bytes / kBytesPerProduct);
  std::vector<u32> bounds{0};
  u64 products = 0;
  for (u32 row = 0; row < left.rows(); ++row) {
    u64 own = 0;
    for (u32 entry = left.begin[row]; entry < left.begin[row + 1]; ++entry) {
      own += right.begin[left.column[entry] + 1] - right.begin[left.column[entry]];
    }
    if (products > 0 && products + own > most_products) {
      bounds.push_back(row);
      products = 0;
    }
    products += own;
  }
  bounds.push_back(left.rows());
  return bounds;
}

void apply_mask(const GpuExecutor& executor, const SparseMatrix& product, SparseView mask, u32 first_row,
                u32* counts) {
  const u32* begin = product.row_begin.data();
  const u32* column = product.column.data();
  const float* value = product.value.data();
  executor.for_each_row(product.row_begin.size() - 1, [=] __device__(u32 row, WarpLane lane) {
    const u32 end = mask.row_begin[first_row + row + 1];
    for (u32 entry = mask.row_begin[first_row + row] + lane.index; entry < end; entry += lane.count) {
      const u32 at = first_at_least(column, begin[row], begin[row + 1], mask.column[entry]);
      counts[entry] =
          at < begin[row + 1] && column[at] == mask.column[entry] ? static_cast<u32>(value[at]) : 0;
    }
  });
}

struct StoreCount {
  u32* counts;
  SW_HD void operator()(const MaskedEntry& pair) const {
    counts[pair.entry] = counts[pair.mirror] = static_cast<u32>(pair.dot);
  }
};

}  // namespace

TimedCounts masked_square_on_gpu(const Pattern& matrix, u64 memory) {
  const GpuExecutor executor(memory);
  const GpuPattern pattern(executor, matrix);
  const SymmetricMatrix<false> symmetric{matrix.rows(), pattern.view.entries, pattern.begin.data(),
                                         pattern.column.data(), nullptr};
  return timed(executor, matrix.column.size(),
               [&](u32* counts) { masked_product(executor, symmetric, StoreCount{counts}); });
}

TimedCounts library_product_on_gpu(const Pattern& left, const Pattern& right, const Pattern& mask,
                                   u64 memory) {
  const GpuExecutor executor(memory);
  const Sparse sparse(executor);
  const GpuPattern a(executor, left), b(executor, right), wanted(executor, mask);
  const std::vector<u32> bounds = row_blocks(left, right, executor.free_bytes());
  return timed(executor, mask.column.size(), [&](u32* counts) {
    for (std::size_t block = 0; block + 1 < bounds.size(); ++block) {
      GpuArray<u32> row_begin;
      const SparseView rows = sparse.row_block(a.view, bounds[block], bounds[block + 1], row_begin);
      apply_mask(executor, sparse.multiply(rows, b.view), wanted.view, bounds[block], counts);
    }
  });
}

}  // namespace stratawalk
