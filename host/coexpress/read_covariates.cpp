// A sample sheet, matched to the matrix's samples by name.
#include <fmt/format.h>

#include <cmath>
#include <map>
#include <set>

#include "host/io/text/table_head.hpp"
#include "stratawalk/coexpress.hpp"

namespace stratawalk {
namespace {

using namespace reading;

// R turns `1-a` into `X1.a`, and featureCounts names a sample by its file.
std::string loose_name(std::string_view name) {
  if (name.ends_with(".bam")) name = name.substr(0, name.size() - 4).substr(name.rfind('/') + 1);
  if (name.size() > 1 && name[0] == 'X' && is_digit(name[1])) name.remove_prefix(1);
  std::string loose(name);
  std::ranges::replace_if(
      loose, [](char c) { return c == '-' || c == ' '; }, '.');
  return loose;
}

class Sheet {
 public:
  Sheet(const Input& from, std::span<const std::string> samples) : input_(from), samples_(samples) {
    for (const std::string& sample : samples) loose_names_.insert(loose_name(sample));
    // The header is the first row that spans the table. It names one sample at most, unless it names them
    // all.
    const auto names_columns = [&](std::span<const SavedRow> rows, std::size_t width) {
      const std::size_t named = count_samples(rows[0].fields);
      if (named > 2 || (named == 2 && samples.size() == 2)) return Headings::surely;
      return named == 0 && rows[0].fields.size() + 1 >= width && !has_number(rows[0]) ? Headings::perhaps
                                                                                      : Headings::no;
    };
    const TableHead head(input_, {TableKind::samples, names_columns});
    if (head.data.empty() || head.column_count() < 2) {
      input_.fail("expected a header, then a line for each sample with its name and its covariates");
    }
    if (head.has_header()) rows_.push_back(head.header);
    for_each_row(input_, head.syntax, [&](Fields fields, std::uint64_t line) {
      if (line >= head.data[0].line) rows_.push_back({line, {fields.begin(), fields.end()}});
    });
    if (rows_.size() < 2) input_.fail("there is no header; add one that names each column");
    if (count_samples(rows_[0].fields) > std::max<std::size_t>(1, count_samples(column(key_column()))))
      transpose();
    key_ = key_column();
    if (count_samples(std::span(rows_[0].fields).subspan(std::min(key_, rows_[0].fields.size() - 1), 1)) > 0)
      input_.fail(rows_[0].line, "there is no header; add one that names each column");
    match_samples();
  }

  std::vector<Covariate> all() const {
    std::vector<Covariate> covariates;
    for (std::size_t at = 0; at < rows_[0].fields.size(); ++at) {
      if (at == key_ || (matches("|x|n|no|nr|num|number|index|row", plain_word(rows_[0].at(at))) &&
                         (rows_[0].at(at).empty() || counts_rows(std::span(rows_).subspan(1), at))))
        continue;
      Covariate covariate = take(at, "");
      // Another name for each sample, such as its file, is no covariate.
      if (group_sizes(covariate.groups).size() < samples_.size()) covariates.push_back(std::move(covariate));
    }
    if (covariates.empty())
      input_.fail("no column groups or measures the samples; add one, such as their batch");
    return covariates;
  }

  Covariate named(std::string_view name) const {
    std::string_view kind;
    if (name.ends_with(":groups") || name.ends_with(":number")) {
      kind = name.substr(name.rfind(':') + 1);
      name = name.substr(0, name.rfind(':'));
    }
    const std::optional<std::size_t> at = find_column(rows_[0].fields, name);
    if (at && *at != key_ && *at < rows_[0].fields.size()) return take(*at, kind);
    input_.fail(fmt::format("‹covariate› {}: there is no such covariate; the headings are {}", name,
                            fmt::join(rows_[0].fields, ", ")));
  }

 private:
  static std::map<std::string, std::size_t> group_sizes(std::span<const std::string> cells) {
    std::map<std::string, std::size_t> sizes;
    for (const std::string& cell : cells) ++sizes[cell];
    return sizes;
  }

  std::size_t count_samples(std::span<const std::string> cells) const {
    std::set<std::string> met;
    for (const std::string& cell : cells) {
      if (std::string name = loose_name(cell); loose_names_.contains(name)) met.insert(std::move(name));
    }
    return met.size();
  }

  std::vector<std::string> column(std::size_t at) const {
    std::vector<std::string> cells;
    for (const SavedRow& row : std::span(rows_).subspan(1)) cells.emplace_back(row.at(at));
    return cells;
  }

