// What the first rows say about a column.
#pragma once

#include <span>
#include <string_view>
#include <unordered_set>

#include "host/io/text/rows.hpp"

namespace stratawalk::reading {

struct ColumnValues {
  ColumnValues(std::span<const SavedRow> rows, std::size_t column);

  bool empty() const { return distinct.empty(); }
  bool numeric() const { return whole + fractions > words; }
  bool only_numbers() const { return numeric() && words == 0; }
  bool only_whole() const { return only_numbers() && fractions == 0; }
  bool only_words() const { return words > 0 && whole + fractions == 0; }
  bool all_distinct() const { return distinct.size() == whole + fractions + words + missing; }
  /// How many distinct values `other` has too.
  std::size_t shared_with(const ColumnValues& other) const;

  std::size_t whole = 0;
  std::size_t fractions = 0;  ///< With what was meant as a number but cannot be read.
  std::size_t words = 0;
  std::size_t missing = 0;  ///< `NA` and the like. Empty cells are not counted at all.
  std::unordered_set<std::string_view> distinct;
};

}  // namespace stratawalk::reading
