// Usage: bench_canary. Prints how long each kind of job's canary takes on the first GPU, once that has
// started.
#include <fmt/format.h>

#include "host/coexpress/canary.hpp"
#include "host/complexes/canary.hpp"
#include "host/core/stopwatch.hpp"
#include "host/device/gpu.hpp"
#include "host/hidden/canary.hpp"
#include "host/local/canary.hpp"

int main() try {
  using namespace stratawalk;
  require_gpu();
  for (const Canary& canary : {local_canary(false), local_canary(true), hidden::hidden_canary(Base::louvain),
                               hidden::hidden_canary(Base::leiden), hidden::hidden_canary(Base::infomap),
                               hidden::hidden_canary(Base::link), complexes::complexes_canary(),
                               coexpression::coexpression_canary()}) {
    // The first time also loads the kernels and libraries, which the real job would otherwise wait for.
    const Stopwatch first;
    require_canary(0, canary, {});
    const double first_seconds = first.seconds();
    const Stopwatch loaded;
    require_canary(0, {canary.kind + " again", canary.agrees}, {});
    fmt::print("{:<16}{:6.1f} ms, or {:.1f} ms with loading; the goal is under 50\n", canary.kind,
               1e3 * loaded.seconds(), 1e3 * first_seconds);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
