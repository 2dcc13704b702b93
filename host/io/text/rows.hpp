// Lines of text, split into fields.
#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/core/words.hpp"
#include "host/io/text/text_input.hpp"

namespace stratawalk::reading {

using Fields = std::span<const std::string_view>;

/// The field at `column`, or nothing where the row is shorter.
inline std::string_view field_at(Fields fields, std::size_t column) {
  return column < fields.size() ? fields[column] : std::string_view("");
}

struct Syntax {
  char separator = ' ';  ///< A space stands for any run of spaces and tabs.
  bool quotes = true;
  bool comments = true;  ///< Lines that start with `#` or `%` are skipped.
  bool remarks = false;  ///< So are those that start with `!`, as in GAF and GEO's files.
};

/// Goes through the rows of a chunk, skipping comments and empty rows. Fields come without their quotes or
/// the blanks around them, and without the empty ones that end a row. Each is followed by `kPadding`
/// readable bytes, and lasts as long as the chunk and this object.
class Rows {
 public:
  Rows(const Chunk& chunk, Syntax syntax) : Rows(chunk.text(), chunk.first_line, syntax) {}
  /// `lines` are whole lines of a chunk.
  Rows(std::string_view lines, std::uint64_t first_line, Syntax syntax)
      : at_(lines.data()), end_(at_ + lines.size()), last_line_(first_line - 1), syntax_(syntax) {}

  bool next() {
    while (at_ < end_) {
      ++last_line_;
      extra_lines_ = 0;
      start_ = at_;
      if (!split_plain()) split_carefully();
      if (count_ > 0) return true;
    }
    return false;
  }

  Fields fields() const { return {fields_.data(), count_}; }
  std::uint64_t line() const { return last_line_ - extra_lines_; }
  /// How many comments have been skipped.
  std::uint64_t comments() const { return comments_; }
  /// The row as written, with its line end.
  std::string_view text() const { return {start_, at_}; }

 private:
  // The usual row, in which no field is empty or has a blank, a quote or a comment mark at an end.
  bool split_plain() {
    std::string_view* const fields = fields_.data();
    const std::size_t room = fields_.size();
    const char* field = at_;
    for (std::size_t count = 0, next = next_stop_; count < room;) {
      if (next == stop_count_) next = find_stops(field);
      const char* const stop = stops_[next++];
      if (static_cast<unsigned char>(*field) <= '%' || stop == field ||
          static_cast<unsigned char>(stop[-1]) <= ' ')
        break;
      fields[count++] = {field, stop};
      field = stop + 1;
      if (*stop != '\n' && *stop != '\r') continue;
      if (*stop == '\r') {
        next += next < stop_count_ ? 1 : 0;
        ++field;
      }
      at_ = field;
      count_ = count;
      next_stop_ = next;
      return true;
    }
    return false;
  }

  // Lists the next few hundred separators and line ends at once, so that no row waits for the one before.
  // Returns the position of the first.
  std::size_t find_stops(const char* from);
  void split_carefully();
  bool take_quoted(std::string_view& field);
  bool ends_field(char c) const;

  const char* at_;
  const char* end_;
  const char* start_ = nullptr;
  std::uint64_t last_line_;
  Syntax syntax_;
  std::uint32_t extra_lines_ = 0;  // Line ends within the row's quotes.
  std::vector<std::string_view> fields_;
  std::size_t count_ = 0;
  std::uint64_t comments_ = 0;
  std::list<std::string> unescaped_;
  std::array<const char*, 256> stops_;
  std::size_t next_stop_ = 0;
  std::size_t stop_count_ = 0;
};

/// A row that outlives its chunk.
struct SavedRow {
  std::uint64_t line = 0;
  std::vector<std::string> fields;

  std::string_view at(std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view("");
  }
};

/// As NetworkX writes an edge's attributes.
bool ends_in_dictionary(const SavedRow& row);

/// Up to `most` rows from the start of `chunk`.
std::vector<SavedRow> first_rows(const Chunk& chunk, Syntax syntax, std::size_t most);

/// The most common number of fields among the rows that have several; 1 where none has.
std::size_t usual_width(std::span<const SavedRow> rows);

/// The separator that splits most rows of `head`.
char detect_separator(const Chunk& head);

std::string_view separator_name(char separator);

/// Calls `visit(fields, line)` with each row of the file.
template <class Visit>
void for_each_row(TextInput& input, Syntax syntax, const Visit& visit) {
  for (Chunk chunk; input.next(chunk);) {
    for (Rows rows(chunk, syntax); rows.next();) visit(rows.fields(), rows.line());
  }
}

}  // namespace stratawalk::reading
