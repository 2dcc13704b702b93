// Which column of an edge table holds what.
#pragma once

#include <optional>
#include <string>

#include "host/io/networks/file_reading.hpp"
#include "host/io/text/table_head.hpp"

namespace stratawalk::reading {

struct TableLayout {
  enum class Kind {
    plain,
    muxviz,     ///< Nodes and layers are numbers, whose names are in two files beside this one.
    biogrid,    ///< `-` is a missing name. From here on, a row needs more than picking its fields.
    mitab,      ///< Cells are lists of `database:value`.
    cytoscape,  ///< One column holds `source (interaction) target`.
    networkx,   ///< A Python dictionary of attributes follows the nodes.
  };
  /// A column of whole numbers with no telling name, whose role only the whole file can settle.
  enum class Open { nothing, weight_or_layer, layer };

  Kind kind = Kind::plain;
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> layer;
  Open open = Open::nothing;
  std::size_t most_fields = 0;  ///< A row with more is malformed.
  std::string format;           ///< For the report.
};

/// Also gives `head` the header that its format implies.
TableLayout lay_out_table(FileReading& file, TableHead& head);

/// The column by its heading or else its number, for messages.
std::string column_name(const TableHead& head, std::size_t column);

/// The value of --columns that would give the layout's nodes, and these columns.
std::string columns_flag(const TableLayout& layout, std::optional<std::size_t> weight,
                         std::optional<std::size_t> layer);

}  // namespace stratawalk::reading
