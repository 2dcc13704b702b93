#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace stratawalk::reading {

/// What the user said the columns are. Each is a column's name, or its number from 1.
struct ColumnChoice {
  std::optional<std::string> source;
  std::optional<std::string> target;
  std::optional<std::string> weight;
  std::optional<std::string> layer;
  /// Columns without a role are unused. Otherwise, the roles left out are found as usual.
  bool complete = false;

  static ColumnChoice parse(std::string_view text);
  bool empty() const { return !source && !target && !weight && !layer; }
};

/// The column that `name` stands for: by its heading, in any letter case and punctuation, or by its number.
std::optional<std::size_t> find_column(std::span<const std::string> header, std::string_view name);

}  // namespace stratawalk::reading
