#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

namespace stratawalk {

/// Calls `body(index, worker)` for each index below `count`, handing out `grain` at a time to at most
/// `threads` workers numbered from 0. The first exception stops the loop and is rethrown.
template <class Body>
void parallel_for(int threads, std::size_t count, std::size_t grain, const Body& body) {
  const std::size_t chunks = (count + grain - 1) / grain;
  const auto run_chunk = [&](std::size_t chunk, int worker) {
    const std::size_t end = std::min(count, (chunk + 1) * grain);
    for (std::size_t index = chunk * grain; index < end; ++index) body(index, worker);
  };
  if (threads == 1 || chunks <= 1) {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) run_chunk(chunk, 0);
    return;
  }
  std::exception_ptr failure;
  std::atomic<bool> failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    if (failed.load(std::memory_order_relaxed)) continue;
    try {
      run_chunk(chunk, omp_get_thread_num());
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stratawalk
