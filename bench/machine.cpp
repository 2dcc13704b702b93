// What this machine can do on all its threads, as `name value` lines: the rates behind the benchmarks'
// floors.
#include <fmt/format.h>

#include <numeric>

#include "host/core/stopwatch.hpp"
#include "kernels/common/cpu_executor.hpp"
#include "stratawalk/run.hpp"

namespace {

using namespace stratawalk;

/// The best rate of `work(thread)`, which does so many operations on each thread.
template <class Work>
double rate(int threads, double operations, const Work& work) {
  double best = 0;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const Stopwatch stopwatch;
    parallel_for(threads, threads, 1,
                 [&](std::size_t thread, int) { [[maybe_unused]] const volatile u32 kept = work(thread); });
    best = std::max(best, threads * operations / stopwatch.seconds());
  }
  return best;
}

/// Reads of a table at places that a list in cache gives, as a kernel reads its neighbours.
double lookups_per_second(int threads, const HostArray<u32>& memory, u32 table_words, u32 list_words,
                          u32 rounds) {
  std::vector<u32> places(list_words);
  for (u32 at = 0; at < list_words; ++at) places[at] = scramble(at) % table_words;
  return rate(threads, static_cast<double>(list_words) * rounds, [&](std::size_t thread) {
    const volatile u32* table = memory.data() + thread * table_words;
    u32 sum = 0;
    for (u32 round = 0; round < rounds; ++round) {
#pragma GCC unroll 8
      for (const u32 place : places) sum += table[place];
    }
    return sum;
  });
}

}  // namespace

int main() {
  constexpr u32 kWords = 1U << 26;
  const int threads = thread_count(0);
  const HostArray<u32> memory = CpuExecutor(threads).zeros<u32>(std::size_t{kWords} * threads);
  const double words = rate(threads, kWords, [&](std::size_t thread) {
    return std::accumulate(memory.data() + thread * kWords, memory.data() + (thread + 1) * kWords, 0U);
  });
  fmt::print("bytes {:.4g}\nlookups {:.4g}\nmisses {:.4g}\n", words * sizeof(u32),
             lookups_per_second(threads, memory, 1U << 14, 1U << 15, 4096),
             lookups_per_second(threads, memory, kWords, 1U << 23, 1));
}
