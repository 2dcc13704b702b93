// What some rows say about a column.
#pragma once

#include <span>
#include <string_view>
#include <unordered_set>

#include "host/io/text/rows.hpp"

namespace stratawalk::reading {

/// How a cell looks, roughly: enough to tell `TP53` from `Apoptosis`, `GO:0006915` and `first set`.
enum class Look { symbol, word, code, phrase, whole, fraction, missing };
Look look_of(std::string_view cell);

struct ColumnValues {
  /// Of `count` columns from `column` on.
  ColumnValues(std::span<const SavedRow> rows, std::size_t column, std::size_t count = 1);

  std::size_t size() const { return whole + fractions + words + missing; }
  bool empty() const { return distinct.empty(); }
  bool numeric() const { return whole + fractions > words; }
  bool only_numbers() const { return numeric() && words == 0; }
  bool only_whole() const { return only_numbers() && fractions == 0; }
  bool only_words() const { return words > 0 && whole + fractions == 0; }
  bool all_distinct() const { return distinct.size() == size(); }
  /// Whether it has some value, and none but such as fit `patterns` in lower case.
  bool only(std::string_view patterns) const;
  /// How many distinct values `other` has too.
  std::size_t shared_with(const ColumnValues& other) const;

  std::size_t whole = 0;
  std::size_t fractions = 0;  ///< With what was meant as a number but cannot be read.
  std::size_t words = 0;
  std::size_t missing = 0;  ///< `NA` and the like. Empty cells are not counted at all.
  Look usual_look = Look::missing;
  std::unordered_set<std::string_view> distinct;
};

/// Whether the column counts the rows, from 0 or 1.
bool counts_rows(std::span<const SavedRow> rows, std::size_t column);

}  // namespace stratawalk::reading
