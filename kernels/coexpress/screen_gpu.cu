// cuBLAS is hundreds of megabytes that no other job needs, so it is loaded here and not linked.
#include <cublas_v2.h>
#include <dlfcn.h>

#include "kernels/coexpress/screen_on.hpp"
#include "kernels/cuda/executor.cuh"

namespace stratawalk::coexpression {
namespace {

void* cublas_library() {
  static void* const library =
      dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_LAZY | RTLD_LOCAL);
  return library;
}

#define SW_CUBLAS(name) reinterpret_cast<decltype(&name)>(dlsym(cublas_library(), #name))

void check_cublas(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  // Making a handle on a GPU that is nearly full often fails as "not initialized".
  if (status == CUBLAS_STATUS_ALLOC_FAILED || status == CUBLAS_STATUS_NOT_INITIALIZED)
    throw GpuError::out_of_memory();
  throw GpuError::reported("cuBLAS", SW_CUBLAS(cublasGetStatusString)(status));
}

class CublasMultiply {
 public:
  explicit CublasMultiply(const GpuExecutor& executor) {
    cublasHandle_t handle = nullptr;
    check_cublas(SW_CUBLAS(cublasCreate_v2)(&handle));
    handle_.reset(handle);
    check_cublas(SW_CUBLAS(cublasSetStream_v2)(handle, executor.stream()));
    // True single precision throughout: TF32 would break the rounding bound.
    check_cublas(SW_CUBLAS(cublasSetMathMode)(handle, CUBLAS_PEDANTIC_MATH));
  }

  void operator()(const Product& product) const {
    const float one = 1;
    const float kept = product.add ? 1 : 0;
    // cuBLAS goes by columns, so it sees each matrix transposed.
    check_cublas(SW_CUBLAS(cublasSgemm_v2)(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, product.columns,
                                           product.rows, product.depth, &one, product.right, product.stride,
                                           product.left, product.stride, &kept, product.products,
                                           product.columns));
  }

 private:
  std::unique_ptr<cublasContext, decltype(&cublasDestroy_v2)> handle_{nullptr, SW_CUBLAS(cublasDestroy_v2)};
};

std::unique_ptr<Screen> make_screen(const Profiles& profiles, u32 block_size, u64 memory_limit) {
  if (cublas_library() == nullptr)
    throw GpuError("cuBLAS is not installed", "install it, or use ‹device› cpu");
  return std::make_unique<ScreenOn<GpuExecutor, CublasMultiply>>(profiles, block_size, memory_limit);
}

}  // namespace

SW_GPU_EXPORT const GpuScreenTable stratawalk_gpu_screen{make_screen};

}  // namespace stratawalk::coexpression
