#include "host/io/networks/row_filter.hpp"

namespace stratawalk::reading {
namespace {

// A name such as `organism` or `Organism ID` stands for the columns of both interactors.
std::vector<std::size_t> filter_columns(std::span<const std::string> header, const RowFilter& filter) {
  if (const std::optional<std::size_t> column = find_column(header, filter.column)) return {*column};
  std::vector<std::string> stems = {filter.column};
  if (is_one_of(plain_word(filter.column), {"organism", "species", "taxid", "taxon"})) {
    stems = {parse_count(filter.value) ? "organism id" : "organism name", "organism", "taxid"};
  }
  for (const std::string& stem : stems) {
    for (const char* joint : {" interactor ", " "}) {
      const std::optional<std::size_t> a = find_column(header, stem + joint + 'a');
      const std::optional<std::size_t> b = find_column(header, stem + joint + 'b');
      if (a && b) return {*a, *b};
    }
  }
  return {};
}

bool has_part(std::string_view cell, std::string_view value) {
  const auto is_border = [](char c) { return contains("|:()\"", {&c, 1}); };
  for (std::size_t begin = 0; begin + value.size() <= cell.size(); ++begin) {
    const std::size_t end = begin + value.size();
    if ((begin == 0 || is_border(cell[begin - 1])) && (end == cell.size() || is_border(cell[end])) &&
        equal_ignoring_case(cell.substr(begin, value.size()), value)) {
      return true;
    }
  }
  return false;
}

}  // namespace

TableFilter::TableFilter(FileReading& file, std::span<const std::string> header, std::size_t width,
                         bool mitab)
    : mitab_(mitab) {
  file.result.columns.insert(header.begin(), header.end());
  for (const RowFilter& filter : file.settings.filters) {
    for (const std::size_t column : filter_columns(header, filter)) {
      if (column >= std::max(width, header.size())) continue;
      file.result.filter_columns_found.insert(filter.column);
      auto condition = std::ranges::find(conditions_, column, &Condition::column);
      if (condition == conditions_.end()) condition = conditions_.insert(condition, {column, {}});
      condition->values.push_back(filter.value);
    }
  }
}

bool TableFilter::passes(Fields fields) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    const std::string_view cell = field_at(fields, condition.column);
    return std::ranges::any_of(condition.values, [&](const std::string& value) {
      return equal_ignoring_case(cell, value) || (mitab_ && !value.empty() && has_part(cell, value));
    });
  });
}

}  // namespace stratawalk::reading
