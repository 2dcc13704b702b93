#include "host/io/text/table_head.hpp"

#include "host/io/text/column_names.hpp"
#include "host/io/text/column_values.hpp"

namespace stratawalk::reading {
namespace {

constexpr std::size_t kSampleRows = 400;
constexpr std::size_t kMostTitleRows = 50;

// NetworkX's attributes, which take any number of words.
bool has_dictionary(const SavedRow& row) {
  return row.at(2).starts_with('{');
}

bool has_number(const SavedRow& row) {
  return std::ranges::any_of(row.fields, [](const std::string& field) { return looks_numeric(field); });
}

bool is_named_by(const ColumnChoice& choice, Header header) {
  bool named = false;
  for (const auto* column : {&choice.source, &choice.target, &choice.weight, &choice.layer}) {
    if (!*column || parse_count(**column)) continue;
    if (!find_column(header, **column)) return false;
    named = true;
  }
  return named;
}

// The comments above `line`, each without its marks, as the only line of a chunk.
std::vector<Chunk> comments_above(const Chunk& head, std::uint64_t line) {
  constexpr std::size_t kMostComments = 1000;
  std::vector<Chunk> comments;
  std::string_view text = head.text();
  for (std::uint64_t number = 1; number < line && !text.empty() && comments.size() < kMostComments;
       ++number) {
    std::string_view comment = trimmed(take_line(text));
    if (!comment.starts_with('#') && !comment.starts_with('%')) continue;
    comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of("#% ")));
    comments.push_back(
        {std::string(comment) + '\n' + std::string(kPadding, '\0'), comment.size() + 1, number});
  }
  return comments;
}

// A header written as a comment, as by STRING, BioGRID and SNAP.
std::optional<SavedRow> commented_header(std::span<const Chunk> comments, const TableHead& table,
                                         const ColumnChoice& choice) {
  for (auto comment = comments.rbegin(); comment != comments.rend(); ++comment) {
    for (const char separator : {table.dialect.separator, ' '}) {
      const std::vector<SavedRow> rows = first_rows(*comment, {separator}, 1);
      if (rows.empty() || has_number(rows[0])) continue;
      const Header names = rows[0].fields;
      const bool fits = separator == ' ' ? names.size() == table.width : names.size() >= table.width;
      if (fits && (node_columns(names) || is_named_by(choice, names))) return rows[0];
    }
  }
  return std::nullopt;
}

// In a network of small letters, `a b` is an edge.
bool is_small_letters(const SavedRow& row) {
  const auto is_letter = [](std::string_view text) {
    return text.size() == 1 && text[0] >= 'a' && text[0] <= 'z';
  };
  return is_letter(row.at(0)) && is_letter(row.at(1)) && !weight_column(row.fields) &&
         !layer_column(row.fields) && row.fields.size() < 4;
}

// The row that has the usual column names.
std::optional<std::size_t> named_header(std::span<const SavedRow> rows, std::size_t width,
                                        const ColumnChoice& choice) {
  bool below_edges = false;
  for (std::size_t i = 0; i < std::min(rows.size(), kMostTitleRows); ++i) {
    const Header names = rows[i].fields;
    if (is_named_by(choice, names)) return i;
    if (is_small_letters(rows[i]) && (i + 1 == rows.size() || is_small_letters(rows[i + 1]))) break;
    if (const std::optional<ColumnPair> ends = has_number(rows[i]) ? std::nullopt : node_columns(names)) {
      // Below rows that could be edges, `gene1 gene2` is more likely an edge too.
      const std::string first = plain_word(names[ends->first]);
      if (!below_edges || first == "source" || first == "from" || weight_column(names) ||
          (first.size() > 2 && rows[i].line > rows[i - 1].line + 1)) {
        return i;
      }
    }
    below_edges |= names.size() == width;
  }
  return std::nullopt;
}

bool heads_numbers(std::span<const SavedRow> rows) {
  constexpr std::size_t kMostColumnsTried = 50;
  if (has_number(rows[0]) || has_dictionary(rows[0])) return false;
  for (std::size_t column = 0; column < std::min(rows[0].fields.size(), kMostColumnsTried); ++column) {
    // Where nodes stand, `007` and `1e5` are names.
    const auto has_count = [&](const SavedRow& row) {
      return parse_count(row.at(column)) && (row.at(column) == "0" || !row.at(column).starts_with('0'));
    };
    const ColumnValues values(rows.subspan(1), column);
    const bool measured = column >= 2 || (values.only_numbers() && values.fractions > values.whole);
    if (values.numeric() && (measured || std::ranges::all_of(rows.subspan(1), has_count))) return true;
  }
  return false;
}

// R's write.table puts no heading over its row names.
bool lacks_first_heading(const SavedRow& header, std::span<const SavedRow> data, char separator) {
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

TableHead::TableHead(const TextInput& input, const ColumnChoice& choice) {
  dialect.separator = detect_separator(input.head());
  data = first_rows(input.head(), dialect, kSampleRows);
  if (data.empty()) return;
  width = usual_width(data);
  const auto is_table_row = [&](const SavedRow& row) {
    if (has_dictionary(row)) return true;
    return dialect.separator == ' ' ? row.fields.size() == width : row.fields.size() >= width;
  };
  const std::optional<std::size_t> named = named_header(data, width, choice);
  std::size_t first = named.value_or(std::ranges::find_if(data, is_table_row) - data.begin());
  if (first >= std::min(data.size(), kMostTitleRows)) first = 0;
  const bool short_header =
      !named && first > 0 &&
      lacks_first_heading(data[first - 1], std::span(data).subspan(first), dialect.separator) &&
      data[first - 1].line + 1 == data[first].line &&
      (dialect.separator != ' ' || !ColumnValues(std::span(data).subspan(first), 0).only_whole() ||
       input.head().text().starts_with('"'));
  if (short_header) --first;

  const std::vector<Chunk> comments = comments_above(input.head(), data[first].line);
  for (const Chunk& comment : comments) {
    const std::string text = lowered(comment.text());
    declares_directed |= text.starts_with("directed") || text.starts_with("asym ");
  }
  titles.assign(data.begin(), data.begin() + first);
  data.erase(data.begin(), data.begin() + first);

  const std::optional<SavedRow> commented = commented_header(comments, *this, choice);
  const bool corner = data[0].at(0).empty() && !ColumnValues(std::span(data).subspan(1), 0).empty() &&
                      ColumnValues(std::span(data).subspan(1), 0).all_distinct();
  if (commented && (!named || plain_word(data[0].at(0)).size() <= 2)) {
    header = *commented;
    header_is_sure = true;
  } else if (named || short_header || corner || heads_numbers(data)) {
    promote_first_row();
    header_is_sure = row_names || is_named_by(choice, header.fields);
  }
}

void TableHead::promote_first_row() {
  header = std::move(data[0]);
  data.erase(data.begin());
  if (data.empty()) return;
  if (lacks_first_heading(header, data, dialect.separator)) header.fields.insert(header.fields.begin(), "");
  row_names = header.fields.size() > 2 && is_one_of(plain_word(header.fields[0]), {"", "unnamed0"}) &&
              !ColumnValues(data, 0).empty();
  width = usual_width(data);
}

}  // namespace stratawalk::reading
