#include "host/io/text/column_values.hpp"

#include <cmath>

namespace stratawalk::reading {

ColumnValues::ColumnValues(std::span<const SavedRow> rows, std::size_t column) {
  for (const SavedRow& row : rows) {
    const std::string_view text = row.at(column);
    if (text.empty()) continue;
    distinct.insert(text);
    const std::optional<double> number = parse_number(text);
    if (is_missing(text)) {
      ++missing;
    } else if (number && std::isfinite(*number) && *number == std::floor(*number)) {
      ++whole;
    } else {
      ++(looks_numeric(text) ? fractions : words);
    }
  }
}

std::size_t ColumnValues::shared_with(const ColumnValues& other) const {
  return std::ranges::count_if(distinct,
                               [&](std::string_view text) { return other.distinct.contains(text); });
}

}  // namespace stratawalk::reading