  std::size_t key_column() const {
    std::vector<std::size_t> matches(rows_[0].fields.size());
    for (std::size_t at = 0; at < matches.size(); ++at) matches[at] = count_samples(column(at));
    return std::ranges::max_element(matches) - matches.begin();
  }

  // As GTEx and PEER write covariates: a column for each sample.
  void transpose() {
    std::vector<SavedRow> columns(rows_[0].fields.size(), {rows_[0].line, {}});
    for (const SavedRow& row : rows_) {
      for (std::size_t at = 0; at < columns.size(); ++at) columns[at].fields.emplace_back(row.at(at));
    }
    rows_ = std::move(columns);
  }

  void match_samples() {
    std::multimap<std::string, const SavedRow*> by_name;
    for (const SavedRow& row : std::span(rows_).subspan(1)) by_name.emplace(loose_name(row.at(key_)), &row);
    for (const std::string& sample : samples_) {
      std::vector<const SavedRow*> found;
      const auto range = by_name.equal_range(loose_name(sample));
      for (auto entry = range.first; entry != range.second; ++entry) found.push_back(entry->second);
      const auto differs = [&](const SavedRow* row) { return row->at(key_) != sample; };
      if (!std::ranges::all_of(found, differs)) std::erase_if(found, differs);
      if (found.empty()) {
        input_.fail(fmt::format(
            "the matrix's sample {} is not here, where samples are named like {}; add or rename it",
            shown(sample), shown(rows_[1].at(key_))));
      }
      for (const SavedRow* row : found) {
        if (row->fields != found[0]->fields)
          input_.fail(row->line, fmt::format("the sample {} is here twice; keep one", shown(sample)));
      }
      sample_rows_.push_back(found[0]);
    }
  }

  // Batches and donors are often numbered. A measurement seldom takes only whole values that all recur.
  static bool numbers_are_labels(const Covariate& covariate) {
    const std::string word = plain_word(covariate.name);
    if (std::ranges::any_of(covariate.numbers, [](double number) { return number != std::floor(number); }))
      return false;
    const std::map<std::string, std::size_t> sizes = group_sizes(covariate.groups);
    return std::ranges::all_of(sizes, [](const auto& group) { return group.second > 1; }) ||
           word.ends_with("id") || contains(word, "batch") ||
           is_one_of(word, {"plate", "lane", "run", "site", "group", "donor", "subject", "patient",
                            "individual", "sample"});
  }

  Covariate take(std::size_t at, std::string_view kind) const {
    Covariate covariate{std::string(rows_[0].at(at))};
    const SavedRow* text = nullptr;
    for (const SavedRow* row : sample_rows_) {
      const std::string_view cell = row->at(at);
      if (is_missing(cell) && cell != "None" && cell != "-") {
        input_.fail(row->line,
                    fmt::format("the sample {} has no {}; fill it in, or choose others with ‹covariate›",
                                shown(row->at(key_)), shown(covariate.name)));
      }
      covariate.groups.emplace_back(cell);
      const std::optional<double> number = parse_number(cell);
      if (number) covariate.numbers.push_back(*number);
      if (!number) text = row;
    }
    const bool mostly_numbers = 2 * covariate.numbers.size() > samples_.size();
    const bool groups = kind.empty() ? !mostly_numbers || numbers_are_labels(covariate) : kind == "groups";
    if (!groups && text != nullptr) {
      input_.fail(text->line,
                  fmt::format("{} under {} is not a number; correct it, or give ‹covariate› {}:groups",
                              shown(text->at(at)), shown(covariate.name), covariate.name));
    }
    if (groups) {
      covariate.numbers.clear();
    } else {
      covariate.groups.clear();
    }
    return covariate;
  }

  TextInput input_;
  std::span<const std::string> samples_;
  std::set<std::string> loose_names_;
  std::vector<SavedRow> rows_;  // The header first.
  std::size_t key_ = 0;
  std::vector<const SavedRow*> sample_rows_;
};

}  // namespace

std::vector<Covariate> read_covariates(const Input& from, std::span<const std::string> samples,
                                       std::span<const std::string> chosen) {
  const Sheet sheet(from, samples);
  if (chosen.empty()) return sheet.all();
  std::vector<Covariate> covariates;
  for (const std::string& name : chosen) covariates.push_back(sheet.named(name));
  return covariates;
}

}  // namespace stratawalk
