// A column is a sample where its heading says nothing else, and its values are numbers like the others'.
#include "host/coexpress/expression_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "host/io/text/table_head.hpp"

namespace stratawalk::coexpression {
namespace {

using namespace reading;
using SavedRows = std::span<const SavedRow>;

bool is_number(std::string_view cell) {
  return !is_absent(cell) && looks_numeric(cell);
}

bool is_text(std::string_view cell) {
  return !is_absent(cell) && !looks_numeric(cell);
}

bool describes_gene(std::string_view heading) {
  return names_identifiers(heading) || names_positions(heading) || names_statistic(heading) ||
         matches("description|score|intensity|*coverage*|molweight*|*peptides", plain_word(heading));
}

bool names_the_names(std::string_view heading) {
  const std::string word = plain_word(heading);
  return matches("|unnamed0|id", word) ||
         (std::ranges::none_of(word, is_digit) &&
          matches("*gene*|*symbol*|*name*|*probe*|*feature*|*ensembl*|*sample*|*transcript*|idref", word));
}

// Samples may be numbered, by their order, their time or their dose.
bool numbers_samples(SavedRows rows) {
  std::vector<double> numbers;
  for (const std::string& cell : std::span(rows[0].fields).subspan(1))
    numbers.push_back(parse_number(cell).value_or(NAN));
  const auto is_whole = [](double number) { return number == std::floor(number); };
  if (numbers.size() < 3 || rows.size() < 2) return false;
  const bool whole = std::ranges::all_of(numbers, is_whole);
  const double step = numbers[1] - numbers[0];
  const auto leaves_step = [&](double one, double next) { return next - one != step; };
  if (whole && step > 0 && std::ranges::adjacent_find(numbers, leaves_step) == numbers.end()) return true;
  const ColumnValues names(rows.subspan(1), 0), values(rows.subspan(1, 1), 1, numbers.size());
  const Look corner = look_of(rows[0].at(0));
  const bool is_no_name = corner != names.usual_look && corner != Look::symbol;
  const bool rising = std::ranges::is_sorted(numbers) && numbers.front() < numbers.back();
  return (is_no_name && rising) || (whole && 2 * values.fractions > numbers.size() && (is_no_name || rising));
}

Headings names_samples(SavedRows rows, std::size_t width) {
  const SavedRow &row = rows[0], &below = rows[rows.size() > 1 ? 1 : 0];
  // Titles are narrow, and hold no values.
  if (row.fields.size() + 1 < width) return Headings::no;
  std::size_t over_numbers = 0, texts = 0;
  for (std::size_t column = 1; column < row.fields.size(); ++column) {
    over_numbers += is_text(below.at(column)) ? 0 : 1;
    texts += !is_text(below.at(column)) && is_text(row.at(column)) ? 1 : 0;
  }
  // R leaves out the heading over its row names.
  const bool no_corner = row.fields.size() + 1 == width && is_number(row.at(0)) && !is_number(below.at(0));
  return 2 * texts >= over_numbers || names_the_names(row.at(0)) || no_corner || numbers_samples(rows)
             ? Headings::perhaps
             : Headings::no;
}

class LayoutFinder {
 public:
  LayoutFinder(const TextInput& input, ColumnChoice choice)
      : input_(input),
        head_(input, {.kind = TableKind::matrix,
                      .names_columns = names_samples,
                      .choice = std::move(choice),
                      .only_file = true}),
        rows_(head_.data) {}

  ExpressionLayout find() {
    if (head_.column_count() < 3) {
      input_.fail(
          "expected a gene's name and three samples or more on each line; join the samples into one table");
    }
    skip_rows_about_samples();
    if (rows_.empty()) input_.fail("there is a header but no genes; check the step that wrote the file");
    layout_.syntax = {head_.syntax.separator, true, false};
    layout_.first_line = rows_[0].line;
    layout_.headings = head_.header.fields;
    if (!head_.has_header()) {
      layout_.notes.push_back(fmt::format("no header: line {} is taken for values", rows_[0].line));
      for (std::size_t column = 0; column < head_.width; ++column)
        layout_.headings.push_back(head_.name_of(column));
    }
    const std::optional<std::size_t> chosen = head_.column(Role::gene);
    layout_.name_column = chosen ? *chosen : likely_name_column();
    choose_value_columns();
    return std::move(layout_);
  }

 private:
  void skip_rows_about_samples() {
    std::size_t count = 0;
    // GCT's second line counts rows, samples and, from version 1.3, the columns and rows that describe them.
    if (head_.format() == "GCT" && !head_.titles.empty()) {
      count = std::min<std::size_t>(parse_count(head_.titles[0].at(3)).value_or(0), rows_.size());
      first_sample_ = 1 + parse_count(head_.titles[0].at(2)).value_or(1);
    }
    while (count + 1 < rows_.size() && std::ranges::none_of(rows_[count].fields, is_number) &&
           2 * std::ranges::count_if(rows_[count].fields, is_text) > std::ssize(rows_[count].fields) + 1)
      ++count;
    if (count > 0)
      layout_.notes.push_back(
          fmt::format("skipped {} below the header, about the samples", counted(count, "row")));
    rows_ = rows_.subspan(count);
  }

