#include "host/core/require.hpp"
#include "host/core/words.hpp"
#include "stratawalk/rank.hpp"

namespace stratawalk {

Options describe(RankOptions& options) {
  using Top = Option::CountOrWord;
  const auto get_top = [&options] {
    if (options.top == RankOptions::kAll) return Top("all");
    return options.top == 0 ? Top("auto") : Top(std::int64_t{options.top});
  };
  const auto set_top = [&options](const Top& top) {
    if (const std::string* const word = std::get_if<std::string>(&top)) {
      if (!is_one_of(lowered(*word), {"all", "auto"}))
        throw InputError("‹top› " + *word + " is unknown; give a number or all");
      options.top = lowered(*word) == "all" ? RankOptions::kAll : 0;
      return;
    }
    require_within("‹top›", std::get<std::int64_t>(top), 1, kMostNodes);
    options.top = static_cast<std::uint32_t>(std::get<std::int64_t>(top));
  };
  Options all;
  all.add("top", Access<Top>{get_top, set_top}, "N|all",
          "How many to list for each set; by default 100, or all of a list of candidates");
  all.add("each", options.each, "Rank for each seed on its own, not for the list as a whole");
  all.add("layer_weight", options.layer_weights,
          "0 leaves a layer out; another weight, against the others' 1, replaces the learned ones")
      .within(0, 1e9)
      .typed_as("NAME=W");
  all.group("Direction and types");
  all.add("type", options.type, "Rank only nodes of this type; by default each type has its own ranking")
      .typed_as("TYPE");
  all.add("type_restart", options.type_restart,
          "The share of the seeds' weight that this type has; by default types share equally")
      .within(0, 1)
      .typed_as("TYPE=SHARE");
  return all;
}

void RankOptions::check() const {
  described(*this).check();
}

std::vector<NodeId> read_candidates(const SetReader& reader, SetSource source) {
  const Input* const file = std::get_if<Input>(&source);
  const std::string name = file != nullptr ? file->path : "candidates";
  const MatchedSeeds matched =
      match_seeds(*reader.network, reader.read(std::move(source), SetUse::genes), name, "candidate");
  if (!matched.warning.empty() && reader.on_warning) reader.on_warning(matched.warning);
  return matched.sets[0].nodes;
}

std::vector<NodeId> nodes_to_explain(const SetReader& reader, const std::vector<std::string>& names) {
  const std::vector<NamedSet> mapped = reader.read(std::vector<NamedSet>{{"", names}}, SetUse::seeds);
  return seed_set(*reader.network, mapped[0].members, "gene").nodes;
}

}  // namespace stratawalk
