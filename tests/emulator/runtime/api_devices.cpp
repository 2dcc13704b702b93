// CUDA's calls about devices, streams, errors and kernels.
#include <algorithm>
#include <cstdio>
#include <utility>

#include "tests/emulator/runtime/device.hpp"
#include "tests/emulator/runtime/grid.hpp"
#include "tests/emulator/runtime/state.hpp"

namespace stratawalk::emulator {
namespace {

constexpr u32 kMostBlockThreads = 1024;
constexpr std::size_t kMostBlocks = (std::size_t{1} << 31) - 1;
/// The dynamic shared memory that a kernel may have until its limit is set.
constexpr std::size_t kUsualSharedLimit = 48 << 10;
/// What a block takes of a multiprocessor's shared memory besides its dynamic part.
constexpr std::size_t kBlockOverheadBytes = 1 << 10;

thread_local cudaError_t last_error = cudaSuccess;

std::size_t shared_limit(const Gpu& gpu, const void* kernel) {
  return gpu.shared_limits.contains(kernel) ? gpu.shared_limits.at(kernel) : kUsualSharedLimit;
}

}  // namespace

cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) last_error = error;
  return error;
}

cudaError_t launch(const void* kernel, const LaunchShape& shape, cudaStream_t stream,
                   const std::function<void()>& thread) {
  Counts& counts = state().counts;
  {
    const Call call(stream);
    if (const cudaError_t error = call.refusal()) return error;
    if (shape.blocks == 0 || shape.blocks > kMostBlocks || shape.threads == 0 ||
        shape.threads > kMostBlockThreads) {
      return cudaErrorInvalidConfiguration;
    }
    if (shape.shared_bytes > shared_limit(call.gpu(), kernel)) return cudaErrorInvalidValue;
    if (call.is_failing_step()) call.gpu().health = Gpu::Health::failed_unnoticed;
    if (call.gpu().health != Gpu::Health::sound) return cudaSuccess;
    ++counts.launches;
    if (shape.shared_bytes > 0) {
      ++counts.team_launches;
      counts.most_teams = std::max<u64>(counts.most_teams, shape.blocks);
    }
  }
  const u64 wide_shared_atomics = run_grid({shape, thread, current_gpu() == settings().miscounting_gpu});
  const Call call;
  counts.wide_shared_atomics += wide_shared_atomics;
  return cudaSuccess;
}

}  // namespace stratawalk::emulator

using namespace stratawalk::emulator;

cudaError_t cudaGetLastError() {
  return std::exchange(last_error, cudaSuccess);
}

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorInvalidDevice:
      return "invalid device ordinal";
    case cudaErrorLaunchFailure:
      return "unspecified launch failure";
    case cudaErrorNotSupported:
      return "operation not supported";
    default:
      return "unknown error";
  }
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = settings().gpus;
  return noted(*count == 0 ? cudaErrorNoDevice : cudaSuccess);
}

cudaError_t cudaGetDevice(int* gpu) {
  *gpu = current_gpu();
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int gpu) {
  if (gpu < 0 || gpu >= settings().gpus) return noted(cudaErrorInvalidDevice);
  current_gpu() = gpu;
  return Call().refusal();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*gpu*/) {
  const Card& card = settings().card;
  std::snprintf(properties->name, sizeof properties->name, "emulated %s", card.name.data());
  properties->major = card.major;
  properties->minor = card.minor;
  properties->totalGlobalMem = card.memory;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*gpu*/) {
  const Card& card = settings().card;
  const std::map<cudaDeviceAttr, int> attributes{
      {cudaDevAttrMultiProcessorCount, card.multiprocessors},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, card.shared_bytes},
      {cudaDevAttrKernelExecTimeout, card.drives_display},
      {cudaDevAttrMemoryPoolsSupported, settings().has_pools}};
  if (!attributes.contains(which)) abort_for("this attribute of a device is not emulated yet");
  *value = attributes.at(which);
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute which, int bytes) {
  if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) abort_for("this attribute is not emulated yet");
  if (bytes > settings().card.block_shared_bytes) return noted(cudaErrorInvalidValue);
  const Call call;
  const auto wanted = static_cast<std::size_t>(bytes);
  std::size_t& limit = call.gpu().shared_limits.try_emplace(kernel, wanted).first->second;
  if (std::exchange(limit, wanted) > wanted) ++state().counts.lowered_limits;
  return call.refusal();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* /*kernel*/,
                                                                   int threads, std::size_t shared_bytes,
                                                                   unsigned /*flags*/) {
  const Card& card = settings().card;
  *blocks = std::min(card.resident_threads / threads,
                     static_cast<int>(card.shared_bytes / (shared_bytes + kBlockOverheadBytes)));
  return Call().refusal();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const Call call;
  if (const cudaError_t error = call.refusal()) return error;
  if (call.is_failing_step()) return noted(cudaErrorMemoryAllocation);
  *stream = new CUstream_st{current_gpu()};
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const Call call(stream);
  if (call.gpu().health == Gpu::Health::failed_unnoticed) call.gpu().health = Gpu::Health::lost;
  return call.refusal();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const Call call(stream);
  delete stream;
  return call.refusal();
}
