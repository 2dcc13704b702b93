#include "stratawalk/hidden.hpp"

namespace stratawalk {

Options describe(HiddenOptions& options) {
  Options all;
  all.group("HirHide");
  all.add("base", options.base, "The algorithm that finds each stratum and level");
  all.add_count_or_auto("strata", options.strata,
                        "auto: the most, up to 4, that an independent run finds again")
      .within(1, 64);
  all.add_count_or_auto("levels", options.levels, "The most levels in a stratum; 1 is HiCode")
      .within(1, 1000);
  all.add("split_size", options.split_size, "Stop subdividing once the mean size is under this")
      .within(1, 1e9);
  all.add_count_or_auto("split_tries", options.split_tries,
                        "Keep the best of so many splits; 1 is the plain base algorithm")
      .within(1, 1000);
  all.add("rounds", options.rounds, "The most rounds of refinement").within(0, 10'000);
  all.add("weaken", options.weaken, "Scale, thin out or delete the edges inside found communities");
  all.add("weaken_at", options.weaken_at, "Which communities of a stratum are weakened");
  all.add("subdivide_on", options.subdivide_on,
          "auto weakens the other strata only where they cut across this one");
  all.add("repeats", options.repeats, "Independent runs that measure reproducibility; 0 for none")
      .within(0, 100);
  all.add("keep", options.keep,
          "Only communities that recur in independent runs and beat chance, or the paper's whole list");
  return all;
}

void HiddenOptions::check() const {
  described(*this).check();
}

}  // namespace stratawalk
