// The calls of cuBLAS that we use, with a plain loop for the product.
#include <cublas_v2.h>

#include <algorithm>

#include "tests/emulator/runtime/device.hpp"
#include "tests/emulator/runtime/state.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
};

using namespace stratawalk::emulator;

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  // This, and not CUBLAS_STATUS_ALLOC_FAILED, is what users report from GPUs that are nearly full.
  if (!has_room_for_handle()) return CUBLAS_STATUS_NOT_INITIALIZED;
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, cublasMath_t /*mode*/) {
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusString(cublasStatus_t status) {
  return status == CUBLAS_STATUS_EXECUTION_FAILED ? "the function failed to launch on the GPU"
                                                  : "an unsupported value or parameter was passed";
}

/// Matrices go by columns. Only the left one may be, and must be, transposed.
cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t left_form,
                              cublasOperation_t right_form, int rows, int columns, int depth,
                              const float* scale, const float* left, int left_stride, const float* right,
                              int right_stride, const float* kept, float* product, int product_stride) {
  if (left_form != CUBLAS_OP_T || right_form != CUBLAS_OP_N) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (std::min(left_stride, right_stride) < std::max(1, depth) || product_stride < std::max(1, rows))
    return CUBLAS_STATUS_INVALID_VALUE;
  const cudaError_t status = launch(nullptr, {1, 1}, handle->stream, [=, error = product_error()] {
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      for (std::ptrdiff_t row = 0; row < rows; ++row) {
        float sum = 0;
        for (int at = 0; at < depth; ++at)
          sum += left[row * left_stride + at] * right[column * right_stride + at];
        float& entry = product[column * product_stride + row];
        entry = *scale * sum * error + (*kept == 0 ? 0 : *kept * entry);
      }
    }
  });
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
