// A header is told by its words: the user's, a dialect's, or the usual ones of its kind of table. Failing
// those, it is told by the values below it.
#include "host/io/text/table_head.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

namespace stratawalk::reading {
namespace {

using Sign = Dialect::Sign;
using SavedRows = std::span<const SavedRow>;

constexpr std::size_t kSampleRows = 400;
constexpr std::size_t kMostTitleRows = 50;

bool fits_cells(std::string_view patterns, SavedRows rows) {
  const std::vector<std::string_view> cells = split(patterns, ',');
  std::size_t misfits = 0;
  for (const SavedRow& row : rows) {
    std::size_t at = 0;
    while (at < cells.size() && matches(cells[at], row.at(at))) ++at;
    if (at < cells.size() && ++misfits > rows.size() / 10) return false;
  }
  return !rows.empty();
}

bool heads_numbers(SavedRows rows) {
  constexpr std::size_t kMostColumnsTried = 50;
  if (has_number(rows[0]) || ends_in_dictionary(rows[0])) return false;
  for (std::size_t column = 0; column < std::min(rows[0].fields.size(), kMostColumnsTried); ++column) {
    // Where nodes stand, `007` and `1e5` are names.
    const auto has_count = [&](const SavedRow& row) {
      return parse_count(row.at(column)) && (row.at(column) == "0" || !row.at(column).starts_with('0'));
    };
    if (rows.size() < 2 || !looks_numeric(rows[rows.size() / 2].at(column))) continue;
    const ColumnValues values(rows.subspan(1), column);
    const bool measured = column >= 2 || (values.only_numbers() && values.fractions > values.whole);
    if (values.numeric() && (measured || std::ranges::all_of(rows.subspan(1), has_count))) return true;
  }
  return false;
}

// R's write.table puts no heading over its row names.
bool lacks_first_heading(const SavedRow& header, SavedRows data, char separator) {
  const auto is_wider = [&](const SavedRow& row) { return row.fields.size() == header.fields.size() + 1; };
  if (data.empty() || header.fields.size() < 2 || !std::ranges::all_of(data, is_wider)) return false;
  const ColumnValues first(data, 0);
  constexpr std::size_t kNarrowestMatrix = 5;
  const auto names_column = [&](const SavedRow& row) {
    return std::ranges::count(header.fields, row.at(0)) == 1;
  };
  const bool matrix = header.fields.size() >= kNarrowestMatrix ||
                      (header.fields.size() == data.size() && std::ranges::all_of(data, names_column));
  return first.all_distinct() && (first.only_whole() || (matrix && separator != ','));
}

}  // namespace

bool has_number(const SavedRow& row) {
  return std::ranges::any_of(row.fields, looks_numeric);
}

TableHead::TableHead(const TextInput& text, HeadClues table_clues)
    : input(text), clues(std::move(table_clues)) {
  dialect = dialect_by(Sign::first_line);
  if (dialect == nullptr) dialect = dialect_by(Sign::extension);
  choose_syntax();
  data = rows_of(input.head(), kSampleRows);
  is_all = input.head_is_all() && data.size() < kSampleRows;
  if (data.empty()) return;
  width = usual_width(data);
  const auto is_single = [](const SavedRow& row) { return row.fields.size() == 1; };
  if (clues.kind == TableKind::sets && 2 * std::ranges::count_if(data, is_single) > std::ssize(data))
    width = 1;
  // Sets and maps that are known by their marks, and whose columns go by number, have no header to find.
  const bool is_headless =
      dialect != nullptr && clues.kind != TableKind::network && matches("set=*|from=*", dialect->roles);
  if (!is_headless) find_header();
  if (dialect == nullptr) dialect = dialect_by(Sign::headings, header);
  if (dialect == nullptr) dialect = dialect_by(Sign::cells);
  if (dialect == nullptr) return;

  if (is_curated() && !input.is_in_memory())
    syntax.quotes = syntax.separator != '\t' || input.head().text().starts_with('"');
  if (dialect->unless.empty()) return;
  const std::vector<std::string_view> unless = split(dialect->unless, '=');
  for (const std::size_t at : find_headings(header.fields, unless[0])) unless_column_ = at;
  unless_ = unless[1];
}

void TableHead::choose_syntax() {
  const std::string_view text = input.head().text();
  syntax.separator = input.is_in_memory() ? '\t' : detect_separator(input.head());
  syntax.comments = !input.is_in_memory();
  syntax.remarks = text.starts_with('!');
  if (clues.kind != TableKind::sets || input.is_in_memory()) return;
  // GMT has no quotes and no comments, but R's write.table quotes every field.
  if (input.has_extension(".gmt")) syntax = {'\t', text.starts_with('"'), false};
  // A line of a set may hold one name, so a separator that few lines have is still the separator.
  const std::vector<SavedRow> words = first_rows(input.head(), {' '}, kSampleRows);
  for (const char separator : {'\t', ';', ','}) {
    if (syntax.separator != ' ' || (separator != '\t' && usual_width(words) > 1)) continue;
    if (usual_width(first_rows(input.head(), {separator}, kSampleRows)) > 1) syntax.separator = separator;
  }
}

std::vector<SavedRow> TableHead::rows_of(const Chunk& chunk, std::size_t most) const {
  std::vector<SavedRow> saved;
  for (Rows rows(chunk, syntax); saved.size() < most && rows.next();) {
    SavedRow& row = saved.emplace_back(SavedRow{rows.line(), {rows.fields().begin(), rows.fields().end()}});
    for (std::string& field : row.fields) {
      // Lists that are copied from a web page end their names in a space that does not break.
      constexpr std::string_view kNoBreakSpace = "\u00A0";
      if (clues.kind == TableKind::sets && field.ends_with(kNoBreakSpace))
        field.resize(field.size() - kNoBreakSpace.size());
    }
    const std::string_view whole = trimmed(rows.text());
    if (row.fields.size() > 1 && syntax.separator != '\t' && clues.is_known(whole))
      row.fields = {std::string(whole)};
  }
  return saved;
}

const Dialect* TableHead::dialect_by(Sign sign, const SavedRow& row) const {
  std::string_view text = input.head().text();
  const std::string_view first_line = take_line(text);
  const std::vector<std::string> words = plain_words(row.fields);
  const auto is_heading = [&](std::string_view patterns) {
    return std::ranges::any_of(words, [&](const std::string& word) { return matches(patterns, word); });
  };
  for (const Dialect& one : dialects()) {
    // A table of another kind is a likely mistake where a network is wanted, and should be refused by name.
    const bool is_wanted =
        one.kind == clues.kind || (clues.kind == TableKind::network && sign != Sign::cells);
    if (one.sign != sign || !is_wanted) continue;
    if (sign == Sign::extension    ? input.has_extension(one.patterns)
        : sign == Sign::first_line ? matches(one.patterns, first_line)
        : sign == Sign::headings   ? std::ranges::all_of(split(one.patterns, ','), is_heading)
                                   : fits_cells(one.patterns, data))
      return &one;
  }
  return nullptr;
}

bool TableHead::is_named_by_user(const SavedRow& row) const {
  bool named = false;
  for (const auto& entry : clues.choice.columns) {
    if (parse_count(entry.second) || entry.second == kNoColumn) continue;
    if (!find_column(row.fields, entry.second)) return false;
    named = true;
  }
  return named;
}

bool TableHead::holds_known(const SavedRow& row) const {
  return std::ranges::any_of(row.fields, clues.is_known);
}

void TableHead::find_header() {
  const bool in_columns = dialect != nullptr && dialect->roles.starts_with("sets");
  const std::optional<std::size_t> named = input.is_in_memory() || in_columns ? 0 : named_header();
  std::size_t first = named.value_or(0);
  const bool found = named || header_by_values(first);
  titles.assign(data.begin(), data.begin() + first);
  data.erase(data.begin(), data.begin() + first);

  const std::optional<SavedRow> commented = commented_header(data[0].line);
  if (commented && (!named || plain_word(data[0].at(0)).size() <= 2)) {
    header = *commented;
    header_is_sure = true;
  } else if (found) {
    promote_first_row();
    header_is_sure = row_names || input.is_in_memory() || is_named_by_user(header);
  }
}

std::optional<std::size_t> TableHead::named_header() const {
  const auto filled = [](const SavedRow& row) {
    return row.fields.size() - std::count(row.fields.begin() + 1, row.fields.end(), "");
  };
  bool below_data = false;
  for (std::size_t at = 0; at < std::min(data.size(), kMostTitleRows); ++at) {
    const SavedRows rows = SavedRows(data).subspan(at);
    if (is_named_by_user(rows[0])) return at;
    const bool is_set_off = at > 0 && rows[0].line > data[at - 1].line + 1 && rows[0].at(0).size() > 2;
    if ((!below_data || is_set_off) && dialect_by(Sign::headings, rows[0]) != nullptr) return at;
    const Headings verdict = clues.names_columns(rows, width);
    // A row that groups the headings below it leaves some of their columns blank.
    if (verdict != Headings::no && rows.size() > 1 && filled(rows[0]) < filled(rows[1]) &&
        clues.names_columns(rows.subspan(1), width) != Headings::no)
      continue;
    if (verdict == Headings::surely) return at;
    if (holds_known(rows[0])) break;
    if (verdict == Headings::perhaps && (!below_data || is_set_off)) return at;
    below_data |= !matches("Table|Supplementary", rows[0].at(0)) && rows[0].fields.size() == width &&
                  filled(rows[0]) > width / 2;
  }
  return std::nullopt;
}

// Lines of sets differ in length, so there a title is a row with nothing that looks like the names below.
std::size_t TableHead::rows_above_names() const {
  std::set<Look> of_names = {Look::symbol};
  if (width == 1) of_names = {Look::symbol, Look::word, Look::code, Look::whole};
  bool any_known = false;
  const SavedRows rows = SavedRows(data).first(std::min(data.size(), 2 * kMostTitleRows));
  const SavedRows lower = rows.subspan(rows.size() / 2);
  for (std::size_t column = 0; column < std::min<std::size_t>(width, kMostTitleRows); ++column) {
    const ColumnValues values(rows, column);
    const auto known = std::ranges::find_if(values.distinct, clues.is_known);
    any_known |= known != values.distinct.end();
    if (known != values.distinct.end()) of_names.insert({look_of(*known), values.usual_look});
  }
  for (std::size_t column = 0; !any_known && column < width; ++column)
    of_names.insert(ColumnValues(lower, column).usual_look);
  const auto first = std::ranges::find_if(data, [&](const SavedRow& row) {
    // In a list, spaces split no row, and words that look like names do not make a sentence a list of them.
    if (width == 1 && syntax.separator == ' ' && row.fields.size() > 1 && !holds_known(row))
      return std::ranges::none_of(row.fields,
                                  [](const std::string& cell) { return look_of(cell) == Look::word; });
    return holds_known(row) || (row.fields.size() == width && has_number(row)) ||
           std::ranges::any_of(row.fields,
                               [&](const std::string& cell) { return of_names.contains(look_of(cell)); });
  });
  return first - data.begin();
}

// Sets `first` to the first row below the titles, and tells whether that is a header.
bool TableHead::header_by_values(std::size_t& first) const {
  const bool of_sets = clues.kind == TableKind::sets;
  const auto is_table_row = [&](const SavedRow& row) {
    if (ends_in_dictionary(row)) return true;
    return syntax.separator == ' ' ? row.fields.size() == width : row.fields.size() >= width;
  };
  first = of_sets ? rows_above_names() : std::ranges::find_if(data, is_table_row) - data.begin();
  if (first >= std::min(data.size(), kMostTitleRows)) first = 0;
  const SavedRows rows = SavedRows(data).subspan(first);
  if (first > 0) {
    const SavedRow& above = data[first - 1];
    const auto fits_below = [&](const SavedRow& row) { return row.fields.size() <= above.fields.size(); };
    const bool over_row_names = above.line + 1 == rows[0].line &&
                                lacks_first_heading(above, rows, syntax.separator) &&
                                (syntax.separator != ' ' || !ColumnValues(rows, 0).only_whole() ||
                                 input.head().text().starts_with('"'));
    if (over_row_names ||
        (of_sets && width > 1 && is_table_row(above) && std::ranges::all_of(rows, fits_below))) {
      // GMX describes its sets below their names.
      first -= first > 1 && std::ranges::count(above.fields, "na") == std::ssize(above.fields) ? 2 : 1;
      return true;
    }
  }
  const ColumnValues below_corner(rows.subspan(1), 0);
  // pandas numbers the columns that have no names.
  const bool over_names = below_corner.only_words() && ColumnValues(rows.subspan(1), 1).only_words();
  const bool over_known = of_sets && rows.size() > 1 && holds_known(rows[1]) && !clues.is_known("0");
  if (rows[0].at(0) == "0" && rows[0].at(1) == "1" && (over_names || over_known)) return true;
  if (rows[0].at(0).empty() && !below_corner.empty() && below_corner.all_distinct()) return true;
  return !holds_known(rows[0]) && heads_numbers(rows);
}

// A header written as a comment, as by STRING, BioGRID and SNAP. Comments also declare direction.
std::optional<SavedRow> TableHead::commented_header(std::uint64_t line) {
  std::optional<SavedRow> found;
  std::string_view text = input.head().text();
  for (std::uint64_t number = 1; number < line && !text.empty(); ++number) {
    std::string_view comment = trimmed(take_line(text));
    if (!comment.starts_with('#') && !comment.starts_with('%')) continue;
    comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of("#% ")));
    declares_directed |= matches("directed*|asym *", lowered(comment));
    const Chunk chunk{std::string(comment) + '\n' + std::string(kPadding, '\0'), comment.size() + 1, number};
    for (const char separator : {' ', syntax.separator}) {
      // Any sentence has words that could head a set's or a map's columns.
      const bool may_be_prose = clues.kind != TableKind::network && clues.kind != TableKind::matrix;
      if (separator == ' ' && (may_be_prose || (clues.kind == TableKind::matrix && syntax.separator != ' ')))
        continue;
      std::vector<SavedRow> rows = first_rows(chunk, {separator}, 1);
      if (rows.empty() || rows[0].fields.size() < width ||
          (separator == ' ' && rows[0].fields.size() > width))
        continue;
      rows.push_back(data[0]);
      if (is_named_by_user(rows[0]) || dialect_by(Sign::headings, rows[0]) != nullptr ||
          (width > 1 && clues.names_columns(rows, width) != Headings::no))
        found = rows[0];
    }
  }
  return found;
}

