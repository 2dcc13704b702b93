// Times `coexpress` on a matrix already in memory, as its peers are timed: bench_coexpress_job MATRIX TOP.
#include <fmt/format.h>

#include "host/core/stopwatch.hpp"
#include "stratawalk/coexpress.hpp"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace stratawalk;
  if (argc != 3) return 2;
  ExpressionMatrix matrix = read_expression(argv[1]);
  CoexpressOptions options;
  options.top = std::stoi(argv[2]);
  RunOptions run;
  run.device = DeviceChoice::cpu;
  const Stopwatch watch;
  const CoexpressResult result = coexpress(std::move(matrix), options, run);
  fmt::print("{} {}\n", watch.seconds(), result.edges.size());
}
