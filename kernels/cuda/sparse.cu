#include "kernels/cuda/sparse.cuh"

namespace stratawalk {
namespace {

constexpr cusparseOperation_t kAsIs = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr float kOne = 1;
constexpr float kZero = 0;

void check_sparse(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  // Making a handle on a GPU that is nearly full often fails as "not initialized".
  if (status == CUSPARSE_STATUS_ALLOC_FAILED || status == CUSPARSE_STATUS_NOT_INITIALIZED)
    throw GpuError::out_of_memory();
  throw GpuError::reported("cuSPARSE", cusparseGetErrorString(status));
}

template <class Value>
constexpr cudaDataType kTypeOf = std::is_same_v<Value, float> ? CUDA_R_32F : CUDA_R_64F;

template <class Value>
SparseOwner<cusparseSpMatDescr_t> describe(const SparseViewOf<Value>& matrix) {
  if (matrix.entries >= 1U << 31) throw GpuError("cuSPARSE takes under 2^30 edges");
  cusparseSpMatDescr_t descriptor = nullptr;
  check_sparse(cusparseCreateCsr(&descriptor, matrix.rows, matrix.columns, matrix.entries,
                                 const_cast<u32*>(matrix.row_begin), const_cast<u32*>(matrix.column),
                                 const_cast<Value*>(matrix.value), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, kTypeOf<Value>));
  return {descriptor, cusparseDestroySpMat};
}

SparseOwner<cusparseDnMatDescr_t> describe(const float* values, u32 rows, u32 width) {
  cusparseDnMatDescr_t descriptor = nullptr;
  check_sparse(cusparseCreateDnMat(&descriptor, rows, width, width, const_cast<float*>(values), CUDA_R_32F,
                                   CUSPARSE_ORDER_ROW));
  return {descriptor, cusparseDestroyDnMat};
}

}  // namespace

Sparse::Sparse(const GpuExecutor& executor) : executor_(executor) {
  cusparseHandle_t handle = nullptr;
  check_sparse(cusparseCreate(&handle));
  handle_ = {handle, cusparseDestroy};
  check_sparse(cusparseSetStream(handle, executor.stream()));
}

template <class Value>
SparseMatrixOf<Value> Sparse::multiply(const SparseViewOf<Value>& left,
                                       const SparseViewOf<Value>& right) const {
  const Value one = 1;
  const Value zero = 0;
  SparseMatrixOf<Value> product{executor_.zeros<u32>(left.rows + 1), {}, {}};
  const auto a = describe(left);
  const auto b = describe(right);
  const auto c = describe<Value>({left.rows, right.columns, 0, product.row_begin.data(), nullptr, nullptr});
  cusparseSpGEMMDescr_t plan = nullptr;
  check_sparse(cusparseSpGEMM_createDescr(&plan));
  const SparseOwner<cusparseSpGEMMDescr_t> plan_owner(plan, cusparseSpGEMM_destroyDescr);

  const auto call = [&](auto function, auto... rest) {
    check_sparse(function(handle_.get(), kAsIs, kAsIs, &one, a.get(), b.get(), &zero, c.get(), kTypeOf<Value>,
                          CUSPARSE_SPGEMM_DEFAULT, plan, rest...));
  };
  const auto call_with_workspace = [&](auto function) {
    std::size_t bytes = 0;
    call(function, &bytes, nullptr);
    GpuArray<u8> workspace = executor_.allocate<u8>(bytes + 1);
    call(function, &bytes, workspace.data());
    return workspace;
  };
  const GpuArray<u8> estimate = call_with_workspace(cusparseSpGEMM_workEstimation);
  const GpuArray<u8> products = call_with_workspace(cusparseSpGEMM_compute);

  i64 rows = 0, columns = 0, entries = 0;
  check_sparse(cusparseSpMatGetSize(c.get(), &rows, &columns, &entries));
  if (entries == 0) return product;
  product.column = executor_.allocate<u32>(entries);
  product.value = executor_.allocate<Value>(entries);
  check_sparse(
      cusparseCsrSetPointers(c.get(), product.row_begin.data(), product.column.data(), product.value.data()));
  call(cusparseSpGEMM_copy);
  return product;
}

template <class Value>
SparseViewOf<Value> Sparse::row_block(const SparseViewOf<Value>& matrix, u32 first, u32 last,
                                      GpuArray<u32>& row_begin) const {
  const u32* whole = matrix.row_begin + first;
  const u32 rows = last - first;
  const u32 begin = executor_.download(whole, 1)[0];
  const u32 end = executor_.download(whole + rows, 1)[0];
  row_begin = executor_.allocate<u32>(rows + 1);
  u32* shifted = row_begin.data();
  executor_.for_each(rows + 1, [=] __device__(std::size_t row) { shifted[row] = whole[row] - begin; });
  return {rows, matrix.columns, end - begin, shifted, matrix.column + begin, matrix.value + begin};
}

template SparseMatrix Sparse::multiply(const SparseView&, const SparseView&) const;
template SparseMatrixOf<double> Sparse::multiply(const SparseViewOf<double>&,
                                                 const SparseViewOf<double>&) const;
template SparseView Sparse::row_block(const SparseView&, u32, u32, GpuArray<u32>&) const;
template SparseViewOf<double> Sparse::row_block(const SparseViewOf<double>&, u32, u32, GpuArray<u32>&) const;

template <class Function, class Last>
void DenseProduct::call(Function function, Last last) const {
  // The one CSR algorithm that is documented as deterministic.
  check_sparse(function(handle_.get(), kAsIs, kAsIs, &kOne, matrix_.get(), input_.get(), &kZero,
                        output_.get(), CUDA_R_32F, CUSPARSE_SPMM_CSR_ALG3, last));
}

DenseProduct::DenseProduct(const Sparse& sparse, const SparseView& matrix, const float* input, float* output,
                           u32 width)
    : handle_(sparse.handle_),
      matrix_(describe(matrix)),
      input_(describe(input, matrix.columns, width)),
      output_(describe(output, matrix.rows, width)) {
  std::size_t bytes = 0;
  call(cusparseSpMM_bufferSize, &bytes);
  workspace_ = sparse.executor_.allocate<u8>(bytes + 1);
  call(cusparseSpMM_preprocess, workspace_.data());
}

void DenseProduct::run() const {
  call(cusparseSpMM, workspace_.data());
}

}  // namespace stratawalk
