// The calls of cuSPARSE that we use, as plain loops. Each product is a launch, which can fail as any.
#include <cusparse.h>

#include <map>
#include <vector>

#include "tests/emulator/runtime/device.hpp"
#include "tests/emulator/runtime/state.hpp"

struct cusparseContext {
  cudaStream_t stream = nullptr;
};

/// Compressed rows, with 32-bit indices.
struct cusparseSpMatDescr {
  int64_t rows, columns, entries;
  int* begin;
  int* column;
  void* values;
  bool is_double;

  double value(int entry) const {
    return is_double ? static_cast<double*>(values)[entry] : static_cast<float*>(values)[entry];
  }
  void set_value(int entry, double value) const {
    if (is_double) {
      static_cast<double*>(values)[entry] = value;
    } else {
      static_cast<float*>(values)[entry] = static_cast<float>(value);
    }
  }
};

/// Floats, by rows.
struct cusparseDnMatDescr {
  int64_t width, stride;
  float* values;
};

/// The product, between its computation and its copying.
struct cusparseSpGEMMDescr {
  std::vector<std::map<int, double>> rows;
};

namespace {

using namespace stratawalk::emulator;

constexpr cusparseStatus_t kDone = CUSPARSE_STATUS_SUCCESS;
constexpr std::size_t kWorkspaceBytes = 256;

cusparseStatus_t run(cusparseHandle_t handle, const std::function<void()>& work) {
  return launch(nullptr, {1, 1}, handle->stream, work) == cudaSuccess ? kDone
                                                                      : CUSPARSE_STATUS_EXECUTION_FAILED;
}

template <class Descriptor>
cusparseStatus_t destroy(const Descriptor* descriptor) {
  delete descriptor;
  return kDone;
}

}  // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  if (!has_room_for_handle()) return CUSPARSE_STATUS_NOT_INITIALIZED;
  *handle = new cusparseContext;
  return kDone;
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return destroy(handle);
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return kDone;
}

const char* cusparseGetErrorString(cusparseStatus_t status) {
  return status == CUSPARSE_STATUS_EXECUTION_FAILED ? "execution failed" : "not supported";
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t rows, int64_t columns,
                                   int64_t entries, void* begin, void* column, void* values,
                                   cusparseIndexType_t begin_type, cusparseIndexType_t column_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
  if (begin_type != CUSPARSE_INDEX_32I || column_type != CUSPARSE_INDEX_32I ||
      base != CUSPARSE_INDEX_BASE_ZERO)
    return CUSPARSE_STATUS_NOT_SUPPORTED;
  *matrix = new cusparseSpMatDescr{
      rows,   columns,           entries, static_cast<int*>(begin), static_cast<int*>(column),
      values, type == CUDA_R_64F};
  return kDone;
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* begin, void* column,
                                        void* values) {
  matrix->begin = static_cast<int*>(begin);
  matrix->column = static_cast<int*>(column);
  matrix->values = values;
  return kDone;
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* rows, int64_t* columns,
                                      int64_t* entries) {
  *rows = matrix->rows;
  *columns = matrix->columns;
  *entries = matrix->entries;
  return kDone;
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
  return destroy(matrix);
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t /*rows*/, int64_t width,
                                     int64_t stride, void* values, cudaDataType type, cusparseOrder_t order) {
  if (type != CUDA_R_32F || order != CUSPARSE_ORDER_ROW) return CUSPARSE_STATUS_NOT_SUPPORTED;
  *matrix = new cusparseDnMatDescr{width, stride, static_cast<float*>(values)};
  return kDone;
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) {
  return destroy(matrix);
}

// The parameters that all steps of a product share. Ours never transpose or scale.
#define PRODUCT_OF(Right, Result, Algorithm)                                                        \
  [[maybe_unused]] cusparseHandle_t handle, cusparseOperation_t, cusparseOperation_t, const void *, \
      [[maybe_unused]] cusparseConstSpMatDescr_t left, [[maybe_unused]] Right right, const void *,  \
      [[maybe_unused]] Result product, cudaDataType, Algorithm
#define DENSE_PRODUCT PRODUCT_OF(cusparseConstDnMatDescr_t, cusparseDnMatDescr_t, cusparseSpMMAlg_t)
#define SPARSE_PRODUCT PRODUCT_OF(cusparseConstSpMatDescr_t, cusparseSpMatDescr_t, cusparseSpGEMMAlg_t)

cusparseStatus_t cusparseSpMM_bufferSize(DENSE_PRODUCT, std::size_t* bytes) {
  *bytes = kWorkspaceBytes;
  return kDone;
}

cusparseStatus_t cusparseSpMM_preprocess(DENSE_PRODUCT, void* /*workspace*/) {
  return kDone;
}

cusparseStatus_t cusparseSpMM(DENSE_PRODUCT, void* /*workspace*/) {
  return run(handle, [=, error = product_error()] {
    for (int64_t row = 0; row < left->rows; ++row) {
      for (int64_t column = 0; column < product->width; ++column) {
        double sum = 0;
        for (int entry = left->begin[row]; entry < left->begin[row + 1]; ++entry)
          sum += left->value(entry) * right->values[left->column[entry] * right->stride + column];
        product->values[row * product->stride + column] = static_cast<float>(sum) * error;
      }
    }
  });
}

cusparseStatus_t cusparseSpGEMM_createDescr(cusparseSpGEMMDescr_t* plan) {
  *plan = new cusparseSpGEMMDescr;
  return kDone;
}

cusparseStatus_t cusparseSpGEMM_destroyDescr(cusparseSpGEMMDescr_t plan) {
  return destroy(plan);
}

cusparseStatus_t cusparseSpGEMM_workEstimation(SPARSE_PRODUCT, cusparseSpGEMMDescr_t /*plan*/,
                                               std::size_t* bytes, void* /*workspace*/) {
  *bytes = kWorkspaceBytes;
  return kDone;
}

cusparseStatus_t cusparseSpGEMM_compute(SPARSE_PRODUCT, cusparseSpGEMMDescr_t plan, std::size_t* bytes,
                                        void* workspace) {
  *bytes = kWorkspaceBytes;
  if (workspace == nullptr) return kDone;
  run(handle, [=, error = product_error()] {
    plan->rows.resize(left->rows);
    for (int64_t row = 0; row < left->rows; ++row) {
      for (int entry = left->begin[row]; entry < left->begin[row + 1]; ++entry) {
        const int middle = left->column[entry];
        for (int onward = right->begin[middle]; onward < right->begin[middle + 1]; ++onward)
          plan->rows[row][right->column[onward]] += left->value(entry) * right->value(onward) * error;
      }
      product->entries += static_cast<int64_t>(plan->rows[row].size());
    }
  });
  // The host is told the product's size, so this step waits for the GPU.
  return cudaStreamSynchronize(handle->stream) == cudaSuccess ? kDone : CUSPARSE_STATUS_EXECUTION_FAILED;
}

cusparseStatus_t cusparseSpGEMM_copy(SPARSE_PRODUCT, cusparseSpGEMMDescr_t plan) {
  return run(handle, [=] {
    int entry = product->begin[0] = 0;
    for (int64_t row = 0; row < product->rows; ++row) {
      for (const auto& [column, value] : plan->rows[row]) {
        product->column[entry] = column;
        product->set_value(entry++, value);
      }
      product->begin[row + 1] = entry;
    }
  });
}
