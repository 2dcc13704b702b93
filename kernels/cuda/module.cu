#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/module.hpp"

namespace stratawalk {
namespace {

__global__ void probe() {}

GpuDescription open_gpu() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, current_gpu()));
  if (gpu_attribute(cudaDevAttrMemoryPoolsSupported) == 0)
    throw GpuError("the GPU has no memory pools, as is usual for a virtual one");
  // This fails on a GPU for which the module has no code.
  check(try_launch(probe, {1, 1}, nullptr));
  return {properties.name, properties.major, properties.minor, properties.totalGlobalMem};
}

int count_gpus() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) return 0;
  check(status);
  return count;
}

void select_gpu(int gpu) {
  check(cudaSetDevice(gpu));
}

}  // namespace

SW_GPU_EXPORT const GpuDeviceTable stratawalk_gpu_device{open_gpu, count_gpus, select_gpu};

}  // namespace stratawalk
