// The tables that databases and tools write, each known by its own headings or marks.
#pragma once

#include <span>
#include <string>

#include "stratawalk/input.hpp"

namespace stratawalk::reading {

/// Every text is a list with commas, of patterns for `matches`. Headings are plain words.
struct Dialect {
  enum class Sign {
    extension,   ///< Of the file's name.
    first_line,  ///< As it is written.
    headings,    ///< All must be there, in any order.
    cells,       ///< From the first column on, in nearly all rows.
  };
  enum class Cells {
    plain,
    own,         ///< This program wrote them, so `NA` is a name.
    curated,     ///< Quotes mean nothing. An interactor without a name is blank, `-` or `UNKNOWN`.
    prefixed,    ///< Likewise, and names are lists of `database:value`.
    mitab,       ///< Likewise, and so is every other cell.
    edge_names,  ///< One column holds `source (interaction) target`.
    two_sides,   ///< Each column numbers its own nodes from 1.
  };

  std::string name;
  TableKind kind;
  Sign sign;
  std::string patterns;
  /// As for --columns, but with patterns. A role whose column is absent is unused.
  std::string roles = {};
  Cells cells = Cells::plain;
  std::string unless = {};  ///< `COLUMN=PATTERN`, for rows to leave out; with `=!`, for those to keep.
  char list = 0;            ///< Separates the genes in one cell.
};

/// Of several that fit a file, the first is meant.
std::span<const Dialect> dialects();

}  // namespace stratawalk::reading
