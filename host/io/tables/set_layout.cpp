// The column of genes is the one that holds the names which the run has from elsewhere. Headings, and the
// look of the values, decide where those do not.
#include "host/io/tables/set_layout.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace stratawalk::reading {
namespace {

using Shape = SetLayout::Shape;
using Column = std::optional<std::size_t>;
using SavedRows = std::span<const SavedRow>;

constexpr std::size_t kRowsOfEvidence = 5000;
constexpr std::size_t kMostColumnsTried = 60;

constexpr std::string_view kGeneHeadings =
    "node|member|members|subunits|genes|proteins|nodes|orf|genesymbol|symbol|hgncsymbol|genename|gene|"
    "protein|"
    "genenames|symbols|geneid|nodeid|nodeids|proteinid|entrezid|ensemblid|ensemblgeneid|uniprot|actor|vertex|"
    "seed|"
    "seeds";
constexpr std::string_view kLooseGeneHeadings =
    "*symbol|*symbols|*genename|*genenames|*genes|*members|*geneid|entrez*|ensembl*|uniprot*|feature*|names|"
    "name|id";
constexpr std::string_view kSetHeadings =
    "complex|complexname|set|setname|geneset|gsname|community|cluster|module|group|pathway|term|block|class|"
    "label|membership|*complex*|*cluster*|*communit*|*module*|*color|*colors|*colour|*pathway*|term*|goid|"
    "goterm|"
    "setid|groupid|*disease*|*phenotype*|*partition*|signature|celltype";

Headings names_set_columns(SavedRows rows, std::size_t width) {
  const Header names = rows[0].fields;
  const bool made_up =
      std::ranges::all_of(names, [](const std::string& name) { return matches("|x|V[0-9]", name); });
  const bool named = !find_headings(names, std::string(kGeneHeadings) + "|name|id").empty();
  return (made_up || named) && !has_number(rows[0]) && names.size() + 1 >= width ? Headings::perhaps
                                                                                 : Headings::no;
}

class Planner {
 public:
  Planner(const TableHead& head, SavedRows rows, SetUse use, const Columns& explained)
      : head_(head),
        all_rows_(rows),
        rows_(rows.first(std::min(rows.size(), kRowsOfEvidence))),
        use_(use),
        explained_(explained) {}

  SetLayout plan() {
    if (head_.column(Role::sets)) return {Shape::columns, first_of_columns()};
    Column set = head_.column(Role::set);
    if (const Column first = head_.column(Role::genes)) return {Shape::lines, *first, set};
    const Columns named = head_.columns(Role::gene);
    if (named.size() == 1 && head_.column_count() == 1) return {Shape::list};
    if (named.empty() && !set && head_.dialect == nullptr) {
      if (const std::optional<SetLayout> layout = head_.has_header() ? with_header() : without_header())
        return *layout;
    }
    const std::size_t genes = named.empty() ? find_genes(set) : most_known(named);
    if (named.empty() && !set && !wants_list() && has_marks_beside(genes)) return {Shape::marks, genes};
    SetLayout layout{Shape::table, genes, set, list_separator(genes)};
    layout.row_is_set = layout.list != 0 && head_.dialect != nullptr && head_.dialect->list != 0;
    layout.row_is_set |= layout.list != 0 && 2 * cells_with(genes, layout.list) > rows_.size();
    const bool is_settled =
        head_.dialect != nullptr || !head_.clues.choice.columns.empty() || use_ == SetUse::genes;
    if (!set && !is_settled) layout.set = find_sets(layout);
    layout.lists_sets =
        layout.set && !layout.row_is_set && head_.dialect == nullptr && lists_sets(*layout.set);
    return layout;
  }

 private:
  Header header() const { return head_.header.fields; }
  std::string_view heading(std::size_t column) const { return head_.header.at(column); }
  std::size_t column_count() const { return std::min(head_.column_count(), kMostColumnsTried); }
  bool wants_list() const { return use_ != SetUse::reference && use_ != SetUse::found; }
  const ColumnValues& values(std::size_t column) {
    return values_.try_emplace(column, rows_, column).first->second;
  }
  std::size_t known_in(const ColumnValues& found) const {
    return std::ranges::count_if(found.distinct, head_.clues.is_known);
  }

