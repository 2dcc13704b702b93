// CUDA's calls about memory. Each array is an allocation of its own, so AddressSanitizer knows its bounds.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "tests/emulator/runtime/state.hpp"

/// A pool holds what it has in use, and what it has kept of the memory that was freed.
struct CUmemPoolHandle_st {
  int gpu;
  stratawalk::u64 used_bytes = 0;
  stratawalk::u64 held_bytes = 0;
  stratawalk::u64 release_threshold = 0;
};

namespace stratawalk::emulator {
namespace {

constexpr std::size_t kAlignment = 256;
constexpr int kGarbage = 0xcd;
/// Only the start of a huge array is filled with garbage, so that the rest costs the host nothing until used.
constexpr std::size_t kMostGarbageBytes = 16 << 20;
/// About what cuBLAS or cuSPARSE takes for itself.
constexpr u64 kHandleBytes = 4 << 20;

struct Allocation {
  cudaMemPool_t pool;
  std::size_t bytes;
};

/// By address. It is under the state's lock, and like the state is never destroyed.
std::map<const char*, Allocation>& allocations() {
  static auto& all = *new std::map<const char*, Allocation>;
  return all;
}

bool is_on_current_gpu(const void* memory, std::size_t bytes) {
  const auto* const first = static_cast<const char*>(memory);
  const auto after = allocations().upper_bound(first);
  if (after == allocations().begin()) return false;
  const auto& [start, allocation] = *std::prev(after);
  return first + bytes <= start + allocation.bytes && allocation.pool->gpu == current_gpu();
}

u64 free_bytes(const Gpu& gpu) {
  return settings().card.memory - std::min(gpu.held_bytes, settings().card.memory);
}

/// Makes a pool hold `bytes`, or what it has in use if that is more.
void resize(CUmemPoolHandle_st& pool, u64 bytes) {
  u64& on_gpu = state().gpus[pool.gpu].held_bytes;
  on_gpu -= pool.held_bytes;
  pool.held_bytes = std::max(bytes, pool.used_bytes);
  on_gpu += pool.held_bytes;
  state().counts.peak_bytes = std::max(state().counts.peak_bytes, on_gpu);
}

}  // namespace

bool has_room_for_handle() {
  const Call call;
  return call.refusal() == cudaSuccess && !call.is_failing_step() && free_bytes(call.gpu()) >= kHandleBytes;
}

}  // namespace stratawalk::emulator

using namespace stratawalk::emulator;

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  const Call call;
  *free = free_bytes(call.gpu());
  *total = settings().card.memory;
  return call.refusal();
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  const Call call;
  if (const cudaError_t error = call.refusal()) return error;
  if (!settings().has_pools) return noted(cudaErrorNotSupported);
  if (call.is_failing_step()) return noted(cudaErrorMemoryAllocation);
  *pool = new CUmemPoolHandle_st{properties->location.id};
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr which, void* value) {
  if (which != cudaMemPoolAttrReleaseThreshold) abort_for("this attribute of a pool is not emulated yet");
  const Call call;
  pool->release_threshold = *static_cast<const stratawalk::u64*>(value);
  return call.refusal();
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t kept_bytes) {
  const Call call;
  resize(*pool, std::min<stratawalk::u64>(pool->held_bytes, kept_bytes));
  return call.refusal();
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  const Call call;
  if (pool->used_bytes > 0) abort_for("an array outlived its pool");
  resize(*pool, 0);
  delete pool;
  return call.refusal();
}

cudaError_t cudaMallocFromPoolAsync(void** memory, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  const Call call(stream);
  if (pool->gpu != current_gpu()) abort_for("a pool of another GPU was used");
  if (const cudaError_t error = call.refusal()) return error;
  if (call.is_failing_step() || pool->used_bytes + bytes > pool->held_bytes + free_bytes(call.gpu()) ||
      posix_memalign(memory, kAlignment, bytes) != 0) {
    return noted(cudaErrorMemoryAllocation);
  }
  std::memset(*memory, kGarbage, std::min(bytes, kMostGarbageBytes));
  allocations()[static_cast<const char*>(*memory)] = {pool, bytes};
  pool->used_bytes += bytes;
  resize(*pool, pool->held_bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* memory, cudaStream_t stream) {
  const Call call(stream);
  const auto found = allocations().extract(static_cast<const char*>(memory));
  if (found.empty()) abort_for("what was freed is not an array of the GPU");
  CUmemPoolHandle_st& pool = *found.mapped().pool;
  pool.used_bytes -= found.mapped().bytes;
  resize(pool, std::min(pool.held_bytes, pool.release_threshold));
  std::free(memory);
  return call.refusal();
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  const Call call(stream);
  if (const cudaError_t error = call.refusal()) return error;
  if (!is_on_current_gpu(memory, bytes)) abort_for("what was set is not within an array of this GPU");
  std::memset(memory, value, bytes);
  state().counts.zeroed_bytes += bytes;
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind /*kind*/,
                            cudaStream_t stream) {
  const Call call(stream);
  if (const cudaError_t error = call.refusal()) return error;
  if (!is_on_current_gpu(to, bytes) && !is_on_current_gpu(from, bytes))
    abort_for("neither end of a copy is within an array of this GPU");
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
