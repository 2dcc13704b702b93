// Tells an expression table's header, names and samples from its first lines.
#pragma once

#include <string>
#include <vector>

#include "host/io/text/rows.hpp"
#include "stratawalk/coexpress.hpp"

namespace stratawalk::coexpression {

struct ExpressionLayout {
  reading::Syntax syntax;
  std::uint64_t first_line = 1;       ///< Of the values.
  std::vector<std::string> headings;  ///< One for each column.
  std::size_t name_column = 0;
  std::vector<std::size_t> value_columns;
  std::vector<std::string> notes;
};

ExpressionLayout find_layout(const reading::TextInput& input, const ExpressionReadOptions& options);

/// Goes by the names on each side of `matrix`, as it was read, and asks where those do not tell.
bool genes_are_columns(const reading::TextInput& input, const ExpressionLayout& layout,
                       const ExpressionMatrix& matrix);

/// Comments, and the lines of a GEO series matrix that are not its table.
inline bool is_remark(reading::Fields fields) {
  return fields[0].starts_with('#') || fields[0].starts_with('!');
}

inline bool is_absent(std::string_view cell) {
  return is_missing(cell) || is_one_of(cell, {"na", "."});
}

}  // namespace stratawalk::coexpression
