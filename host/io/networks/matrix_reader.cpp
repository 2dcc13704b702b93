// Adjacency matrices as tables, with or without names for their rows and columns.
#include <fmt/format.h>

#include <unordered_map>

#include "host/io/networks/formats.hpp"

namespace stratawalk::reading {
namespace {

constexpr std::size_t kWidestEdgeTable = 4;

// What R's read.csv makes of a name in a header: `1` gives X1, and `IL-6` gives IL.6.
std::string r_column_name(std::string_view name) {
  std::string mangled(name);
  for (char& c : mangled) c = plain_word({&c, 1}).empty() && c != '_' ? '.' : c;
  return !name.empty() && is_digit(name[0]) ? 'X' + mangled : mangled;
}

bool is_cell(std::string_view text) {
  return is_missing(text) || parse_number(text);
}

// A few cells may be wrong: such a matrix must be refused as one, not read as a table of edges.
bool has_cells_from(std::span<const SavedRow> rows, std::size_t first) {
  constexpr std::size_t kRowsTried = 10;
  rows = rows.first(std::min(rows.size(), kRowsTried));
  for (std::size_t column = first; rows.size() > 1 && column < rows[0].fields.size(); ++column) {
    if (std::ranges::none_of(rows, [&](const SavedRow& row) { return is_cell(row.at(column)); }))
      return false;
  }
  return std::ranges::all_of(rows, [&](const SavedRow& row) {
    const auto cells = std::span(row.fields).subspan(std::min(first, row.fields.size()));
    return is_cell(row.at(first)) &&
           static_cast<std::size_t>(std::ranges::count_if(cells, is_cell)) >= cells.size() - cells.size() / 5;
  });
}

// The first rows are named as the first columns are.
bool names_agree(const SavedRow& header, std::span<const SavedRow> rows) {
  if (rows.empty() || header.fields.size() < 3 || rows.size() >= header.fields.size()) return false;
  const std::unordered_set<std::string_view> columns(header.fields.begin() + 1, header.fields.end());
  return ColumnValues(rows, 0).all_distinct() && std::ranges::all_of(rows, [&](const SavedRow& row) {
           return columns.contains(row.at(0)) || columns.contains(r_column_name(row.at(0)));
         });
}

bool is_small_bare_matrix(std::span<const SavedRow> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].fields.size() != rows.size() || parse_number(rows[i].at(i)) != 0.0) return false;
    for (std::size_t j = 0; j < i; ++j) {
      if (rows[i].at(j) != rows[j].at(i)) return false;
    }
  }
  return rows.size() > 2;
}

bool first_row_names_columns(const TableHead& head) {
  const std::span<const SavedRow> rest = std::span(head.data).subspan(1);
  return head.header.fields.empty() && !parse_number(head.data[0].at(0)) && names_agree(head.data[0], rest) &&
         has_cells_from(rest, 1);
}

class MatrixReader {
 public:
  MatrixReader(FileReading& file, TableHead head) : file_(file), head_(std::move(head)), sink_(file) {
    if (first_row_names_columns(head_)) head_.promote_first_row();
    const std::vector<std::string>& header = head_.header.fields;
    named_rows_ =
        head_.row_names || names_agree(head_.header, head_.data) || ColumnValues(head_.data, 0).words > 0;
    const std::size_t skipped = named_rows_ ? 1 : 0;
    size_ = (header.empty() ? head_.width : header.size()) - skipped;
    for (std::size_t i = 0; i < size_; ++i) {
      columns_.push_back(header.empty() ? std::to_string(i + 1) : header[i + skipped]);
      if (!position_.emplace(columns_.back(), i).second) {
        file.input.fail(head_.header.line, fmt::format("two columns of the matrix are named {}; give each "
                                                       "its own name",
                                                       shown(columns_.back())));
      }
      file.add_node(columns_.back(), head_.header.line);
    }
    row_names_.resize(size_);
  }

  void read() {
    file_.decimal_commas_expected = head_.syntax.separator == ';';
    for_each_row(file_.input, head_.syntax, [&](Fields fields, std::uint64_t line) {
      if (line >= head_.data[0].line) add_row(fields, line);
    });
    sink_.flush();
    if (rows_ != size_) refuse_shape(head_.data[0].line, counted(rows_, "row"));
    file_.close();
    if (named_rows_) file_.result.names = std::move(row_names_);
    file_.result.report.format = "adjacency matrix";
    file_.note(named_rows_                   ? "nodes named by its rows"
               : head_.header.fields.empty() ? "nodes numbered from 1"
                                             : "nodes named by its header");
  }