  std::size_t cells_with(std::size_t column, char separator) const {
    return std::ranges::count_if(rows_, [&](const SavedRow& row) {
      return contains(row.at(column), {&separator, 1});
    });
  }

  char list_separator(std::size_t column) {
    if (head_.dialect != nullptr && head_.dialect->list != 0) return head_.dialect->list;
    const bool plural = plain_word(heading(column)).ends_with('s');
    for (const char separator : std::string_view(";|,/ _")) {
      std::set<std::size_t> lengths;
      for (const std::string_view cell : values(column).distinct) {
        if (!contains(cell, {&separator, 1}) || head_.clues.is_known(cell)) continue;
        const std::vector<std::string_view> names = names_in(cell, {&separator, 1});
        if (std::ranges::count_if(names, head_.clues.is_known) > 1) return separator;
        lengths.insert(names.size());
      }
      // With no name to go by, `TP53|7157` in every row is no list, and nor is a description.
      const bool usual = 2 * cells_with(column, separator) > rows_.size();
      if (usual && (plural ? separator != '_' : lengths.size() > 1 && contains(";|,", {&separator, 1})))
        return separator;
      if (separator == ';' && !lengths.empty()) return separator;
    }
    return 0;
  }

  std::size_t known_genes(std::size_t column) {
    const char separator = list_separator(column);
    if (separator == 0) return known_in(values(column));
    std::set<std::string_view> names;
    for (const std::string_view cell : values(column).distinct) {
      for (const std::string_view name : names_in(cell, {&separator, 1})) names.insert(name);
    }
    return std::ranges::count_if(names, head_.clues.is_known);
  }

  std::size_t most_known(const Columns& columns) {
    return columns.size() == 1
               ? columns[0]
               : std::ranges::max(columns, {}, [&](std::size_t at) { return known_genes(at); });
  }

  std::optional<SetLayout> with_header() {
    if (head_.column_count() == 1 && list_separator(0) == 0) return SetLayout{Shape::list};
    // GMX has a row of descriptions, and a spreadsheet's lists end at different rows.
    const std::size_t first = first_of_columns();
    const bool described = rows_.size() > 1 && rows_[0].at(first) == "na";
    bool ragged = false;
    std::set<Look> looks;
    for (std::size_t column = first; column < column_count(); ++column) {
      const ColumnValues own(rows_.subspan(described ? 1 : 0), column);
      if (own.distinct.size() + own.missing < own.size() || own.fractions > 0) return std::nullopt;
      looks.insert(known_in(own) > 0 ? Look::symbol : own.usual_look);
      // A table's gaps are anywhere, but a shorter list's are all at its end.
      const auto is_gap = [&](const SavedRow& row) { return is_missing(row.at(column)); };
      if (!std::ranges::is_partitioned(rows_, std::not_fn(is_gap))) return std::nullopt;
      ragged |= is_gap(rows_.back());
    }
    const bool headed =
        !find_headings(header(), fmt::format("{}|{}", kGeneHeadings, kLooseGeneHeadings)).empty();
    if (looks.size() > 1 || column_count() < first + 2 || !(described || (ragged && !headed)))
      return std::nullopt;
    return SetLayout{Shape::columns, first};
  }

  bool has_marks_beside(std::size_t genes) {
    std::size_t marked = 0;
    for (std::size_t at = 0; at < column_count(); ++at)
      marked += at != genes && values(at).only("[01]|true|false") ? 1 : 0;
    return head_.has_header() && marked > 1 && marked + 1 + first_of_columns() >= column_count();
  }

  std::size_t first_of_columns() const { return head_.row_names && counts_rows(rows_, 0) ? 1 : 0; }

  std::optional<SetLayout> without_header() {
    const std::size_t several =
        std::ranges::count_if(all_rows_, [](const SavedRow& row) { return row.fields.size() > 1; });
    const bool mostly_single = 2 * several < all_rows_.size();
    if (use_ == SetUse::communities && mostly_single && several > 0 && head_.syntax.separator != '\t') {
      if (several == 1 || 10 * several <= all_rows_.size()) return SetLayout{Shape::list};
      head_.ask("most lines have one name, but some have more",
                {{"gene", "one list"}, {"genes", "a set on each line"}});
    }
    const bool one_list = use_ == SetUse::seeds || use_ == SetUse::genes;
    if (all_rows_.size() == 1 && all_rows_[0].at(0).starts_with('[') && wants_list())
      return SetLayout{Shape::list};
    if (several == 0 ? wants_list() : one_list && mostly_single) return SetLayout{Shape::list};
    if (const std::optional<SetLayout> layout = pairs()) return layout;
    std::optional<SetLayout> layout = lines();
    if (!layout && one_list && all_rows_.size() == 1 && !has_number(all_rows_[0]))
      return SetLayout{Shape::list};
    if (layout && !layout->set && one_list && (all_rows_.size() == 1 || head_.syntax.separator == ','))
      layout->shape = Shape::list;
    return layout;
  }

