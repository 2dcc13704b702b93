#include "host/io/tables/set_file.hpp"

#include <fmt/format.h>

#include "host/io/tables/seed_rows.hpp"

namespace stratawalk::reading {
namespace {

using Shape = SetLayout::Shape;

class SetFileReader {
 public:
  SetFileReader(const TableHead& head, std::vector<SavedRow> rows, SetUse use, const SeedOptions& seeds)
      : head_(head),
        rows_(std::move(rows)),
        use_(use),
        seeds_(seeds),
        seed_rows_(use == SetUse::seeds ? std::make_optional<SeedRows>(head, seeds) : std::nullopt),
        layout_(seed_rows_ ? seed_rows_->lay_out(rows_) : lay_out_sets(head, rows_, use)),
        is_gmt_(head.input.has_extension(".gmt")),
        level_(head.column(Role::level)),
        list_name_(stem_of(head.input.path())),
        has_gaps_(head.cells() != Dialect::Cells::own &&
                  (layout_.shape != Shape::lines || head.input.head().text().starts_with('"'))) {}

  SetFile read() {
    for (const SavedRow& row : rows_) {
      if (layout_.shape == Shape::list) add_to_list(row);
      if (layout_.shape == Shape::lines) add_line(row);
      if (layout_.shape == Shape::table && !head_.leaves_out(row.fields)) add_row(row);
    }
    for (std::size_t column = layout_.genes; layout_.shape == Shape::columns && column < head_.column_count();
         ++column)
      add_column(column);
    for (std::size_t column = 0; layout_.shape == Shape::marks && column < head_.column_count(); ++column)
      add_marked(column);
    file_.sets = groups_.take();
    for (NamedSet& set : file_.sets) set.stands_alone = !is_list_;
    if (file_.sets.empty() && is_gmt_) {
      head_.input.fail(rows_[0].line,
                       "a GMT line has a name, a description and members, separated by tabs; add what "
                       "is missing, or rename a plain list to end in .txt");
    }
    if (file_.sets.empty() && seed_rows_ && !seed_rows_->how().empty())
      head_.input.fail(
          fmt::format("no seed is left{}; pick or weigh its rows in another way", seed_rows_->how()));
    if (file_.sets.empty()) head_.input.fail("there are no names; list one a line");
    describe();
    if (layout_.shape == Shape::table && layout_.set && !layout_.row_is_set && head_.dialect == nullptr)
      warn_of_like_labels();
    if (!seed_rows_ || !(seeds_.is_set() || seed_rows_->weighs())) {
      const std::string advice = advice_on_statistics(head_, rows_, layout_, use_, seeds_);
      if (!advice.empty()) file_.warnings.push_back(advice);
    }
    return std::move(file_);
  }

 private:
  bool is_known(std::string_view name) const { return head_.clues.is_known(name); }

  void add(std::string_view set, std::string_view member, std::uint64_t line) {
    if (member.empty() || (has_gaps_ && is_missing(member) && !is_known(member))) return;
    for (const std::string_view name : {member, set}) {
      if (const char* problem = name_problem(name))
        head_.input.fail(line, fmt::format("the name {} {}", shown(name), problem));
    }
    groups_.add(is_gmt_ ? set : without_formula_guard(set), is_gmt_ ? member : without_formula_guard(member),
                weight_);
  }

  void add_listed(std::string_view name, std::uint64_t line) {
    is_list_ = true;
    add(use_ == SetUse::seeds ? name : list_name_, name, line);
  }

  std::string unnamed(const SavedRow& row) {
    return use_ == SetUse::found || use_ == SetUse::communities ? fmt::format("line {}", row.line)
                                                                : std::to_string(++unnamed_);
  }

  // A line of a list may be several names, or one unknown name with spaces.
  void add_to_list(const SavedRow& row) {
    const std::string whole = fmt::to_string(fmt::join(row.fields, " "));
    std::vector<std::string_view> names(row.fields.begin(), row.fields.end());
    if (!std::ranges::all_of(names, head_.clues.is_known) &&
        whole.find_first_of(",;/| ") != std::string::npos) {
      const std::vector<std::string_view> parts = names_in(whole, ",;/| ");
      if (std::ranges::count_if(parts, head_.clues.is_known) >=
          std::max<long>(1, std::ranges::count_if(names, head_.clues.is_known))) {
        names = parts;
      } else if (head_.syntax.separator == ' ' && rows_.size() > 1) {
        names = {whole};
      }
    }
    if ((names.size() > 1 || row.fields.size() > 1) && head_.width == 1 && file_.warnings.empty()) {
      file_.warnings.push_back(
          fmt::format("line {}, {}, is taken for {}", row.line, shown(whole), counted(names.size(), "name")));
    }
    for (const std::string_view name : names) add_listed(name, row.line);
  }

  void add_line(const SavedRow& row) {
    groups_.close();
    const std::string name =
        layout_.set && !row.at(*layout_.set).empty() ? std::string(row.at(*layout_.set)) : unnamed(row);
    for (std::size_t column = layout_.genes; column < row.fields.size(); ++column) {
      std::string_view member = row.fields[column];
      // Enrichr's libraries give each gene a weight.
      const std::size_t comma = layout_.set ? member.rfind(',') : std::string_view::npos;
      if (comma != std::string_view::npos && parse_number(member.substr(comma + 1)) && !is_known(member))
        member = member.substr(0, comma);
      add(name, member, row.line);
    }
  }

