#include "host/coexpress/expression_layout.hpp"

#include <fmt/format.h>

#include "host/io/text/column_choice.hpp"

namespace stratawalk::coexpression {
namespace {

using namespace reading;

constexpr std::size_t kRowsLookedAt = 300;

bool is_number(std::string_view cell) {
  return !is_absent(cell) && looks_numeric(cell);
}

bool is_text(std::string_view cell) {
  return !is_absent(cell) && !looks_numeric(cell);
}

bool is_remark_row(const SavedRow& row) {
  const std::string_view first = row.at(0);
  return is_remark({&first, 1});
}

// Columns that describe a gene, though they may hold numbers.
bool describes_gene(std::string_view heading) {
  const std::string word = plain_word(heading);
  return contains(word, "entrez") || word.ends_with("length") || word.ends_with("geneid") ||
         is_one_of(word, {"chr", "chrom", "chromosome", "chromosomename", "seqnames", "start", "end", "stop",
                          "startposition", "endposition", "strand", "width", "description", "id", "basemean",
                          "gc", "gccontent"});
}

bool names_the_names(std::string_view heading) {
  const std::string word = plain_word(heading);
  const auto has = [&](std::string_view part) { return contains(word, part); };
  return word.empty() || word == "unnamed0" ||
         (std::ranges::none_of(word, is_digit) &&
          std::ranges::any_of(
              std::initializer_list<std::string_view>{"gene", "symbol", "name", "probe", "feature", "ensembl",
                                                      "sample", "transcript", "idref"},
              has)) ||
         word == "id";
}

// Samples may be numbered, so a row of numbers is a header too if its first cell says so, or if it counts.
bool is_header(const SavedRow& row, const SavedRow& below) {
  std::size_t over_numbers = 0;
  std::size_t texts = 0;
  bool counts_up = row.fields.size() > 3;
  for (std::size_t column = 1; column < row.fields.size(); ++column) {
    over_numbers += is_text(below.at(column)) ? 0 : 1;
    texts += !is_text(below.at(column)) && is_text(row.at(column)) ? 1 : 0;
    counts_up = counts_up && parse_count(row.at(column)) == parse_count(row.at(1)).value_or(0) + column - 1;
  }
  return 2 * texts >= over_numbers || names_the_names(row.at(0)) || counts_up;
}

bool numbers_its_rows(std::span<const SavedRow> rows) {
  const std::uint64_t first = parse_count(rows[0].at(0)).value_or(2);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (parse_count(rows[at].at(0)) != first + at) return false;
  }
  return first <= 1;
}

class LayoutFinder {
 public:
  explicit LayoutFinder(const TextInput& input) : input_(input) {
    layout_.dialect = {detect_separator(input.head()), true, false};
    rows_ = first_rows(input.head(), layout_.dialect, kRowsLookedAt);
  }

  ExpressionLayout find(const std::string& gene_column) {
    if (is_one_of(rows_.empty() ? "" : rows_[0].at(0), {"#1.2", "#1.3"})) {
      take_gct_header();
    } else {
      take_header();
    }
    if (rows_.empty()) input_.fail("there is a header but no genes; check the step that wrote the file");
    layout_.first_line = rows_[0].line;
    layout_.name_column = gene_column.empty() ? likely_name_column() : column_named(gene_column);
    choose_value_columns();
    return std::move(layout_);
  }

 private:
  // Its second line counts rows, samples and, from version 1.3, the columns and rows that describe them.
  void take_gct_header() {
    if (rows_.size() < 3)
      input_.fail("a GCT file has a version, its sizes and a header; this one ends early");
    const std::size_t sample_rows = parse_count(rows_[1].at(3)).value_or(0);
    described_columns_ = 1 + parse_count(rows_[1].at(2)).value_or(1);
    layout_.headings = rows_[2].fields;
    rows_.erase(rows_.begin(), rows_.begin() + 3 + std::min(sample_rows, rows_.size() - 3));
  }

