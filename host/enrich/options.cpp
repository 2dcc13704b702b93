#include "stratawalk/enrich.hpp"

namespace stratawalk {

Options describe(EnrichOptions& options) {
  Options all;
  all.add("max_q", options.max_q, "The largest adjusted p-value; 1 lists every overlap").within(0, 1);
  all.add("top", options.top, "The most sets for a community; 0 for no limit").within(0, kMostNodes);
  all.add("min_size", options.min_size, "Test only sets with so many genes in the background")
      .within(1, kMostNodes);
  all.add("max_size", options.max_size, "Test only sets with at most so many; 0 for no limit")
      .within(0, kMostNodes);
  return all;
}

void EnrichOptions::check() const {
  described(*this).check();
}

}  // namespace stratawalk