 private:
  // Columns go by the rows' names where R has altered or replaced their own.
  std::size_t column_of(std::string_view name, std::uint64_t line) {
    auto found = position_.find(std::string(name));
    if (found == position_.end()) found = position_.find(r_column_name(name));
    const bool placeholder =
        head_.header.fields.empty() || lowered(columns_[rows_]) == fmt::format("v{}", rows_ + 1);
    if (found == position_.end() && !placeholder) {
      refuse_shape(line, fmt::format("a row named {}, which no column is", shown(name)));
    }
    const std::size_t column = placeholder ? rows_ : found->second;
    if (const char* problem = name_problem(name))
      file_.input.fail(line, fmt::format("the row's name {}", problem));
    if (!seen_.emplace(name).second || !row_names_[column].empty()) {
      refuse_shape(line, fmt::format("two rows named {}", shown(name)));
    }
    row_names_[column] = name;
    return column;
  }

  void add_row(Fields fields, std::uint64_t line) {
    if (rows_ == size_) refuse_shape(line, "more rows than that");
    const std::size_t row = named_rows_ ? column_of(fields[0], line) : rows_;
    ++rows_;
    if (named_rows_) fields = fields.subspan(1);
    if (fields.size() > size_) refuse_shape(line, "a row of " + counted(fields.size(), "value"));
    for (std::size_t column = 0; column < fields.size(); ++column) {
      const std::string_view cell = fields[column];
      // A triangle left blank or NA is the usual way to give each pair once.
      if (cell == "0" || cell == "0.0" || is_missing(cell) || column == row) continue;
      if (cell[0] == '0' && parse_number(cell) == 0.0) continue;
      if (!file_.settings.weights.needs_values() && parse_number(cell).value_or(0) == 0) continue;
      sink_.add_copy({columns_[row], columns_[column], cell}, line);
    }
  }

  [[noreturn]] void refuse_shape(std::uint64_t line, std::string_view found) const {
    file_.input.fail(line,
                     fmt::format("this looks like a matrix of {}, but it has {}; an adjacency matrix has "
                                 "the same nodes down and across. If it is a table of edges, use "
                                 "‹columns› source,target",
                                 counted(size_, "column"), found));
  }

  FileReading& file_;
  TableHead head_;
  EdgeSink sink_;
  bool named_rows_ = false;
  std::size_t size_ = 0;
  std::size_t rows_ = 0;
  std::vector<std::string> columns_;
  std::unordered_map<std::string, std::size_t> position_;
  std::unordered_set<std::string> seen_;
  std::vector<std::string> row_names_;
};

}  // namespace

bool is_expression(const TableHead& head) {
  const ColumnValues rows(head.data, 0);
  const auto names_row = [&](const std::string& name) { return rows.distinct.contains(name); };
  const std::size_t samples = ColumnValues(head.data, 1).only_words() ? 2 : 1;
  return head.has_header() && head.column_count() > samples + kWidestEdgeTable &&
         has_cells_from(head.data, samples) && (samples == 1 || rows.all_distinct()) && rows.fractions == 0 &&
         !head.header.at(samples).empty() && std::ranges::none_of(head.header.fields, names_row) &&
         head.data.size() + 1 != head.column_count() && !names_agree(head.header, head.data);
}

bool is_matrix(const TableHead& head) {
  if (head.data.empty() || !has_cells_from(std::span(head.data).subspan(1), 1)) return false;
  const Header header = head.header.fields;
  if (first_row_names_columns(head) || (names_agree(head.header, head.data) && has_cells_from(head.data, 1)))
    return true;
  const std::size_t columns = std::max(head.width, header.size()) - (head.row_names ? 1 : 0);
  if (!has_cells_from(head.data, 1)) return false;
  if (columns <= kWidestEdgeTable) {
    std::vector<SavedRow> cells = head.data;
    for (SavedRow& row : cells)
      row.fields.erase(row.fields.begin(), row.fields.begin() + (head.row_names ? 1 : 0));
    return head.is_all && is_small_bare_matrix(cells);
  }
  const std::optional<ColumnPair> ends = node_columns(header);
  return !ends || plain_word(header[ends->first]).size() <= 2;
}

void read_matrix(FileReading& file, TableHead head) {
  MatrixReader(file, std::move(head)).read();
}

}  // namespace stratawalk::reading
