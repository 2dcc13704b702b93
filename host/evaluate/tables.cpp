#include <fmt/format.h>

#include "stratawalk/evaluate.hpp"
#include "stratawalk/validate.hpp"

namespace stratawalk {
namespace {

std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

Table reference_scores(const Evaluation& evaluation) {
  using One = ReferenceScore;
  const std::vector<One>& all = evaluation.references;
  Table rows;
  rows.add("reference", all, &One::name);
  rows.add("reference_size", all, &One::size);
  rows.add("hiddenness", all, &One::hiddenness);
  if (evaluation.protocol != Protocol::seeds) {
    rows.add("best", all, [](const One& one) { return unless_empty(one.best); });
    rows.add("jaccard", all, &One::jaccard);
    rows.add("overlap", all, &One::overlap);
    rows.add("matched", all, [](const One& one) { return one.matched ? 1 : 0; });
    return rows;
  }
  rows.add("seeds", all, &One::seeds);
  const Measures measures = evaluation.measures();
  for (std::size_t at = 0; at < measures.size(); ++at) {
    rows.add(std::string(measures[at].first), all,
             [&](const One& one) { return one.seeds > 0 ? one.seed_measures.named()[at].second : NAN; });
  }
  return rows;
}

}  // namespace

ResultTable evaluation_table(const Evaluation& evaluation, bool per_set) {
  Table means;
  means.add_one(evaluation.protocol == Protocol::seeds ? "seeds" : "found", evaluation.found);
  means.add_one("reference", evaluation.references.size());
  for (const auto& [name, value] : evaluation.measures()) means.add_one(std::string(name), value);
  ResultTable table{per_set ? "per_set" : "", per_set ? reference_scores(evaluation) : means};
  table.about.add_one("protocol", name_of(evaluation.protocol));
  std::ranges::copy(means.columns, std::back_inserter(table.about.columns));
  return table;
}

std::string_view ranking_name(Ranking ranking) {
  constexpr std::string_view kNames[] = {"walk", "degree", "walk_without_layer", "layer_degree", "rank"};
  return kNames[static_cast<int>(ranking)];
}

ResultTable validation_table(const Validation& validation) {
  std::vector<const SetValidation*> sets;
  std::vector<Recovery> recoveries;
  const auto add = [&](const SetValidation& set) {
    recoveries.insert(recoveries.end(), set.recoveries.begin(), set.recoveries.end());
    sets.resize(recoveries.size(), &set);
  };
  if (validation.sets.size() > 1) add(validation.mean);
  std::ranges::for_each(validation.sets, add);

  ResultTable table{"recoveries"};
  table.rows.add("set", sets, &SetValidation::name);
  table.rows.add("seeds", sets, &SetValidation::seeds);
  table.rows.add("ranking", recoveries, [](const Recovery& one) { return ranking_name(one.ranking); });
  table.rows.add("layer", recoveries, [](const Recovery& one) { return unless_empty(one.layer); });
  table.rows.add("auroc", recoveries, &Recovery::auroc);
  table.rows.add("auroc_error", recoveries, &Recovery::auroc_error);
  for (std::size_t at = 0; at < validation.top.size(); ++at) {
    table.rows.add(fmt::format("recall_at_{}", validation.top[at]), recoveries,
                   [&](const Recovery& one) { return one.recall[at]; });
  }
  table.rows.add("average_precision", recoveries, &Recovery::average_precision);
  table.about.add_one("verdict", validation.verdict());
  return table;
}

}  // namespace stratawalk
