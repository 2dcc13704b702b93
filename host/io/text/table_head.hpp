// The top of a table: its separator, titles, header and first rows of data.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/io/text/column_choice.hpp"
#include "host/io/text/rows.hpp"

namespace stratawalk::reading {

struct TableHead {
  TableHead(const TextInput& input, const ColumnChoice& choice);

  /// Takes the first row of data for the header.
  void promote_first_row();

  Dialect dialect;
  std::vector<SavedRow> titles;
  SavedRow header;                 ///< No fields where there is none. Lined up with the data.
  bool header_is_sure = false;     ///< It cannot be an edge, whatever the rest of the file holds.
  bool row_names = false;          ///< The first column is R's or pandas' row names.
  std::vector<SavedRow> data;      ///< The first rows.
  std::size_t width = 0;           ///< The usual number of fields in them.
  bool declares_directed = false;  ///< A comment says so, as in SNAP's and KONECT's files.
};

}  // namespace stratawalk::reading