void TableHead::promote_first_row() {
  header = std::move(data[0]);
  data.erase(data.begin());
  if (data.empty()) return;
  if (width > 1) width = usual_width(data);
  // An edge table with a stray field must be refused, not shifted.
  const bool is_short = clues.kind == TableKind::network
                            ? lacks_first_heading(header, data, syntax.separator)
                            : header.fields.size() + 1 == width && !header.at(0).empty() &&
                                  (syntax.separator != ',' || clues.kind >= TableKind::matrix);
  if (is_short && !input.is_in_memory()) header.fields.insert(header.fields.begin(), "");
  const std::size_t fewest = clues.kind == TableKind::network ? 3 : 2;
  row_names = header.fields.size() >= fewest && is_one_of(plain_word(header.fields[0]), {"", "unnamed0"}) &&
              !ColumnValues(data, 0).empty();
}

std::string TableHead::format() const {
  if (dialect != nullptr) return dialect->name;
  return input.is_in_memory() ? "table" : fmt::format("{}-separated table", separator_name(syntax.separator));
}

std::string TableHead::name_of(std::size_t column) const {
  return header.at(column).empty() ? fmt::format("column {}", column + 1) : shown(header.at(column));
}

std::string TableHead::columns_offered() const {
  return has_header() ? fmt::format("only these: {}", fmt::join(header.fields, ", "))
                      : counted(width, "column") + " and no header";
}