  void add_row(const SavedRow& row) {
    if (row.fields == head_.header.fields) return;  // As where files were joined with cat.
    if (head_.has_header() && row.fields.size() > head_.column_count() && head_.dialect == nullptr) {
      head_.input.fail(
          row.line, fmt::format("{} in a table of {}; quote a value that holds a {}",
                                counted(row.fields.size(), "field"), counted(head_.column_count(), "column"),
                                separator_name(head_.syntax.separator)));
    }
    if (seed_rows_) {
      const double weight = seed_rows_->weight_of(row);
      if (weight == 0) return;
      if (seed_rows_->weighs()) weight_ = weight;
    }
    std::string set(layout_.set ? row.at(*layout_.set) : "");
    if (layout_.row_is_set) {
      groups_.close();
      if (is_missing(set)) set = unnamed(row);
    }
    // A nested scan's levels are communities of their own, named as in its other formats.
    if (level_ && use_ == SetUse::communities) set.append("/").append(row.at(*level_));
    if (level_ && use_ == SetUse::found && row.at(*level_) != "1") return;
    if (layout_.set && has_gaps_ && is_missing(set)) return;
    const auto add_gene = [&](std::string_view gene) {
      if (set.empty()) return add_listed(gene, row.line);
      if (!layout_.lists_sets) return add(set, gene, row.line);
      for (const std::string_view one : names_in(set, ";|")) add(one, gene, row.line);
    };
    const std::string_view cell = row.at(layout_.genes);
    if (layout_.list == 0 || is_known(cell)) return add_gene(cell);
    for (const std::string_view gene : names_in(cell, {&layout_.list, 1})) add_gene(gene);
  }

  void add_column(std::size_t column) {
    groups_.close();
    const bool described = head_.dialect != nullptr || rows_[0].at(column) == "na";
    const std::string name =
        head_.header.at(column).empty() ? std::to_string(column + 1) : std::string(head_.header.at(column));
    for (const SavedRow& row : rows_) {
      // GMX's second line, which may be blank, describes the sets.
      if (!described || row.line != head_.header.line + 1) add(name, row.at(column), row.line);
    }
  }

  void add_marked(std::size_t column) {
    for (const SavedRow& row : rows_) {
      if (!head_.header.at(column).empty() && matches("1|true", lowered(row.at(column))))
        add(head_.header.at(column), row.at(layout_.genes), row.line);
    }
  }

  void describe() {
    std::string& how = file_.how = layout_.shape == Shape::list ? "a list" : head_.format();
    if (!head_.titles.empty()) how += fmt::format(", {} skipped", counted(head_.titles.size(), "title row"));
    if (!head_.titles.empty())
      how += fmt::format(" from {}", shown(fmt::to_string(fmt::join(head_.titles[0].fields, " "))));
    if (layout_.shape >= Shape::columns) how += ", a set under each heading";
    if (layout_.shape == Shape::lines && head_.dialect == nullptr) how += ", a set on each line";
    if (layout_.shape == Shape::table || (layout_.shape == Shape::list && head_.has_header()))
      how += ", genes from " + head_.name_of(layout_.genes);
    if (layout_.set && (layout_.shape == Shape::table || head_.dialect == nullptr))
      how += ", sets named by " + head_.name_of(*layout_.set);
    if (seed_rows_) how += seed_rows_->how();
  }

  void warn_of_like_labels() {
    std::unordered_map<std::string, std::string_view> spellings;
    for (const NamedSet& set : file_.sets) {
      const auto first = spellings.emplace(lowered(trimmed(set.name)), set.name);
      if (first.second) continue;
      return file_.warnings.push_back(
          fmt::format("the sets {} and {} differ only in letter case, and were kept apart",
                      shown(first.first->second), shown(set.name)));
    }
  }

  const TableHead& head_;
  std::vector<SavedRow> rows_;
  SetUse use_;
  const SeedOptions& seeds_;
  std::optional<SeedRows> seed_rows_;
  SetLayout layout_;
  bool is_gmt_;  // Names stand in it as they are, without a guard against formulas.
  std::optional<std::size_t> level_;
  std::string list_name_;
  bool has_gaps_;  // `NA` and the like stand for no name.
  std::size_t unnamed_ = 0;
  std::optional<double> weight_;  // Of the row that is being read.
  Groups groups_;
  bool is_list_ = false;
  SetFile file_;
};

}  // namespace

SetFile read_set_file(TextInput& input, SetUse use, const ColumnChoice& choice, const IsKnown& is_known,
                      const SeedOptions& seeds, bool top_only) {
  if (std::optional<SetFile> file = top_only ? std::nullopt : read_tool_output(input)) {
    if (use == SetUse::seeds && seeds.is_set()) input.fail("‹seed_weight› and ‹seeds_where› need a table");
    return std::move(*file);
  }
  const TableHead head = sets_head(input, choice, is_known);
  if (head.data.empty()) {
    input.fail(head.has_header() ? "there are no names, only a header; list one a line"
                                 : "there are no names; list one a line");
  }
  if (top_only) return SetFileReader(head, head.data, use, seeds).read();
  std::vector<SavedRow> rows;
  for (Chunk chunk; input.next(chunk);) {
    for (SavedRow& row : head.rows_of(chunk, chunk.size)) {
      if (row.line >= head.data[0].line) rows.push_back(std::move(row));
    }
  }
  if (rows.empty()) input.fail(head.data[0].line, "a quote is left open; close it");
  return SetFileReader(head, std::move(rows), use, seeds).read();
}

}  // namespace stratawalk::reading