  // A matrix may be very wide, so few rows speak for a column.
  template <class Test>
  std::size_t count_in(std::size_t column, const Test& test) const {
    constexpr std::size_t kRowsCounted = 100;
    return std::ranges::count_if(rows_.first(std::min(rows_.size(), kRowsCounted)),
                                 [&](const SavedRow& row) { return test(row.at(column)); });
  }
  bool holds_text(std::size_t column) const {
    return count_in(column, is_text) > 0 && count_in(column, is_text) > count_in(column, is_number);
  }
  bool is_blank_column(std::size_t column) const {
    return count_in(column, [](std::string_view cell) { return !cell.empty(); }) == 0;
  }

  bool is_constant(std::size_t column) const {
    constexpr std::size_t kLeastRows = 20;
    const auto is_same = [&](const SavedRow& row) { return row.at(column) == rows_[0].at(column); };
    return rows_.size() >= kLeastRows && parse_number(rows_[0].at(column)).value_or(0) > 0 &&
           std::ranges::all_of(rows_, is_same);
  }
  // After sample O comes sample P, which is no p-value.
  bool is_lettered(std::size_t column) const {
    const std::vector<std::string>& headings = layout_.headings;
    return column > 0 && headings[column].size() == 1 &&
           headings[column - 1] == std::string(1, static_cast<char>(headings[column][0] - 1));
  }

  std::size_t likely_name_column() const {
    const std::vector<std::string>& headings = layout_.headings;
    if (is_blank_column(0) && !holds_text(1))
      input_.fail(rows_[0].line, "the first column has no names; add the genes' names");
    const auto holds_names = [&](std::size_t column) {
      if (!holds_text(column) || names_positions(headings[column])) return false;
      return names_the_names(headings[column]) ||
             2 * ColumnValues(rows_, column).distinct.size() > rows_.size();
    };
    if (holds_names(0)) return 0;
    const bool unheaded = is_one_of(headings[0], {"", "X", "Unnamed: 0"});
    if (unheaded && (counts_rows(rows_, 0) || is_blank_column(0)) &&
        (holds_text(1) || names_identifiers(headings[1])))
      return 1;
    // Entrez's identifiers are whole numbers.
    const bool whole = ColumnValues(rows_, 0).usual_look == Look::whole;
    if (whole &&
        (unheaded || !head_.has_header() || names_the_names(headings[0]) || names_identifiers(headings[0])))
      return 0;
    for (std::size_t column = 1; column < headings.size(); ++column) {
      if (holds_names(column) &&
          (holds_text(0) || names_positions(headings[0]) || names_the_names(headings[column])))
        return column;
    }
    if (holds_text(0) && !names_positions(headings[0])) return 0;
    input_.fail(
        rows_[0].line,
        "the first column holds values, not names; save the genes' names with the matrix, or say where "
        "they are with ‹gene_column›");
  }

  void choose_value_columns() {
    const std::optional<std::size_t> first = head_.column(Role::samples);
    const Columns unwanted = head_.columns(Role::skip);
    Columns skipped;
    for (std::size_t column = 0; column < layout_.headings.size(); ++column) {
      if (column == layout_.name_column) continue;
      const std::string& heading = layout_.headings[column];
      const bool names = column == 0 && (names_the_names(heading) || heading == "X");
      const bool is_other = first ? column < *first
                                  : column < first_sample_ || names || is_constant(column) ||
                                        (describes_gene(heading) && !is_lettered(column));
      const bool skip = is_other || std::ranges::count(unwanted, column) > 0 || holds_text(column) ||
                        (heading.empty() && is_blank_column(column));
      (skip ? skipped : layout_.value_columns).push_back(column);
    }
    if (layout_.value_columns.empty()) {
      input_.fail(rows_[0].line,
                  "no column holds a sample's numbers; an expression matrix has a column for each sample");
    }
    if (!first && head_.clues.choice[Role::skip] == std::nullopt) ask_about_odd_columns();
    if (skipped.empty()) return;
    std::vector<std::string> names;
    for (const std::size_t column : skipped) names.push_back(head_.name_of(column));
    layout_.notes.push_back(fmt::format("names are from {}; not samples: {}",
                                        head_.name_of(layout_.name_column), fmt::join(names, ", ")));
  }