Columns TableHead::columns(Role role) const {
  Columns found;
  for (const auto& entry : clues.choice.columns) {
    if (entry.first != role || entry.second == kNoColumn) continue;
    found.push_back(find_column(header.fields, entry.second).value_or(column_count()));
    if (found.back() < column_count() || role == Role::genes) continue;
    input.fail(fmt::format(
        "‹columns› asks for column {}, but the file has {}{}", shown(entry.second), columns_offered(),
        clues.choice.for_all && !clues.only_file ? "; if it is for another, put FILE: before it" : ""));
  }
  if (clues.choice[role] || clues.choice.complete || dialect == nullptr || dialect->roles.empty())
    return found;
  const std::optional<std::string> patterns = ColumnChoice::parse(dialect->roles, dialect->kind)[role];
  if (patterns) found = find_headings(header.fields, *patterns);
  std::erase_if(found, [&](std::size_t at) { return at >= column_count() && role != Role::genes; });
  return found;
}

std::optional<std::size_t> TableHead::column(Role role) const {
  const Columns all = columns(role);
  return all.empty() ? std::nullopt : std::optional(all[0]);
}

void TableHead::ask(std::string_view problem, const std::vector<Reading>& readings,
                    std::uint64_t line) const {
  constexpr std::size_t kRowsShown = 3, kLongestShown = 140;
  std::string message = fmt::format("{}. The table starts:", problem);
  std::vector<SavedRow> rows(data.begin(), data.begin() + std::min(data.size(), kRowsShown));
  if (has_header()) rows.insert(rows.begin(), header);
  for (const SavedRow& row : rows) {
    const std::string text =
        json_string(fmt::to_string(fmt::join(row.fields, " | ")).substr(0, kLongestShown));
    message += "\n    " + text.substr(1, text.size() - 2);
  }
  message += "\nSay which is meant:";
  const std::string file = clues.only_file ? "" : (input.path() == "-" ? "stdin" : input.path()) + ':';
  std::size_t longest = 0;
  for (const Reading& reading : readings) longest = std::max(longest, reading.roles.size());
  for (const Reading& reading : readings)
    message += fmt::format("\n    ‹columns› {}{:<{}}  for {}", file, reading.roles, longest, reading.meaning);
  input.fail(std::max(line, data[0].line), message);
}

}  // namespace stratawalk::reading