  // `node label` or `label node`: labels recur and are not nodes, which sets of two cannot say of a column.
  std::optional<SetLayout> pairs() {
    if (!std::ranges::all_of(all_rows_, [](const SavedRow& row) { return row.fields.size() == 2; }))
      return std::nullopt;
    const ColumnValues left(all_rows_, 0), right(all_rows_, 1);
    const std::size_t known_left = known_in(left), known_right = known_in(right);
    const bool by_names = std::min(known_left, known_right) == 0 && known_left != known_right;
    const bool label_first = by_names ? known_left == 0 : left.distinct.size() < right.distinct.size();
    const ColumnValues &labels = label_first ? left : right, &nodes = label_first ? right : left;
    const bool partition = nodes.all_distinct() && 2 * labels.distinct.size() <= all_rows_.size();
    const bool both_nodes = !by_names && known_left > 0 && !labels.numeric();
    if (labels.all_distinct() || labels.fractions > 0 || both_nodes ||
        (!partition && left.shared_with(right) > 0))
      return std::nullopt;
    return SetLayout{Shape::table, label_first ? 1U : 0U, label_first ? 0 : 1};
  }

  // Whether `column` lacks the known names that `names` has, by its look or beyond chance.
  bool is_unlike(const ColumnValues& column, const ColumnValues& names) const {
    constexpr double kChance = 0.05;
    if (known_in(column) > 0) return false;
    const double share =
        static_cast<double>(known_in(names)) / (static_cast<double>(names.distinct.size()) + 0.5);
    return column.usual_look != names.usual_look || std::pow(1 - share, column.size()) < kChance;
  }

  // A line's members may follow its name, or its name and a description as in GMT.
  std::optional<SetLayout> lines() {
    constexpr std::size_t kColumnsCompared = 8;
    const std::size_t width = usual_width(rows_);
    const bool uniform =
        std::ranges::all_of(rows_, [&](const SavedRow& row) { return row.fields.size() == width; });
    if (width == 1) return SetLayout{Shape::lines};
    const ColumnValues members(rows_, std::min<std::size_t>(width - 1, 2), kColumnsCompared);
    const std::size_t first = width > 2 && is_unlike(values(1), members) ? 2
                              : is_unlike(values(0), members)            ? 1
                                                                         : 0;
    const bool has_known = known_in(members) > 0;
    if (!has_known && members.usual_look == Look::fraction) return std::nullopt;
    for (std::size_t column = first; column < std::min(width, kColumnsCompared) && (uniform || first > 0);
         ++column) {
      if (is_unlike(values(column), members)) return std::nullopt;
    }
    if (is_unlike(members, values(0)) && (known_in(values(0)) > 0 || (uniform && members.numeric())))
      return std::nullopt;
    if (first == 0) return SetLayout{Shape::lines};
    if (uniform && (first + 1 == width || !values(0).all_distinct())) return std::nullopt;
    return SetLayout{Shape::lines, first, 0};
  }

