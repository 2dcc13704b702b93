#include "host/io/networks/edge_attributes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/core/words.hpp"
#include "host/io/text/column_names.hpp"

namespace stratawalk::reading {

AttributedEdges::AttributedEdges(FileReading& file)
    : file_(file), sink_(file), filter_applies_(file.settings.filters.size()), passed_(filter_applies_) {
  for (const RowFilter& filter : file.settings.filters) filter_columns_.push_back(plain_word(filter.column));
}

AttributedEdges::Use& AttributedEdges::use_of(std::string_view name) {
  if (const auto known = uses_.find(name); known != uses_.end()) return known->second;
  const std::string word = plain_word(name);
  const ColumnChoice& choice = file_.settings.columns;
  const auto rank = [&](Role role, std::string_view headings) {
    if (choice[role] && !choice.complete) return plain_word(*choice[role]) == word ? 0 : kUnranked;
    const std::vector<std::string_view> usual = split(headings, '|');
    const auto found = std::ranges::find(usual, word);
    return found == usual.end() ? kUnranked : static_cast<int>(found - usual.begin());
  };
  Use& use = uses_[std::string(name)];
  use.name = name;
  // GML's own word for a weight is `value`.
  use.weight_rank =
      rank(Role::weight, std::string("weight|combinedscore|stringdbscore|value|") + kWeightHeadings);
  use.layer_rank = rank(Role::layer, "layer|interaction");
  for (std::size_t i = 0; i < filter_columns_.size(); ++i) {
    if (filter_columns_[i] != word) continue;
    use.filters.push_back(i);
    // The edges so far lacked this attribute, so they fail the filter.
    if (!filter_applies_[i] && kept_ > 0) forget_edges();
    filter_applies_[i] = true;
    file_.result.filter_columns_found.insert(file_.settings.filters[i].column);
  }
  file_.result.columns.emplace(name);
  return use;
}

void AttributedEdges::forget_edges() {
  sink_.flush();
  file_.result.layers.clear();
  file_.own_layer.reset();
  sink_.dropped.filtered += std::exchange(file_.listed_edges, 0);
  weight_of_layer_.clear();
  kept_ = 0;
}

void AttributedEdges::set(std::string_view name, std::string_view value) {
  Use& use = use_of(name);
  value = trimmed(value);
  for (const std::size_t i : use.filters) {
    if (!equal_ignoring_case(value, file_.settings.filters[i].value)) continue;
    for (const std::size_t alternative : use.filters) passed_[alternative] = true;
  }
  if (value.empty()) return;
  // As in a table, a `confidence` of A to E is no weight.
  if (use.weight_rank < kUnranked && (use.weight_rank == 0 || use.gave_weight || parse_number(value)) &&
      (weight_.use == nullptr || use.weight_rank <= weight_.use->weight_rank)) {
    weight_.use = &use;
    weight_.value = value;
  }
  if (use.layer_rank < kUnranked && (layer_.use == nullptr || use.layer_rank <= layer_.use->layer_rank)) {
    layer_.use = &use;
    layer_.value = value;
  }
}

// A missing weight taken for 1 could be many times the largest.
void AttributedEdges::check_like_others(const Use* weight, std::string_view layer, std::uint64_t line) {
  if (weighs_one_by_default || !file_.settings.weights.needs_values()) return;
  auto first = weight_of_layer_.find(layer);
  if (first == weight_of_layer_.end()) first = weight_of_layer_.emplace(layer, weight).first;
  if (first->second == weight) return;
  file_.input.fail(line,
                   fmt::format("only some edges have {}, so a weight is missing; fill it in, use ‹weights› "
                               "ignore, or choose an attribute with ‹columns› weight=NAME",
                               shown((first->second != nullptr ? first->second : weight)->name)));
}

void AttributedEdges::add(std::string_view source, std::string_view target, std::uint64_t line) {
  EdgeText edge{source, target};
  const Use* const weight = weight_.use;
  if (Use* const use = std::exchange(weight_.use, nullptr)) {
    use->gave_weight = true;
    edge.weight = weight_.value;
  }
  if (Use* const use = std::exchange(layer_.use, nullptr)) {
    use->gave_layer = true;
    edge.layer = layer_.value;
  }
  bool kept = true;
  for (std::size_t i = 0; i < passed_.size(); ++i) {
    kept &= passed_[i] || !filter_applies_[i];
    passed_[i] = false;
  }
  if (kept) {
    check_like_others(weight, edge.layer.value_or(""), line);
    sink_.add_copy(edge, line);
    ++kept_;
  } else {
    ++sink_.dropped.filtered;
  }
}

void AttributedEdges::close() {
  sink_.flush();
  file_.close();
  bool weighted = false;
  bool layered = false;
  for (const auto& entry : uses_) {
    if (entry.second.gave_weight) file_.note("weights from " + shown(entry.first));
    if (entry.second.gave_layer) file_.note("layers from " + shown(entry.first));
    weighted |= entry.second.gave_weight;
    layered |= entry.second.gave_layer;
  }
  const ColumnChoice& choice = file_.settings.columns;
  const auto is_named = [&](Role role) { return choice[role] && choice[role] != kNoColumn; };
  if (!choice.complete && ((is_named(Role::weight) && !weighted) || (is_named(Role::layer) && !layered))) {
    file_.input.fail(fmt::format("no edge has the attribute that ‹columns› names; they have these: {}",
                                 fmt::join(file_.result.columns, ", ")));
  }
}

}  // namespace stratawalk::reading