  // Samples are all counts, or none is. Where genes are the columns, there are too many for that to hold.
  void ask_about_odd_columns() const {
    constexpr std::size_t kLeastRows = 8, kLeastAlike = 3;
    if (rows_.size() < std::max(kLeastRows, std::min<std::size_t>(layout_.value_columns.size() / 2, 100)))
      return;
    Columns whole, fractional;
    for (const std::size_t column : layout_.value_columns) {
      const std::size_t fractions =
          count_in(column, [](std::string_view cell) { return look_of(cell) == Look::fraction; });
      const std::size_t others =
          count_in(column,
                   [](std::string_view cell) { return is_number(cell) && parse_number(cell) != 0.0; }) -
          fractions;
      if (fractions == 0 && others >= kLeastRows) whole.push_back(column);
      if (fractions > 4 * others && fractions >= kLeastRows) fractional.push_back(column);
    }
    const Columns& odd = whole.size() < fractional.size() ? whole : fractional;
    const std::size_t alike = std::max(whole.size(), fractional.size());
    if (odd.empty() || alike < kLeastAlike * odd.size() || alike + odd.size() < layout_.value_columns.size())
      return;
    const std::string gene =
        head_.clues.choice[Role::gene] ? fmt::format("gene={},", layout_.name_column + 1) : "";
    std::string skips;
    for (const std::size_t column : odd)
      skips += fmt::format("{}skip={}", skips.empty() ? "" : ",", column + 1);
    head_.ask(fmt::format("the numbers in {} are unlike those of the samples", head_.name_of(odd[0])),
              {{gene + skips, "leaving such columns out"},
               {fmt::format("{}samples={}", gene, odd.back() + 2), "samples only after them"},
               {fmt::format("{}samples={}", gene, layout_.value_columns[0] + 1), "samples in all of them"}});
  }

  const TextInput& input_;
  TableHead head_;
  SavedRows rows_;
  std::size_t first_sample_ = 0;
  ExpressionLayout layout_;
};

// Such as WT_1, WT_2, KO_1; or 2, 4, 8; or A, B, C.
bool is_series(std::span<const std::string> names) {
  std::set<std::string_view> stems;
  for (const std::string_view name : names)
    stems.insert(name.substr(0, name.size() == 1 ? 0 : name.find_first_of("0123456789_")));
  const auto number = [](const std::string& name) { return parse_number(name).value_or(0); };
  constexpr double kFirstOfManyGenes = 1000;
  if (stems.size() == 1 && stems.begin()->empty())
    return number(std::ranges::max(names, {}, number)) < kFirstOfManyGenes;
  return 2 * stems.size() <= names.size();
}

// From 1 for names of genes to -1 for names of samples, which are numbered in series.
int gene_likeness(const std::vector<std::string>& names) {
  constexpr std::size_t kMostNames = 1000, kLeastNames = 3;
  const std::span<const std::string> some = std::span(names).first(std::min(names.size(), kMostNames));
  const auto mostly = [&](std::string_view patterns) {
    return 2 * std::ranges::count_if(some, [&](const std::string& name) { return matches(patterns, name); }) >
           std::ssize(some);
  };
  if (mostly("ENS????????????*|[Gg]ene[0-9_]*")) return 1;
  if (mostly("[Ss][0-9]|[Ss][0-9][0-9]*|[Ss]ample*|GSM[0-9]*|[SED]RR[0-9]*|TCGA[-.]*|GTEX[-.]*|ACH-*|[Pp]"
             "atient*|*.bam"))
    return -1;
  return some.size() >= kLeastNames && !is_series(some) && mostly("[A-Z][A-Z0-9]*") && !mostly("*[_. ]*") ? 1
                                                                                                          : 0;
}

}  // namespace

ExpressionLayout find_layout(const TextInput& input, const ExpressionReadOptions& options) {
  ColumnChoice choice = ColumnChoice::of(options.columns, input.path(), TableKind::matrix);
  if (!options.gene_column.empty()) choice.columns.emplace(Role::gene, options.gene_column);
  return LayoutFinder(input, std::move(choice)).find();
}

bool genes_are_columns(const TextInput& input, const ExpressionLayout& layout,
                       const ExpressionMatrix& matrix) {
  constexpr std::size_t kMostLikelySamples = 1000;
  const std::string corner = plain_word(layout.headings[layout.name_column]);
  const int down = gene_likeness(matrix.genes), across = gene_likeness(matrix.samples);
  const bool is_wide = matrix.samples.size() > matrix.genes.size();
  if (matrix.samples[0].starts_with("ENS") && across == 1) return true;
  if (contains(corner, "gene") || contains(corner, "symbol")) return false;
  // Xena writes `sample` over its genes, so that corner alone proves nothing.
  if (across == 1 && (down == -1 || (down == 0 && is_wide && corner.starts_with("sample")))) return true;
  // Cell lines are named much as genes are, so rows like symbols do not outweigh many columns that are no
  // series.
  constexpr std::size_t kManyColumns = 30;
  const bool unlike_samples =
      !is_series(matrix.samples) && across != -1 && (down != 1 || matrix.samples.size() >= kManyColumns);
  const bool suggests_columns =
      across > down || corner.starts_with("sample") || matrix.samples.size() >= kMostLikelySamples;
  const bool in_doubt =
      is_wide ? unlike_samples || (down <= across && suggests_columns) : down < across && down == -1;
  if (!in_doubt) return false;
  input.fail(
      fmt::format("with {} such as {} and {} such as {}, the genes could be either; give ‹genes_in› rows or "
                  "‹genes_in› columns",
                  counted(matrix.genes.size(), "row"), shown(matrix.genes.empty() ? "" : matrix.genes[0]),
                  counted(matrix.samples.size(), "column"), shown(matrix.samples[0])));
}

}  // namespace stratawalk::coexpression