  std::size_t find_genes(Column set) {
    const Columns of_sets = find_headings(header(), kSetHeadings),
                  exact = find_headings(header(), kGeneHeadings);
    const Columns headed = find_headings(header(), fmt::format("{}|{}", kGeneHeadings, kLooseGeneHeadings));
    const auto is_among = [](const Columns& columns, std::size_t at) {
      return std::ranges::count(columns, at) > 0;
    };
    std::map<std::size_t, std::size_t> known;
    std::size_t most = 0;
    for (std::size_t at = 0; at < column_count(); ++at) {
      const ColumnValues& found = values(at);
      if (at == set || found.size() == found.missing) continue;
      // Where genes are numbered, so are rows, clusters and counts; and a list of them looks like a fraction.
      const bool is_named = is_among(headed, at) || names_identifiers(heading(at));
      const bool is_measure =
          found.fractions > found.whole || is_among(of_sets, at) || is_annotation(heading(at));
      const bool lists_numbers = std::ranges::any_of(
          found.distinct, [](std::string_view cell) { return std::ranges::count(cell, ',') > 2; });
      if (found.numeric() && !is_named && is_measure && !lists_numbers) continue;
      if (at == 0 && head_.row_names && counts_rows(rows_, 0)) continue;
      most = std::max(most, known[at] = known_genes(at));
    }
    Columns likely;
    for (const auto& entry : known) {
      if (2 * entry.second >= most) likely.push_back(entry.first);
    }
    const auto narrow = [&](const auto& fits) {
      if (std::ranges::any_of(likely, fits)) std::erase_if(likely, std::not_fn(fits));
    };
    const std::optional<ColumnPair> ends = node_columns(header());
    if (ends && is_among(likely, ends->first) && is_among(likely, ends->second))
      ask_for_genes(likely, of_sets);
    narrow([&](std::size_t at) {
      return !values(at).numeric() || names_identifiers(heading(at)) || is_among(exact, at) ||
             (most > 0 && list_separator(at) != 0);
    });
    narrow([&](std::size_t at) { return is_among(headed, at); });
    if (!likely.empty() && is_among(headed, likely[0])) {
      Columns in_order = headed;
      std::erase_if(in_order, [&](std::size_t at) { return !is_among(likely, at); });
      return most_known(in_order);
    }
    narrow([&](std::size_t at) { return !is_among(of_sets, at) && !is_annotation(heading(at)); });
    narrow([&](std::size_t at) { return at == 0 && (head_.row_names || head_.dialect != nullptr); });
    if (most == 0) narrow([&](std::size_t at) { return values(at).usual_look == Look::symbol; });
    if (likely.size() != 1) ask_for_genes(likely, of_sets);
    return likely[0];
  }

  [[noreturn]] void ask_for_genes(const Columns& likely, const Columns& of_sets) {
    constexpr std::size_t kMostOffered = 6;
    if (likely.empty()) head_.input.fail("no column holds names; save the genes' names with the table");
    std::vector<Reading> readings;
    for (const std::size_t genes : std::span(likely).first(std::min(likely.size(), kMostOffered))) {
      readings.push_back(reading_of(genes, {}));
      for (std::size_t set = 0; set < column_count(); ++set) {
        const bool is_label =
            values(set).only_words() && (!values(set).all_distinct() || list_separator(genes) != 0);
        if (set != genes && (of_sets.empty() ? is_label : set == of_sets[0]))
          readings.push_back(reading_of(genes, set));
      }
    }
    if (head_.has_header()) readings.push_back({"sets", "a set under each heading"});
    readings.push_back({"genes", "a set on each line"});
    readings.push_back({"set,genes", "a set's name and its genes on each line"});
    head_.ask("cannot tell which column holds the genes", readings);
  }

  Reading reading_of(std::size_t genes, Column set) const {
    if (!set) return {fmt::format("gene={}", genes + 1), "the genes in " + head_.name_of(genes)};
    return {fmt::format("gene={},set={}", genes + 1, *set + 1), "those, grouped by " + head_.name_of(*set)};
  }

