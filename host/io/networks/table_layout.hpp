// Which column of an edge table holds what.
#pragma once

#include "host/io/networks/file_reading.hpp"
#include "host/io/text/table_head.hpp"

namespace stratawalk::reading {

struct TableLayout {
  /// A column of whole numbers with no telling name, whose role only the whole file can settle.
  enum class Open { nothing, weight_or_layer, layer };

  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight = {};
  std::optional<std::size_t> layer = {};
  Open open = Open::nothing;
  Dialect::Cells cells = Dialect::Cells::plain;
  bool is_muxviz = false;         ///< Nodes and layers are numbers, named in two files beside this one.
  bool has_dictionaries = false;  ///< NetworkX's attributes follow the nodes.
  std::size_t most_fields = 0;    ///< A row with more is malformed.
};

/// Also gives `head` the header that its dialect implies.
TableLayout lay_out_table(TableHead& head, const FileSettings& settings);

/// Whether the column has a heading that somebody chose, unlike R's `V3`.
bool is_headed(const TableHead& head, std::size_t column);

/// The value of --columns that would give the layout's nodes, and these columns.
std::string columns_flag(const TableLayout& layout, std::optional<std::size_t> weight,
                         std::optional<std::size_t> layer);
/// That value, with what it means.
Reading reading_of(const TableHead& head, const TableLayout& layout, std::optional<std::size_t> weight,
                   std::optional<std::size_t> layer);

}  // namespace stratawalk::reading
