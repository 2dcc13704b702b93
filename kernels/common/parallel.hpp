// The one scheduler of work on the CPU.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace stratawalk {

using WorkerTask = std::function<void(std::size_t index, int worker)>;

/// Calls `task` for each index below `count`, on at most `threads` workers numbered from 0, which is the
/// caller. The first exception stops the loop and is rethrown. A task's own loops may use further threads.
void parallel_jobs(int threads, std::size_t count, const WorkerTask& task);

/// The same, but a loop within a task runs on one thread.
void share_chunks(int threads, std::size_t count, const WorkerTask& task);

/// That for `body(index, worker)`, handing out `grain` indices at a time.
template <class Body>
void parallel_for(int threads, std::size_t count, std::size_t grain, const Body& body) {
  const std::size_t chunks = (count + grain - 1) / grain;
  const auto run_chunk = [&](std::size_t chunk, int worker) {
    const std::size_t end = std::min(count, (chunk + 1) * grain);
    for (std::size_t index = chunk * grain; index < end; ++index) body(index, worker);
  };
  if (threads > 1 && chunks > 1) return share_chunks(threads, chunks, std::ref(run_chunk));
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) run_chunk(chunk, 0);
}

}  // namespace stratawalk
