#include "host/io/text/column_values.hpp"

#include <cmath>

namespace stratawalk::reading {

Look look_of(std::string_view cell) {
  if (is_missing(cell)) return Look::missing;
  const std::optional<double> number = parse_number(cell);
  if (number && std::isfinite(*number) && *number == std::floor(*number)) return Look::whole;
  if (looks_numeric(cell)) return Look::fraction;
  if (contains(cell, " ")) return Look::phrase;
  if (cell.find_first_of("_:/=") != std::string_view::npos) return Look::code;
  const bool small_letter =
      std::ranges::any_of(cell.substr(0, 2), [](char c) { return c >= 'a' && c <= 'z'; });
  return small_letter ? Look::word : Look::symbol;
}

ColumnValues::ColumnValues(std::span<const SavedRow> rows, std::size_t column, std::size_t count) {
  std::array<std::size_t, static_cast<std::size_t>(Look::missing) + 1> looks{};
  for (const SavedRow& row : rows) {
    for (std::size_t at = column; at < std::min(row.fields.size(), column + count); ++at) {
      if (row.fields[at].empty()) continue;
      distinct.insert(row.fields[at]);
      const Look look = look_of(row.fields[at]);
      ++looks[static_cast<std::size_t>(look)];
      ++(look < Look::whole       ? words
         : look == Look::whole    ? whole
         : look == Look::fraction ? fractions
                                  : missing);
    }
  }
  if (size() > missing) usual_look = Look(std::max_element(looks.begin(), looks.end() - 1) - looks.begin());
}

bool ColumnValues::only(std::string_view patterns) const {
  return size() > missing && std::ranges::all_of(distinct, [&](std::string_view text) {
           return is_missing(text) || matches(patterns, lowered(text));
         });
}

std::size_t ColumnValues::shared_with(const ColumnValues& other) const {
  return std::ranges::count_if(
      distinct, [&](std::string_view text) { return !is_missing(text) && other.distinct.contains(text); });
}

bool counts_rows(std::span<const SavedRow> rows, std::size_t column) {
  const std::uint64_t first = rows.empty() ? 2 : parse_count(rows[0].at(column)).value_or(2);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (parse_count(rows[at].at(column)) != first + at) return false;
  }
  return first <= 1;
}

}  // namespace stratawalk::reading
