// How a file lays out its genes and their sets.
#pragma once

#include "host/io/text/table_head.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk::reading {

struct SetLayout {
  enum class Shape {
    list,     ///< Names, however they are separated.
    lines,    ///< A set on each line, from `genes` on.
    table,    ///< Each row has a gene, or a list of them, in `genes`.
    columns,  ///< A set under each heading, from `genes` on.
    marks,    ///< Each row has a gene, and 1 or 0 under each set's heading.
  };
  Shape shape;
  std::size_t genes = 0;
  std::optional<std::size_t> set = {};
  char list = 0;            ///< Separates the genes in one cell.
  bool row_is_set = false;  ///< Rows of one name are not joined.
  bool lists_sets = false;  ///< A gene's cell in `set` may name several.
};

using IsKnown = std::function<bool(std::string_view)>;

TableHead sets_head(const TextInput& input, ColumnChoice choice, IsKnown is_known);

/// `rows` are all below the header. Asks where they can be read in two ways, but not about `explained`
/// columns.
SetLayout lay_out_sets(const TableHead& head, std::span<const SavedRow> rows, SetUse use,
                       const Columns& explained = {});

/// The names in a cell, without the brackets of Python's and R's lists, or a stoichiometry.
std::vector<std::string_view> names_in(std::string_view cell, std::string_view separators);

bool is_usual_heading(std::string_view cell);

/// Whether a file is plainly a list or sets, and no edge table.
bool can_only_be_sets(const TextInput& input);

}  // namespace stratawalk::reading
