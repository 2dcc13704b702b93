#include "host/core/require.hpp"
#include "stratawalk/evaluate.hpp"
#include "stratawalk/validate.hpp"

namespace stratawalk {

Options describe(EvaluateOptions& options) {
  Options all;
  all.add("protocol", options.protocol,
          "auto takes sets that are each named after a member as seeds' communities")
      .flagged("as");
  all.add("top", options.top, "Score only the first so many; 0 for all");
  all.add("min_size", options.min_size, "Smaller reference sets and predictions do not count")
      .within(1, kMostNodes);
  all.add("match", options.match, "Sets match where |A∩B|²/(|A||B|) is above this").within(0, 0.999);
  return all;
}

void EvaluateOptions::check() const {
  described(*this).check();
}

Options describe(ValidateOptions& options) {
  using Ranks = std::vector<std::int64_t>;
  const auto set_ranks = [&options](const Ranks& ranks) {
    for (const std::int64_t rank : ranks) require_within("‹top›", rank, 1, kMostNodes);
    options.top.assign(ranks.begin(), ranks.end());
  };
  const Access<Ranks> ranks{[&options] { return Ranks(options.top.begin(), options.top.end()); }, set_ranks};
  Options all;
  all.add("folds", options.folds, "Parts that a set is split into, each held out in turn")
      .within(2, kMostNodes);
  all.add("top", ranks, "K,...", "The ranks at which recall is read").within(1, kMostNodes);
  all.add("by_layer", options.by_layer, "Also leave out each layer in turn, and rank by its degree")
      .also("no_layers");
  return all;
}

void ValidateOptions::check() const {
  described(*this).check();
  for (const std::uint32_t rank : top) {
    if (std::ranges::count(top, rank) > 1) throw InputError(fmt::format("‹top› has {} twice", rank));
  }
  model.check();
  search.check();
}

void record_validation(ValidateOptions options, RunRecord& record) {
  if (options.search.method == Method::automatic) options.search.method = Method::exact;
  record_walk(options.model, options.search, record);
  describe(options).record(record);
}

}  // namespace stratawalk
