#include "stratawalk/run.hpp"

#include <fmt/format.h>
#include <omp.h>

#include "stratawalk/error.hpp"

namespace stratawalk {

int thread_count(int requested) {
  constexpr int kMostThreads = 1024;
  if (requested < 0 || requested > kMostThreads) {
    throw InputError(fmt::format("‹threads› must be from 1 to {}, or 0 for every core", kMostThreads));
  }
  return requested == 0 ? omp_get_max_threads() : requested;
}

std::string_view version() {
  return STRATAWALK_VERSION;
}

}  // namespace stratawalk
