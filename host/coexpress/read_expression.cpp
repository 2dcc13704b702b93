#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "host/coexpress/expression_layout.hpp"
#include "kernels/common/host_array.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/coexpress.hpp"

namespace stratawalk {
namespace {

using namespace coexpression;
using namespace reading;

// A spreadsheet's total, and the rows in which HTSeq and STAR count the reads that are no gene's.
bool is_tally(std::string_view name) {
  return is_one_of(name, {"__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned",
                          "__alignment_not_unique", "N_unmapped", "N_multimapping", "N_noFeature",
                          "N_ambiguous", "Total", "total", "TOTAL", "Grand Total"});
}

/// What a file's numbers say of a comma, or of a point: 1,234 is a fraction to some and a thousand to others.
struct Mark {
  char character;
  bool is_decimal = false;  // Some number can only be a fraction.
  std::optional<SavedRow> doubtful = {};

  void note(std::string_view number, std::uint64_t line) {
    const std::size_t at = is_decimal ? std::string_view::npos : number.find(character);
    if (at == std::string_view::npos) return;
    is_decimal = at == 0 || at > 3 || number.size() != at + 4 || number[0] <= '0' ||
                 !parse_count(number.substr(at + 1));
    if (!doubtful) doubtful = {line, {std::string(number)}};
  }
};

/// The rows of one chunk.
struct Part {
  std::vector<std::string> names;
  std::vector<double> values;
  Mark comma{','};
  Mark point{'.'};
  std::uint32_t largest_whole = 0;
  std::exception_ptr failure;
};

class PartReader {
 public:
  PartReader(const TextInput& input, const ExpressionLayout& layout, Part& part)
      : input_(input), layout_(layout), part_(part) {}

  void read(const Chunk& chunk) {
    for (Rows rows(chunk, layout_.syntax); rows.next();) {
      const Fields fields = rows.fields();
      if (rows.line() < layout_.first_line || (is_remark(fields) && fields.size() < layout_.headings.size()))
        continue;
      check_width(rows);
      const std::string_view name = without_formula_guard(field_at(fields, layout_.name_column));
      if (const char* problem = name.empty() ? nullptr : name_problem(name))
        input_.fail(rows.line(), fmt::format("the name {} {}", shown(name), problem));
      part_.names.emplace_back(name);
      for (const std::size_t column : layout_.value_columns) {
        part_.values.push_back(value_of(field_at(fields, column), column, rows.line()));
      }
    }
    part_.values.shrink_to_fit();
  }

 private:
  // Empty cells at a row's end are not among its fields, but their separators are there.
  void check_width(const Rows& rows) const {
    const std::size_t width = layout_.headings.size();
    const std::size_t fields = rows.fields().size();
    const char separator = layout_.syntax.separator;
    if (fields == width) return;
    if (fields < width && separator != ' ' &&
        static_cast<std::size_t>(std::ranges::count(rows.text(), separator)) + 1 >= width)
      return;
    input_.fail(rows.line(),
                fmt::format("{} where the table has {}; {}", counted(fields, "field"), width,
                            fields < width ? "write NA for a missing value, and check that the file is whole"
                                           : "quote a name or number that holds the separator"));
  }

  double value_of(std::string_view cell, std::size_t column, std::uint64_t line) {
    const char* const end = cell.data() + cell.size();
    std::uint32_t count = 0;
    const std::from_chars_result whole = std::from_chars(cell.data(), end, count);
    if (whole.ptr == end && whole.ec == std::errc()) {
      part_.largest_whole = std::max(part_.largest_whole, count);
      return count;
    }
    const std::optional<double> number = parse_number(cell);
    if (number && !std::isinf(*number)) {
      // A number has one mark, so where points are known to be decimal, few cells are looked at again.
      if (!part_.point.is_decimal || std::find(cell.data(), end, ',') != end) {
        part_.comma.note(cell, line);
        part_.point.note(cell, line);
      }
      return *number;
    }
    if (is_absent(cell)) return NAN;
    input_.fail(line,
                fmt::format("{} under {} {}", shown(cell), shown(layout_.headings[column]),
                            number ? "is infinite; take logarithms of x + 1, not of x"
                                   : "is not a plain number; correct it, or write NA if it is missing"));
  }