  void take_header() {
    const std::vector<SavedRow> with_remarks = rows_;
    std::erase_if(rows_, is_remark_row);
    const std::size_t width = usual_width(rows_);
    if (width < 3) {
      input_.fail(
          "expected a gene's name and three samples or more on each line; join the samples into one table");
    }
    // Titles are narrow, and hold no values.
    const auto is_wide = [&](const SavedRow& row) {
      return row.fields.size() + 1 >= width || std::ranges::count_if(row.fields, is_number) > 1;
    };
    rows_.erase(rows_.begin(), std::ranges::find_if(rows_, is_wide));
    const SavedRow& below = rows_[std::min<std::size_t>(1, rows_.size() - 1)];
    // R leaves out the heading over its row names.
    const bool no_corner = rows_[0].fields.size() + 1 == width && !rows_[0].at(0).empty();
    if (is_header(rows_[0], below) || (no_corner && is_number(rows_[0].at(0)) && !is_number(below.at(0)))) {
      layout_.headings = rows_[0].fields;
      if (no_corner) layout_.headings.insert(layout_.headings.begin(), "");
      rows_.erase(rows_.begin());
      return;
    }
    for (const SavedRow& row : with_remarks) {
      if (row.line + 1 != rows_[0].line || !row.at(0).starts_with('#') || row.fields.size() != width)
        continue;
      layout_.headings = row.fields;
      return;
    }
    has_header_ = false;
    layout_.notes.push_back(fmt::format("no header: line {} is taken for values", rows_[0].line));
    for (std::size_t column = 1; column <= width; ++column)
      layout_.headings.push_back(fmt::format("column {}", column));
  }

  bool holds_text(std::size_t column) const {
    const auto count = [&](auto test) {
      return std::ranges::count_if(rows_, [&](const SavedRow& row) { return test(row.at(column)); });
    };
    return count(is_text) > count(is_number);
  }

  std::size_t likely_name_column() const {
    const std::vector<std::string>& headings = layout_.headings;
    const auto count = [&](auto test) {
      return static_cast<std::size_t>(std::ranges::count_if(rows_, test));
    };
    if (count([](const SavedRow& row) { return row.at(0).empty(); }) == rows_.size() && !holds_text(1)) {
      input_.fail(rows_[0].line, "the first column has no names; add the genes' names");
    }
    if (holds_text(0)) return 0;
    const bool unheaded = is_one_of(headings[0], {"", "X", "Unnamed: 0"});
    if (unheaded && (numbers_its_rows(rows_) || rows_[0].at(0).empty()) &&
        (holds_text(1) || describes_gene(headings[1])))
      return 1;
    // Entrez's identifiers are whole numbers.
    const bool whole =
        2 * count([](const SavedRow& row) { return parse_count(row.at(0)).has_value(); }) > rows_.size();
    if (whole && (unheaded || !has_header_ || names_the_names(headings[0]) || describes_gene(headings[0])))
      return 0;
    for (std::size_t column = 1; column < headings.size(); ++column) {
      if (holds_text(column) && names_the_names(headings[column])) return column;
    }
    input_.fail(
        rows_[0].line,
        "the first column holds values, not names; save the genes' names with the matrix, or say where "
        "they are with ‹gene_column›");
  }

  std::size_t column_named(const std::string& wanted) const {
    const std::optional<std::size_t> column = find_column(layout_.headings, wanted);
    if (!column || *column >= layout_.headings.size()) {
      input_.fail(fmt::format("‹gene_column› {}: there is no such column; the first are {}", wanted,
                              listed({0, 1, 2})));
    }
    return *column;
  }

  void choose_value_columns() {
    std::vector<std::size_t> skipped;
    for (std::size_t column = 0; column < layout_.headings.size(); ++column) {
      if (column == layout_.name_column) continue;
      const std::string& heading = layout_.headings[column];
      const auto is_empty = [&](const SavedRow& row) { return row.at(column).empty(); };
      const bool names = column == 0 && (names_the_names(heading) || heading == "X");
      const bool skip = column < described_columns_ || names || describes_gene(heading) ||
                        holds_text(column) || (heading.empty() && std::ranges::all_of(rows_, is_empty));
      (skip ? skipped : layout_.value_columns).push_back(column);
    }
    if (layout_.value_columns.empty()) {
      input_.fail(rows_[0].line,
                  "no column holds numbers; an expression matrix has a column for each sample");
    }
    if (skipped.empty()) return;
    layout_.notes.push_back(
        fmt::format("names are from {}; not samples: {}", listed({layout_.name_column}), listed(skipped)));
  }

  std::string listed(const std::vector<std::size_t>& columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) {
      if (column >= layout_.headings.size()) continue;
      const std::string& heading = layout_.headings[column];
      names.push_back(heading.empty() ? fmt::format("column {}", column + 1) : shown(heading));
    }
    return fmt::to_string(fmt::join(names, ", "));
  }

  const TextInput& input_;
  std::vector<SavedRow> rows_;
  bool has_header_ = true;
  std::size_t described_columns_ = 0;
  ExpressionLayout layout_;
};

}  // namespace

ExpressionLayout find_layout(const TextInput& input, const std::string& gene_column) {
  return LayoutFinder(input).find(gene_column);
}

}  // namespace stratawalk::coexpression
