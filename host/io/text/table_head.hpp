// The top of any table: its separator, dialect, titles, header and first rows of data.
#pragma once

#include <functional>

#include "host/io/text/column_choice.hpp"
#include "host/io/text/column_names.hpp"
#include "host/io/text/column_values.hpp"
#include "host/io/text/dialects.hpp"

namespace stratawalk::reading {

/// Whether a row's words are headings. Where they only may be, a row of data must not stand above them.
enum class Headings { no, perhaps, surely };

/// What sets one kind of table apart, in the search for its header.
struct HeadClues {
  TableKind kind;
  /// Judges the first of some rows, in a table of so many columns.
  std::function<Headings(std::span<const SavedRow>, std::size_t)> names_columns;
  ColumnChoice choice = {};
  /// Names that the run has from elsewhere. A row that holds one is data.
  std::function<bool(std::string_view)> is_known = [](std::string_view) { return false; };
  bool only_file = false;  ///< So that --columns needs no file's name.
};

/// One way to read a table: a value of --columns, and what it means.
struct Reading {
  std::string roles;
  std::string meaning;
};

class TableHead {
 public:
  TableHead(const TextInput& text, HeadClues table_clues);

  /// Takes the first row of data for the header.
  void promote_first_row();
  /// Up to `most` rows of a chunk. A whole line that is a known name is one field, whatever it holds.
  std::vector<SavedRow> rows_of(const Chunk& chunk, std::size_t most) const;

  bool has_header() const { return !header.fields.empty(); }
  std::size_t column_count() const { return std::max(width, header.fields.size()); }
  Dialect::Cells cells() const { return dialect != nullptr ? dialect->cells : Dialect::Cells::plain; }
  bool is_curated() const { return cells() >= Dialect::Cells::curated && cells() <= Dialect::Cells::mitab; }
  /// Such as `STRING` or `comma-separated table`.
  std::string format() const;
  /// By its heading or else its number, for messages.
  std::string name_of(std::size_t column) const;
  /// What it has, for a message on a column that it lacks.
  std::string columns_offered() const;
  /// Those that the user gives this role, or else the dialect.
  Columns columns(Role role) const;
  std::optional<std::size_t> column(Role role) const;
  /// Whether the dialect says that this row states no fact.
  template <class Row>
  bool leaves_out(const Row& fields) const {
    if (unless_column_ >= fields.size()) return false;
    return unless_.starts_with('!') ? unless_.substr(1) != fields[unless_column_]
                                    : matches(unless_, fields[unless_column_]);
  }

  /// Refuses the table with its first rows, and the flag for each way to read it.
  [[noreturn]] void ask(std::string_view problem, const std::vector<Reading>& readings,
                        std::uint64_t line = 0) const;

  const TextInput& input;
  HeadClues clues;
  Syntax syntax;
  const Dialect* dialect = nullptr;  ///< In a search for a network, it may be of another kind.
  std::vector<SavedRow> titles;
  SavedRow header;                 ///< No fields where there is none. Lined up with the data.
  bool header_is_sure = false;     ///< It cannot be data, whatever the rest of the file holds.
  bool row_names = false;          ///< The first column is R's or pandas' row names.
  std::vector<SavedRow> data;      ///< The first rows.
  bool is_all = false;             ///< No more rows follow them.
  std::size_t width = 0;           ///< The usual number of fields in them.
  bool declares_directed = false;  ///< A comment says so, as in SNAP's and KONECT's files.

 private:
  void choose_syntax();
  void find_header();
  std::optional<std::size_t> named_header() const;
  bool header_by_values(std::size_t& first) const;
  std::optional<SavedRow> commented_header(std::uint64_t line);
  std::size_t rows_above_names() const;
  bool is_named_by_user(const SavedRow& row) const;
  bool holds_known(const SavedRow& row) const;
  const Dialect* dialect_by(Dialect::Sign sign, const SavedRow& row = {}) const;

  std::size_t unless_column_ = ~std::size_t{0};
  std::string_view unless_;
};

bool has_number(const SavedRow& row);

}  // namespace stratawalk::reading
