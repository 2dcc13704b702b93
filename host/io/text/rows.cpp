#include "host/io/text/rows.hpp"

#include <bit>
#include <map>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace stratawalk::reading {
namespace {

constexpr std::size_t kRowsToTellSeparator = 100;
/// Shares of those rows.
constexpr double kHalf = 0.5, kNearlyAll = 0.9;

constexpr std::size_t kBlock = 64;
static_assert(kBlock <= kPadding);

// One bit for each byte of the block that is `a`, `b` or a line end. `info` takes a quarter longer with the
// plain loop, which is also what Highway 1.0 makes of this without a choice at run time.
std::uint64_t marks(const char* block, char a, char b) {
  std::uint64_t found = 0;
#ifdef __SSE2__
  for (std::size_t i = 0; i < kBlock; i += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
    const auto is = [&](char c) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)); };
    found |= static_cast<std::uint64_t>(_mm_movemask_epi8(is(a) | is(b) | is('\n'))) << i;
  }
#else
  for (std::size_t i = 0; i < kBlock; ++i) {
    found |= std::uint64_t{block[i] == a || block[i] == b || block[i] == '\n'} << i;
  }
#endif
  return found;
}

template <class Test>
double share(std::span<const SavedRow> rows, const Test& test) {
  return static_cast<double>(std::ranges::count_if(rows, test)) / std::max<double>(1, rows.size());
}

bool is_fraction(std::string_view text) {
  return parse_number(text) && text.find_first_of(".,") != std::string_view::npos;
}

}  // namespace

std::size_t Rows::find_stops(const char* from) {
  const char separator = syntax_.separator;
  const char other = separator == ' ' ? '\t' : '\r';
  std::size_t count = 0;
  for (const char* block = from; block < end_ && count + kBlock < stops_.size(); block += kBlock) {
    std::uint64_t found = marks(block, separator, other);
    if (end_ - block < static_cast<std::ptrdiff_t>(kBlock)) found &= (std::uint64_t{1} << (end_ - block)) - 1;
    // Writing a few too many is cheaper than a branch on each.
    do {
      for (int i = 0; i < 8; ++i, found &= found - 1) {
        stops_[count] = block + std::countr_zero(found | std::uint64_t{1} << 63);
        count += found != 0 ? 1 : 0;
      }
    } while (found != 0);
  }
  stop_count_ = count;
  return next_stop_ = 0;
}

bool Rows::ends_field(char c) const {
  return c == syntax_.separator || c == '\n' || (c == '\t' && syntax_.separator == ' ');
}

// Fails, and leaves the quote as a plain character, unless a closing one ends the field.
bool Rows::take_quoted(std::string_view& field) {
  const char other_escape = syntax_.separator == ' ' ? '\\' : '"';  // R's write.table writes \".
  const char* close = at_ + 1;
  std::uint64_t lines = 0;
  bool escapes = false;
  bool tabs = false;
  for (; close < end_; ++close) {
    lines += *close == '\n' ? 1 : 0;
    tabs |= *close == '\t';
    // Where quotes are optional, a stray one must not swallow the rows below.
    if (lines > 0 && (syntax_.separator == ' ' || (syntax_.separator == '\t' && tabs))) return false;
    const bool escape = (*close == '"' || *close == other_escape) && close[1] == '"';
    if (*close == '"' && !escape) break;
    escapes |= escape;
    close += escape ? 1 : 0;
  }
  const char* after = std::min(close + 1, end_ - 1);
  while (!ends_field(*after) && is_blank(*after)) ++after;
  if (close >= end_ || !ends_field(*after)) {
    if (lines == 0 || syntax_.separator == '\t') return false;
    // In CSV, a quote left open takes in its line's end, so that the field cannot pass for a name.
    field = {at_, std::find(at_, end_, '\n') + 1};
    at_ += field.size() - 1;
    return true;
  }

  field = {at_ + 1, close};
  if (escapes) {
    std::string& text = unescaped_.emplace_back();
    for (std::size_t i = 0; i < field.size(); ++i) {
      const bool escape = field[i] == '"' || field[i] == other_escape;
      if (escape && i + 1 < field.size() && field[i + 1] == '"') ++i;
      text += field[i];
    }
    text.append(kPadding, '\0');
    field = {text.data(), text.size() - kPadding};
  }
  at_ = after;
  last_line_ += lines;
  extra_lines_ += lines;
  return true;
}

