#include "stratawalk/run.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <cstdlib>

#include "stratawalk/error.hpp"

namespace stratawalk {

int thread_count(int requested) {
  constexpr int kMostThreads = 1024;
  if (requested < 0 || requested > kMostThreads) {
    throw InputError(fmt::format("‹threads› must be from 1 to {}, or 0 for every core", kMostThreads));
  }
  if (requested > 0) return requested;
  // Batch systems and Dask say by this variable how many cores a job has been given.
  const char* const given = std::getenv("OMP_NUM_THREADS");
  const int allowed = parse_decimal<int>(given == nullptr ? "" : given).value_or(0);
  if (allowed > 0) return std::min(allowed, kMostThreads);
  cpu_set_t cores;
  static_assert(CPU_SETSIZE == kMostThreads);
  // The call fails only where the machine has more cores than the set can hold.
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : kMostThreads;
}

std::string_view version() {
  return STRATAWALK_VERSION;
}

}  // namespace stratawalk
