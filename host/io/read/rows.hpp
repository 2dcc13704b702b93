// Lines of text, split into fields.
#pragma once

#include <bit>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "host/io/read/text_input.hpp"
#include "host/io/read/words.hpp"

namespace stratawalk::reading {

using Fields = std::span<const std::string_view>;

/// The field at `column`, or nothing where the row is shorter.
inline std::string_view field_at(Fields fields, std::size_t column) {
  return column < fields.size() ? fields[column] : std::string_view("");
}

struct Dialect {
  char separator = ' ';  ///< A space stands for any run of spaces and tabs.
  bool quotes = true;
  bool comments = true;  ///< Lines that start with `#` or `%` are skipped.
};

/// Goes through the rows of a chunk, skipping comments and empty rows. Fields come without their quotes or
/// the blanks around them, and without the empty ones that end a row. Each is followed by `kPadding`
/// readable bytes, and lasts as long as the chunk and this object.
class Rows {
 public:
  Rows(const Chunk& chunk, Dialect dialect) : Rows(chunk.text(), chunk.first_line, dialect) {}
  /// `lines` are whole lines of a chunk.
  Rows(std::string_view lines, std::uint64_t first_line, Dialect dialect)
      : at_(lines.data()), end_(at_ + lines.size()), last_line_(first_line - 1), dialect_(dialect) {}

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
  /// The row as written, with its line end.
  std::string_view text() const { return {start_, at_}; }

 private:
  // One bit for each of the next 32 bytes that is a separator or a line end.
  std::uint32_t marks(const char* bytes) const {
    const char other = dialect_.separator == ' ' ? '\t' : '\r';
    std::uint32_t found = 0;
#ifdef __SSE2__
    for (int half = 0; half < 32; half += 16) {
      const __m128i block = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + half));
      const auto is = [&](char c) { return _mm_cmpeq_epi8(block, _mm_set1_epi8(c)); };
      found |= static_cast<std::uint32_t>(_mm_movemask_epi8(is(dialect_.separator) | is('\n') | is(other)))
               << half;
    }
#else
    for (int i = 0; i < 32; ++i) {
      found |= std::uint32_t{bytes[i] == dialect_.separator || bytes[i] == '\n' || bytes[i] == other} << i;
    }
#endif
    return found;
  }

  // The usual row, in which no field is empty or has a blank, a quote or a comment mark at an end.
  bool split_plain() {
    std::string_view* const fields = fields_.data();
    const std::size_t room = fields_.size();
    const char* field = at_;
    std::size_t count = 0;
    for (const char* block = at_;; block += 32) {
      for (std::uint32_t found = marks(block); found != 0; found &= found - 1) {
        const char* const stop = block + std::countr_zero(found);
        if (static_cast<unsigned char>(*field) <= '%' || stop == field ||
            static_cast<unsigned char>(stop[-1]) <= ' ') {
          return false;
        }
        if (count == room) return false;
        fields[count++] = {field, stop};
        field = stop + 1;
        if (*stop == '\n' || *stop == '\r') {
          at_ = field + (*stop == '\r' ? 1 : 0);
          count_ = count;
          return true;
        }
      }
    }
  }

  void split_carefully();
  bool take_quoted(std::string_view& field);
  bool ends_field(char c) const;

  const char* at_;
  const char* end_;
  const char* start_ = nullptr;
  std::uint64_t last_line_;
  Dialect dialect_;
  std::uint32_t extra_lines_ = 0;  // Line ends within the row's quotes.
  std::vector<std::string_view> fields_;
  std::size_t count_ = 0;
  std::deque<std::string> unescaped_;
};

/// A row that outlives its chunk.
struct SavedRow {
  std::uint64_t line = 0;
  std::vector<std::string> fields;

  std::string_view at(std::size_t column) const {
    return column < fields.size() ? fields[column] : std::string_view("");
  }
};

/// Up to `most` rows from the start of `chunk`.
std::vector<SavedRow> first_rows(const Chunk& chunk, Dialect dialect, std::size_t most);

/// The most common number of fields among the rows that have several; 1 where none has.
std::size_t usual_width(std::span<const SavedRow> rows);

/// The separator that splits most rows of `head`.
char detect_separator(const Chunk& head);

std::string_view separator_name(char separator);

/// Calls `visit(fields, line)` with each row of the file.
template <class Visit>
void for_each_row(TextInput& input, Dialect dialect, const Visit& visit) {
  for (Chunk chunk; input.next(chunk);) {
    for (Rows rows(chunk, dialect); rows.next();) visit(rows.fields(), rows.line());
  }
}

}  // namespace stratawalk::reading
