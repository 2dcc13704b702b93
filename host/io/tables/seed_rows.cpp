#include "host/io/tables/seed_rows.hpp"

#include <fmt/format.h>

#include <cmath>

namespace stratawalk {

Options describe(SeedOptions& options) {
  Options all;
  all.group("Seeds");
  all.add("seed_weight", options.seed_weight,
          "Weighs seeds by this column's absolute value; by default `weight`")
      .typed_as("COLUMN");
  all.add("seeds_where", options.seeds_where,
          "Takes only such rows, as in 'padj<0.05' or 'abs(logFC)>1'; repeatable")
      .typed_as("TEST");
  return all;
}

void SeedOptions::record(RunRecord& record) const {
  if (is_set()) described(*this).record(record);
}

namespace reading {
namespace {

constexpr std::string_view kAdjustedHeadings = "padj|fdr|adjpval|pvaladj|pvalsadj|qvalue|padjust|negfdr";
constexpr std::string_view kPValueHeadings = "p|pval|pvalue|pvals";
constexpr std::string_view kEffectHeadings = "*logfc|*log2fc|*foldchange*|stat|t|*score";

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  return matches("'*'|\"*\"|`*`", text) ? text.substr(1, text.size() - 2) : text;
}

}  // namespace

SeedRows::SeedRows(const TableHead& head, const SeedOptions& options)
    : head_(head), is_asked_(options.is_set()) {
  for (std::string text : options.seeds_where) {
    for (std::size_t at = 0; (at = lowered(text).find(" and ")) != std::string::npos;)
      text.erase(at + 1, 3).at(at) = '&';
    for (const std::string_view part : split(text, '&')) {
      if (!trimmed(part).empty()) conditions_.push_back(parse(trimmed(part)));
    }
  }
  if (!options.seed_weight.empty()) {
    weight_column_ = column_named(options.seed_weight, "seed_weight");
    const std::string heading = plain_word(head.header.at(*weight_column_));
    if (matches(kAdjustedHeadings, heading) || matches(kPValueHeadings, heading)) {
      head.input.fail(
          fmt::format("‹seed_weight› {0} would make the least significant genes the heaviest; weigh by an "
                      "effect or a test statistic, or pick rows with ‹seeds_where› '{0}<0.05'",
                      options.seed_weight));
    }
  } else if (const Columns usual = find_headings(head.header.fields, "weight|weights|seedweight");
             !usual.empty()) {
    weight_column_ = usual[0];
  }
}

SetLayout SeedRows::lay_out(std::span<const SavedRow> rows) {
  Columns explained;
  for (const Condition& condition : conditions_) explained.push_back(condition.column);
  if (weight_column_) explained.push_back(*weight_column_);
  SetLayout layout = lay_out_sets(head_, rows, SetUse::seeds, explained);
  if (layout.shape == SetLayout::Shape::table) {
    if (layout.set == weight_column_) layout.set.reset();
    return layout;
  }
  if (is_asked_)
    head_.input.fail(
        "‹seed_weight› and ‹seeds_where› need a table with a gene in each row, and columns beside it");
  weight_column_.reset();
  return layout;
}

std::size_t SeedRows::column_named(std::string_view name, std::string_view option) const {
  const std::optional<std::size_t> column = find_column(head_.header.fields, name);
  if (column && *column < head_.column_count()) return *column;
  head_.input.fail(fmt::format("‹{}› asks for column {}, but the file has {}", option, shown(name),
                               head_.columns_offered()));
}

SeedRows::Condition SeedRows::parse(std::string_view text) const {
  constexpr std::string_view kSigns = "<>=!";
  const std::size_t begin = std::min(text.size(), text.find_first_of(kSigns));
  const std::size_t end = std::min(text.size(), text.find_first_not_of(kSigns, begin));
  std::string_view name = trimmed(text.substr(0, begin));
  const std::string_view relation = text.substr(begin, end - begin), value = unquoted(text.substr(end));
  const bool has_bars = name.size() > 2 && name.starts_with('|') && name.ends_with('|');
  const bool absolute = has_bars || matches("abs(*)", lowered(name));
  if (absolute) name = name.substr(0, name.size() - 1).substr(has_bars ? 1 : name.find('(') + 1);
  const bool is_equality = is_one_of(relation, {"=", "==", "!="});
  if (name.empty() || value.empty() || value.find_first_of(kSigns) != std::string_view::npos ||
      !(is_equality || (is_one_of(relation, {"<", "<=", ">", ">="}) && parse_number(value)))) {
    throw InputError(
        fmt::format("‹seeds_where› {}: compare a column with a value, as in 'padj<0.05', 'abs(logFC)>=1' or "
                    "'direction=up'; in a shell, keep the quotes",
                    shown(text)));
  }
  return {column_named(unquoted(name), "seeds_where"), absolute, std::string(relation), std::string(value)};
}

std::optional<double> SeedRows::number_in(const SavedRow& row, std::size_t column) const {
  if (is_missing(row.at(column))) return std::nullopt;
  const std::optional<double> number = parse_number(row.at(column));
  if (!number)
    head_.input.fail(
        row.line, fmt::format("{} has {}, which is no number", head_.name_of(column), shown(row.at(column))));
  return std::isnan(*number) ? std::nullopt : number;
}

// As in R's `subset`, a row whose value is missing is left out.
bool SeedRows::holds(const Condition& condition, const SavedRow& row) const {
  const std::string& relation = condition.relation;
  const std::string_view cell = row.at(condition.column);
  const std::optional<double> bound = parse_number(condition.value);
  if (is_missing(cell)) return false;
  if (!bound || (is_one_of(relation, {"=", "==", "!="}) && !parse_number(cell)))
    return equal_ignoring_case(cell, condition.value) == (relation != "!=");
  const std::optional<double> number = number_in(row, condition.column);
  if (!number) return false;
  const double value = condition.absolute ? std::abs(*number) : *number;
  if (relation == "!=") return value != *bound;
  return contains(relation, value < *bound ? "<" : value > *bound ? ">" : "=");
}

double SeedRows::weight_of(const SavedRow& row) {
  ++rows_;
  if (!std::ranges::all_of(conditions_, [&](const Condition& condition) { return holds(condition, row); }))
    return 0;
  ++picked_;
  if (!weight_column_) return 1;
  const double weight = std::abs(number_in(row, *weight_column_).value_or(0));
  if (std::isinf(weight))
    head_.input.fail(row.line, fmt::format("{} is infinite; give that gene a finite weight",
                                           head_.name_of(*weight_column_)));
  weightless_ += weight == 0 ? 1 : 0;
  return weight;
}

std::string SeedRows::how() const {
  std::string how;
  if (!conditions_.empty()) how += fmt::format(", {} of {} picked", picked_, counted(rows_, "row"));
  if (weight_column_) how += ", weights from " + head_.name_of(*weight_column_);
  if (weightless_ > 0) how += fmt::format(", {} without weight left out", counted(weightless_, "row"));
  return how;
}

std::string advice_on_statistics(const TableHead& head, std::span<const SavedRow> rows,
                                 const SetLayout& layout, SetUse use, const SeedOptions& options) {
  using WholeTests = SeedOptions::WholeTests;
  constexpr double kPlainlyNotSignificant = 0.1;
  if (use == SetUse::genes || layout.row_is_set || layout.shape != SetLayout::Shape::table) return "";
  const Columns tests =
      find_headings(head.header.fields, fmt::format("{}|{}", kAdjustedHeadings, kPValueHeadings));
  const auto failed = std::ranges::count_if(rows, [&](const SavedRow& row) {
    return !tests.empty() && parse_number(row.at(tests[0])).value_or(1) > kPlainlyNotSignificant;
  });
  const bool are_seeds = use == SetUse::seeds;
  if (are_seeds && options.whole_tests == WholeTests::accept && !layout.set) return "";
  Columns effects = find_headings(head.header.fields, kEffectHeadings);
  for (std::size_t column = 0; effects.empty() && column < head.column_count(); ++column) {
    const ColumnValues values(head.data, column);
    if (values.numeric() && values.fractions > 0 && std::ranges::count(tests, column) == 0)
      effects.push_back(column);
  }
  const auto typed = [&](std::size_t column) {
    return head.header.at(column).empty() ? std::to_string(column + 1) : std::string(head.header.at(column));
  };
  std::vector<std::string> remedies;
  if (!tests.empty())
    remedies.push_back(fmt::format("‹seeds_where› '{}<0.05' to pick rows", typed(tests[0])));
  if (!effects.empty())
    remedies.push_back(fmt::format("‹seed_weight› '{}' to weigh them", typed(effects[0])));
  const std::string remedy =
      are_seeds ? fmt::format("give {}", fmt::join(remedies, ", or ")) : "keep only the rows that you mean";
  if (failed == 0) {
    if (!are_seeds || remedies.empty() || rows.size() < 2) return "";
    return fmt::format("all {} are taken as equal seeds; if that is not meant, {}",
                       counted(rows.size(), "row"), remedy);
  }
  const std::string problem = fmt::format("in {} {} is above {} or missing; {}", failed,
                                          head.name_of(tests[0]), kPlainlyNotSignificant, remedy);
  if (are_seeds && options.whole_tests == WholeTests::refuse)
    head.input.fail(fmt::format("its {} are a table of tests, not a list of seeds: {}",
                                counted(rows.size(), "row"), problem));
  return fmt::format("all {} are used, though {}", counted(rows.size(), "row"), problem);
}

}  // namespace reading
}  // namespace stratawalk
