// How each format lays out a table.
#pragma once

#include "host/io/write/fields.hpp"

namespace stratawalk {

/// A batch, with only the columns that one format has.
struct ShownTable {
  using Columns = std::vector<const Column*>;
  ShownTable(const ResultTable& whole, Format shown_in);

  const ResultTable& table;
  Format format;
  Columns columns;         ///< For sets, the first is their name.
  Columns member_columns;  ///< Likewise.
};

ShownTable::Columns columns_in(const Table& table, Format format);

/// How much a file has so far.
struct Written {
  std::size_t rows = 0;
  std::size_t edges = 0;
  std::size_t nodes = 0;
  /// Of a drawing, whose pieces stand side by side on shelves: the last shelf.
  double shelf_top = 0, shelf_width = 0, shelf_height = 0;
};

struct Layout {
  std::string (*heading)(const ShownTable& shown, const RunRecord& record);
  /// Appends one row, with all its members, and counts its edges into `before`.
  void (*row)(std::string& out, const ShownTable& shown, std::size_t row, Written& before);
  std::string (*ending)(const ShownTable& shown);
};

extern const Layout kDelimited, kGmt, kJson, kGraphml, kCx2;

}  // namespace stratawalk
