// Which rows of a table of seeds count, and what each weighs.
#pragma once

#include "host/io/tables/set_layout.hpp"

namespace stratawalk::reading {

class SeedRows {
 public:
  /// Throws InputError for a column that the table lacks.
  SeedRows(const TableHead& head, const SeedOptions& options);

  /// As `lay_out_sets`, but a column that picks or weighs the rows raises no question, and weights name no
  /// sets.
  SetLayout lay_out(std::span<const SavedRow> rows);

  bool weighs() const { return weight_column_.has_value(); }
  /// 0 for a row that is left out, and 1 where nothing weighs.
  double weight_of(const SavedRow& row);
  /// For people, after all rows: how they were picked and weighed.
  std::string how() const;

 private:
  struct Condition {
    std::size_t column;
    bool absolute;
    std::string relation, value;
  };

  std::size_t column_named(std::string_view name, std::string_view option) const;
  Condition parse(std::string_view text) const;
  std::optional<double> number_in(const SavedRow& row, std::size_t column) const;
  bool holds(const Condition& condition, const SavedRow& row) const;

  const TableHead& head_;
  bool is_asked_;
  std::vector<Condition> conditions_;
  std::optional<std::size_t> weight_column_;
  std::size_t rows_ = 0, picked_ = 0, weightless_ = 0;
};

/// A whole table of tests lists every gene that was measured, and not those that responded. Returns what to
/// tell a user who has neither picked nor weighed its rows, if anything.
std::string advice_on_statistics(const TableHead& head, std::span<const SavedRow> rows,
                                 const SetLayout& layout, SetUse use, const SeedOptions& options);

}  // namespace stratawalk::reading