void Rows::split_carefully() {
  const bool blanks = syntax_.separator == ' ';
  count_ = 0;
  for (std::size_t column = 0;; ++column, ++at_) {
    while (is_blank(*at_) && (blanks || *at_ != syntax_.separator)) ++at_;
    const bool comment = column == 0 ? *at_ == '#' || *at_ == '%' || (*at_ == '!' && syntax_.remarks)
                                     : blanks && column >= 2 && *at_ == '#';
    if (comment && syntax_.comments) {
      comments_ += column == 0 ? 1 : 0;
      while (*at_ != '\n') ++at_;
      break;
    }
    std::string_view field;
    if (*at_ != '"' || !syntax_.quotes || !take_quoted(field)) {
      const char* const begin = at_;
      while (!ends_field(*at_)) ++at_;
      const char* stop = at_;
      while (stop > begin && is_blank(stop[-1])) --stop;
      field = {begin, stop};
    }
    if (fields_.size() <= column) fields_.resize(2 * column + 1);
    fields_[column] = field;
    if (!field.empty()) count_ = column + 1;
    if (*at_ == '\n') break;
  }
  ++at_;
  // A long row may have moved the list of stops past its start, but never past its end.
  while (next_stop_ < stop_count_ && stops_[next_stop_] < at_) ++next_stop_;
}

bool ends_in_dictionary(const SavedRow& row) {
  const auto opens = [](const std::string& field) { return field.starts_with('{'); };
  return row.fields.size() > 2 && row.fields.back().ends_with('}') &&
         std::any_of(row.fields.begin() + 2, row.fields.end(), opens);
}

std::vector<SavedRow> first_rows(const Chunk& chunk, Syntax syntax, std::size_t most) {
  std::vector<SavedRow> saved;
  for (Rows rows(chunk, syntax); saved.size() < most && rows.next();) {
    saved.push_back({rows.line(), {rows.fields().begin(), rows.fields().end()}});
  }
  return saved;
}

std::size_t usual_width(std::span<const SavedRow> rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 1;
  for (const SavedRow& row : rows) {
    const std::size_t width = row.fields.size();
    if (width > 1 && ++counts[width] >= counts[usual]) usual = width;
  }
  return usual;
}

char detect_separator(const Chunk& head) {
  const std::vector<SavedRow> words = first_rows(head, {' '}, kRowsToTellSeparator);
  const std::size_t width = usual_width(words);
  const double even =
      share(words, [&](const SavedRow& row) { return width > 1 && row.fields.size() == width; });

  char best = ' ';
  double best_share = 0;
  std::vector<SavedRow> best_rows;
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (head.text().find(separator) == std::string_view::npos) continue;
    std::vector<SavedRow> rows = first_rows(head, {separator}, kRowsToTellSeparator);
    const double split = share(rows, [](const SavedRow& row) { return row.fields.size() > 1; });
    // Tabs are seldom there by accident, while the others also occur in names and notes.
    if (split <= best_share || (best == '\t' && best_share >= kHalf)) continue;
    best = separator;
    best_share = split;
    best_rows = std::move(rows);
  }
  if (best_share < kHalf && best_share <= even) return ' ';
  if (best != '\t' && share(words, ends_in_dictionary) > kHalf) return ' ';
  if (even < kNearlyAll) return best;
  const std::size_t best_width = usual_width(best_rows);
  const auto has_gap = [](const SavedRow& row) { return std::ranges::count(row.fields, "") > 0; };
  if (best == '\t' && even == 1 && std::ranges::any_of(best_rows, has_gap))
    return ' ';  // Tabs line names up.

  // Spaces split the rows evenly too. They win where `best` is part of a field: `a b 0,5`, `a b<tab>0.5`,
  // `sp|P04637 sp|Q00987`.
  const auto is_inside = [&](const SavedRow& row) {
    if (row.fields.size() != width) return false;
    if (best == '\t') return width == 3 && best_width == 2 && is_fraction(row.fields[2]);
    const auto holds = [&](const std::string& field) { return field.find(best) != std::string::npos; };
    const auto ends = [&](const std::string& field) {
      return field.starts_with(best) || field.ends_with(best);
    };
    if (std::ranges::any_of(row.fields, ends)) return false;
    if (best == '|') return holds(row.fields[0]) && holds(row.fields[1]);
    return best == ',' && width >= 3 && !holds(row.fields[0]) && !holds(row.fields[1]) &&
           is_fraction(row.fields[2]);
  };
  return share(words, is_inside) >= kHalf ? ' ' : best;
}

std::string_view separator_name(char separator) {
  constexpr std::string_view kNames[] = {"tab", "comma", "semicolon", "bar", "space"};
  return kNames[std::string_view("\t,;| ").find(separator)];
}

}  // namespace stratawalk::reading