  Column find_sets(const SetLayout& layout) {
    const auto can_name = [&](std::size_t at) {
      return at != layout.genes && values(at).fractions <= values(at).words &&
             values(at).size() > values(at).missing;
    };
    constexpr std::size_t kFewRows = 3;
    for (const std::size_t at : find_headings(header(), kSetHeadings)) {
      const bool groups =
          layout.row_is_set || rows_.size() <= kFewRows || !values(at).all_distinct() || lists_sets(at);
      if (can_name(at) && groups && !matches("*size|*count|*score|n[uo]*", plain_word(heading(at))))
        return at;
    }
    if (layout.row_is_set) {
      for (const std::size_t at : find_headings(header(), "name|description|id|1|2")) {
        if (can_name(at) && (!heading(at).empty() || !values(at).numeric())) return at;
      }
      return std::nullopt;
    }
    const bool is_pair = column_count() - (head_.row_names && layout.genes > 0 ? 1 : 0) == 2;
    Columns labels;
    for (std::size_t at = 0; at < column_count(); ++at) {
      if (std::ranges::count(explained_, at) > 0) continue;
      const std::size_t distinct = values(at).distinct.size();
      const bool recurs =
          is_pair ? !values(at).all_distinct() : distinct > 1 && 2 * distinct <= rows_.size() + 1;
      const std::string word = plain_word(heading(at));
      const bool is_count = values(at).numeric() && matches("*s|*degree|n|num*|*count|size", word) &&
                            !matches("*class|*means", word);
      const bool is_measure = is_count || matches(kWeightHeadings, word) || is_annotation(heading(at));
      if (can_name(at) && recurs && (!is_measure || (!wants_list() && values(at).only_words())))
        labels.push_back(at);
    }
    if (labels.empty() || (use_ == SetUse::seeds && !is_pair)) return std::nullopt;
    // In a list, numbers under an unknown heading may as well be counts.
    const bool may_count =
        values(labels[0]).numeric() && !matches(kMadeUpHeadings, plain_word(heading(labels[0])));
    if (labels.size() == 1 && (!wants_list() || (is_pair && !may_count))) return labels[0];
    std::vector<Reading> readings = {reading_of(layout.genes, {})};
    for (const std::size_t at : labels) readings.push_back(reading_of(layout.genes, at));
    head_.ask(fmt::format("cannot tell whether {} sorts the genes into sets", head_.name_of(labels[0])),
              readings);
  }

  // A part of one gene's cell is also a part of another's that differs.
  bool lists_sets(std::size_t column) {
    std::set<std::string_view> seen;
    for (const std::string_view cell : values(column).distinct) {
      const std::vector<std::string_view> parts = names_in(cell, ";|");
      if (std::ranges::any_of(parts, [&](std::string_view part) { return !seen.insert(part).second; }))
        return true;
    }
    return false;
  }

  const TableHead& head_;
  SavedRows all_rows_;
  SavedRows rows_;
  SetUse use_;
  const Columns& explained_;
  std::map<std::size_t, ColumnValues> values_;
};

}  // namespace

TableHead sets_head(const TextInput& input, ColumnChoice choice, IsKnown is_known) {
  if (choice.for_all && input.has_extension(".gmt")) choice = {};
  return {input, {TableKind::sets, names_set_columns, std::move(choice), std::move(is_known)}};
}

SetLayout lay_out_sets(const TableHead& head, SavedRows rows, SetUse use, const Columns& explained) {
  return Planner(head, rows, use, explained).plan();
}

std::vector<std::string_view> names_in(std::string_view cell, std::string_view separators) {
  constexpr std::string_view kAround = " '\"[]{}";
  if (cell.starts_with("c(") && cell.ends_with(')')) cell = cell.substr(2, cell.size() - 3);
  std::vector<std::string_view> names;
  while (!cell.empty()) {
    std::string_view name = cell.substr(0, cell.find_first_of(separators));
    cell.remove_prefix(std::min(cell.size(), name.size() + 1));
    if (name.ends_with(')') && matches("?*([0-9])|?*([0-9][0-9])", name))
      name = name.substr(0, name.rfind('('));
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(kAround)));
    if (!name.empty()) names.push_back(name.substr(0, name.find_last_not_of(kAround) + 1));
  }
  return names;
}

bool is_usual_heading(std::string_view cell) {
  const std::string word = lowered(cell);
  return matches(kGeneHeadings, word) ||
         matches("set|name|id|x|p|t|b|f|lr|fc|fdr|rank|stat|type|chr|end|start", word);
}

bool can_only_be_sets(const TextInput& input) {
  constexpr std::size_t kMostWidthsOfEdges = 3;
  const TableHead head = sets_head(input, {}, [](std::string_view) { return false; });
  if (head.dialect != nullptr || head.width == 1) return true;
  if (head.has_header()) {
    const Columns genes = find_headings(head.header.fields, kGeneHeadings);
    const bool has_sets = !find_headings(head.header.fields, "set|cluster|community|module*|complex").empty();
    return (head.row_names && head.width == 2) ||
           (genes.size() == 1 && (has_sets || ColumnValues(head.data, 1).fractions > 0));
  }
  std::map<std::size_t, std::size_t> widths;
  for (const SavedRow& row : head.data) ++widths[row.fields.size()];
  return widths.size() > kMostWidthsOfEdges && 2 * widths[2] < head.data.size() &&
         2 * widths[3] < head.data.size();
}

}  // namespace stratawalk::reading
