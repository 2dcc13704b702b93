// Thin wrappers of cuSPARSE's products, for float or double matrices with fewer than 2^31 entries.
#pragma once

#include <cusparse.h>

#include <type_traits>

#include "kernels/cuda/executor.cuh"

namespace stratawalk {

/// A matrix on the GPU, in compressed rows. `row_begin[0]` is 0, and a row's columns ascend.
template <class Value>
struct SparseViewOf {
  u32 rows, columns, entries;
  const u32* row_begin;
  const u32* column;
  const Value* value;
};
using SparseView = SparseViewOf<float>;

template <class Value>
struct SparseMatrixOf {
  GpuArray<u32> row_begin;
  GpuArray<u32> column;
  GpuArray<Value> value;
};
using SparseMatrix = SparseMatrixOf<float>;

/// Owns a cuSPARSE handle or descriptor.
template <class Handle>
using SparseOwner = std::shared_ptr<std::remove_pointer_t<Handle>>;

class Sparse {
 public:
  explicit Sparse(const GpuExecutor& executor);

  /// left × right by SpGEMM, whose memory grows with the number of products: go by blocks of rows.
  template <class Value>
  SparseMatrixOf<Value> multiply(const SparseViewOf<Value>& left, const SparseViewOf<Value>& right) const;

  /// Rows [first, last) of a matrix. `row_begin` receives the array that the view points to.
  template <class Value>
  SparseViewOf<Value> row_block(const SparseViewOf<Value>& matrix, u32 first, u32 last,
                                GpuArray<u32>& row_begin) const;

 private:
  friend class DenseProduct;
  const GpuExecutor& executor_;
  SparseOwner<cusparseHandle_t> handle_;
};

/// output = matrix × input by SpMM, again and again. Both are row-major, `width` wide. Deterministic.
class DenseProduct {
 public:
  DenseProduct(const Sparse& sparse, const SparseView& matrix, const float* input, float* output, u32 width);
  void run() const;

 private:
  template <class Function, class Last>
  void call(Function function, Last last) const;

  SparseOwner<cusparseHandle_t> handle_;
  SparseOwner<cusparseSpMatDescr_t> matrix_;
  SparseOwner<cusparseDnMatDescr_t> input_;
  SparseOwner<cusparseDnMatDescr_t> output_;
  GpuArray<u8> workspace_;
};

}  // namespace stratawalk
