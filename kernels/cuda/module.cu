#include "kernels/cuda/executor.cuh"
#include "kernels/cuda/module.hpp"

namespace stratawalk {
namespace {

__global__ void probe() {}

GpuDescription open_gpu() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  probe<<<1, 1>>>();
  check(cudaGetLastError());
  return {properties.name, properties.major, properties.minor, properties.totalGlobalMem};
}

}  // namespace

SW_GPU_EXPORT const GpuDeviceTable stratawalk_gpu_device{open_gpu};

}  // namespace stratawalk