  const TextInput& input_;
  const ExpressionLayout& layout_;
  Part& part_;
};

std::vector<Part> read_parts(TextInput& input, const ExpressionLayout& layout, int threads) {
  std::vector<Part> parts;
  std::vector<Chunk> chunks(8 * static_cast<std::size_t>(threads));
  for (std::size_t filled = chunks.size(); filled == chunks.size();) {
    for (filled = 0; filled < chunks.size() && input.next(chunks[filled]);) ++filled;
    const std::size_t first = parts.size();
    parts.resize(first + filled);
    parallel_for(threads, filled, 1, [&](std::size_t at, int) {
      try {
        PartReader(input, layout, parts[first + at]).read(chunks[at]);
      } catch (const InputError&) {
        parts[first + at].failure = std::current_exception();  // So that the first in the file is reported.
      }
    });
    for (const Part& part : std::span(parts).subspan(first)) {
      if (part.failure) std::rethrow_exception(part.failure);
    }
  }
  return parts;
}

void refuse_if_doubtful(const TextInput& input, const std::vector<Part>& parts, Mark Part::*mark,
                        const char* name) {
  if (std::ranges::any_of(parts, [&](const Part& part) { return (part.*mark).is_decimal; })) return;
  for (const Part& part : parts) {
    if (const std::optional<SavedRow>& row = (part.*mark).doubtful) {
      input.fail(row->line,
                 fmt::format("the {} in {} may group thousands or start decimals; save the numbers "
                             "without grouping, and fractions with a point and four decimals",
                             name, shown(row->at(0))));
    }
  }
}

void refuse_grouped_numbers(const TextInput& input, const std::vector<Part>& parts) {
  refuse_if_doubtful(input, parts, &Part::comma, "comma");
  // Three decimals after a point are usual, but not beside whole numbers that stop just short of 1000.
  const std::uint32_t largest = std::ranges::max_element(parts, {}, &Part::largest_whole)->largest_whole;
  if (largest >= 100 && largest < 1000) refuse_if_doubtful(input, parts, &Part::point, "point");
}

ExpressionMatrix read_values(TextInput& input, const ExpressionLayout& layout, int threads) {
  std::vector<Part> parts = read_parts(input, layout, threads);
  refuse_grouped_numbers(input, parts);
  ExpressionMatrix matrix;
  for (const Part& part : parts)
    matrix.genes.insert(matrix.genes.end(), part.names.begin(), part.names.end());
  reserve_on_huge_pages(matrix.values, matrix.genes.size() * layout.value_columns.size());
  for (Part& part : parts) {
    const std::vector<double> values = std::move(part.values);
    matrix.values.insert(matrix.values.end(), values.begin(), values.end());
  }
  return matrix;
}

// Returns how many there were.
std::size_t drop_tallies(ExpressionMatrix& matrix) {
  const std::size_t width = matrix.samples.size(), rows = matrix.genes.size();
  std::size_t kept = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (is_tally(matrix.genes[row])) continue;
    if (kept < row) std::copy_n(&matrix.values[row * width], width, &matrix.values[kept * width]);
    matrix.genes[kept++].swap(matrix.genes[row]);
  }
  matrix.genes.resize(kept);
  matrix.values.resize(kept * width);
  return rows - kept;
}

void transpose(ExpressionMatrix& matrix) {
  const std::size_t rows = matrix.genes.size();
  const std::size_t columns = matrix.samples.size();
  std::vector<double> values(matrix.values.size());
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t row = 0; row < rows; ++row)
      values[column * rows + row] = matrix.values[row * columns + column];
  }
  matrix.values = std::move(values);
  std::swap(matrix.genes, matrix.samples);
}

}  // namespace

ExpressionMatrix read_expression(const Input& from, const ExpressionReadOptions& options,
                                 const TakeColumns& take) {
  TextInput input(from);
  const ExpressionLayout layout = find_layout(input, options);
  ExpressionMatrix matrix = take ? take(layout.name_column, layout.value_columns)
                                 : read_values(input, layout, thread_count(options.threads));
  matrix.samples.clear();
  for (const std::size_t column : layout.value_columns) matrix.samples.push_back(layout.headings[column]);
  const std::size_t tallies = drop_tallies(matrix);
  const bool in_columns = options.genes_in == GenesIn::automatic ? genes_are_columns(input, layout, matrix)
                                                                 : options.genes_in == GenesIn::columns;
  if (in_columns) transpose(matrix);
  // One NA may be a gene. Several are genes that a join left without a symbol.
  if (std::ranges::count_if(matrix.genes, is_missing) > 1)
    std::ranges::replace_if(matrix.genes, is_missing, "");

  matrix.notes.push_back(fmt::format("{}: {} in {}, {}", display_name(from.path),
                                     counted(matrix.genes.size(), "gene"), in_columns ? "columns" : "rows",
                                     counted(matrix.samples.size(), "sample")));
  matrix.notes.insert(matrix.notes.end(), layout.notes.begin(), layout.notes.end());
  if (tallies > 0)
    matrix.notes.push_back(fmt::format("left out {} of totals or unassigned reads", counted(tallies, "row")));
  return matrix;
}

}  // namespace stratawalk
