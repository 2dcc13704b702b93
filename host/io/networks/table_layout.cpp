#include "host/io/networks/table_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/io/networks/muxviz.hpp"
#include "host/io/text/column_names.hpp"
#include "host/io/text/column_values.hpp"

namespace stratawalk::reading {
namespace {

using Kind = TableLayout::Kind;
using Open = TableLayout::Open;

constexpr std::size_t kMostColumnsTried = 50;

bool is_mitab(const TableHead& head) {
  constexpr std::size_t kColumnsOfOldestMitab = 15;
  const auto is_identifier = [](std::string_view cell) { return cell == "-" || contains(cell, ":"); };
  return head.dialect.separator == '\t' && head.width >= kColumnsOfOldestMitab &&
         std::ranges::all_of(head.data, [&](const SavedRow& row) {
           return is_identifier(row.at(0)) && is_identifier(row.at(1)) && is_identifier(row.at(9));
         });
}

class Planner {
 public:
  Planner(FileReading& file, TableHead& head) : file_(file), head_(head), choice_(file.settings.columns) {}

  TableLayout plan() {
    layout_.format = fmt::format("{}-separated table", separator_name(head_.dialect.separator));
    const bool roles_known = recognise_format();
    if (choice_.source) {
      layout_.source = chosen(*choice_.source);
      layout_.target = chosen(*choice_.target);
      if (layout_.kind == Kind::cytoscape) layout_.kind = Kind::plain;
    } else if (!roles_known) {
      if (has_header()) {
        find_named_nodes();
      } else {
        find_unnamed_nodes();
      }
    }
    if (choice_.weight || choice_.complete) layout_.weight = chosen(choice_.weight);
    if (choice_.layer || choice_.complete) layout_.layer = chosen(choice_.layer);
    if (!choice_.complete && !roles_known && layout_.kind != Kind::muxviz) {
      if (has_header()) {
        find_named_roles();
      } else {
        find_unnamed_roles();
      }
    }
    const bool any_width = choice_.complete || layout_.kind == Kind::mitab || layout_.kind == Kind::networkx;
    layout_.most_fields = any_width ? ~std::size_t{0} : std::max(head_.width, header().size());
    if (has_header() && !any_width) layout_.most_fields = header().size();
    head_.header_is_sure |= has_header() && (roles_known || std::max(layout_.source, layout_.target) > 1);
    return layout_;
  }

 private:
  Header header() const { return head_.header.fields; }
  bool has_header() const { return !header().empty(); }
  ColumnValues values(std::size_t column) const { return {head_.data, column}; }
  std::optional<std::size_t> named(std::string_view name) const { return find_column(header(), name); }

  std::size_t chosen(const std::string& name) const {
    const std::optional<std::size_t> column = named(name);
    if (column && *column < std::max(head_.width, header().size())) return *column;
    file_.input.fail(fmt::format("‹columns› asks for column {}, but the file has {}", shown(name),
                                 has_header() ? fmt::format("only these: {}", fmt::join(header(), ", "))
                                              : counted(head_.width, "column") + " and no header"));
  }
  std::optional<std::size_t> chosen(const std::optional<std::string>& name) const {
    return name ? std::optional(chosen(*name)) : std::nullopt;
  }

  // Returns whether the format fixes the roles.
  bool recognise_format() {
    if (is_mitab(head_)) {
      if (!has_header()) {
        head_.header.fields = {"ID A",      "ID B",   "Alt IDs A", "Alt IDs B",   "Aliases A",
                               "Aliases B", "Method", "Author",    "Publication", "Taxid A",
                               "Taxid B",   "Type",   "Database",  "Interaction", "Confidence"};
      }
      layout_.kind = Kind::mitab;
      layout_.format = "PSI-MITAB";
      head_.dialect.quotes = false;
      return true;
    }
    const std::optional<ColumnPair> ends = node_columns(header());
    if (ends && named("Experimental System Type")) {
      std::tie(layout_.source, layout_.target) = *ends;
      layout_.layer = named("Experimental System Type");
      layout_.kind = Kind::biogrid;
      layout_.format = "BioGRID";
      head_.dialect.quotes = head_.dialect.separator != '\t' || file_.input.head().text().starts_with('"');
      return true;
    }
    if (named("combined_score")) layout_.format = "STRING";
    if (!has_header() && head_.data[0].at(2).starts_with('{')) {
      layout_.kind = Kind::networkx;
      layout_.format = "NetworkX edge list";
      return true;
    }
    return recognise_cytoscape_table();
  }

  bool recognise_cytoscape_table() {
    const SavedRow& top = has_header() ? head_.header : head_.data[0];
    const std::optional<std::size_t> name = find_column(top.fields, "shared name");
    if (!name || !find_column(top.fields, "shared interaction") || node_columns(top.fields)) return false;
    if (!has_header()) head_.promote_first_row();
    layout_.kind = Kind::cytoscape;
    layout_.format = "Cytoscape edge table";
    layout_.source = layout_.target = *name;
    layout_.weight = weight_column(header());
    layout_.layer = named("shared interaction");
    return true;
  }

  void find_named_nodes() {
    std::optional<ColumnPair> ends = node_columns(header());
    if (!ends) {
      ends = twin_columns(header());
      if (ends && values(ends->first).fractions > 0) ends.reset();  // `score1` and `score2` are no nodes.
    }
    if (ends) {
      std::tie(layout_.source, layout_.target) = *ends;
      return;
    }
    const std::optional<std::size_t> weight = weight_column(header());
    const std::optional<std::size_t> layer = layer_column(header());
    std::vector<std::size_t> free;
    for (std::size_t column = head_.row_names ? 1 : 0; column < header().size() && free.size() < 2;
         ++column) {
      if (column != weight && column != layer && !header()[column].empty()) free.push_back(column);
    }
    if (free.size() < 2) refuse_one_node_column();
    layout_.source = free[0];
    layout_.target = free[1];
    check_node_values();
  }

  [[noreturn]] void refuse_one_node_column() const {
    file_.input.fail(has_header() ? head_.header.line : head_.data[0].line,
                     "an edge needs two columns of nodes, but there is one; separate them with tabs, commas "
                     "or spaces, or name them with ‹columns›");
  }

  // Where nothing names the nodes' columns, fractions in one of them are a sign of another table.
  void check_node_values() const {
    for (const std::size_t column : {layout_.source, layout_.target}) {
      const ColumnValues found = values(column);
      const ColumnValues other = values(layout_.source + layout_.target - column);
      if (found.only_numbers() && found.fractions > found.whole && !other.numeric()) {
        file_.input.fail(head_.data[0].line,
                         fmt::format("{} holds fractions, not nodes; an edge needs two columns of nodes, "
                                     "which ‹columns› can name (‹columns› source,target)",
                                     column_name(head_, column)));
      }
    }
  }

  bool counts_rows(std::size_t column) const {
    const std::optional<std::uint64_t> first = parse_count(head_.data[0].at(column));
    for (std::size_t i = 0; i < head_.data.size(); ++i) {
      if (!first || *first > 1 || parse_count(head_.data[i].at(column)) != *first + i) return false;
    }
    return true;
  }

  void find_unnamed_nodes() {
    std::vector<std::size_t> used;
    for (std::size_t column = 0; column < std::min(head_.width, kMostColumnsTried); ++column) {
      if (!values(column).empty()) used.push_back(column);
    }
    if (used.size() < 2) refuse_one_node_column();
    layout_.source = used[0];
    layout_.target = used[1];
    if (used.size() > 2) weigh_three_columns(used[0], used[1], used[2]);
    check_node_values();
  }

  // The nodes are in the first two columns, unless the values plainly say otherwise.
  void weigh_three_columns(std::size_t first, std::size_t second, std::size_t third) {
    const ColumnValues a = values(first);
    const ColumnValues b = values(second);
    const ColumnValues c = values(third);
    const auto is_few = [](const ColumnValues& few, const ColumnValues& x, const ColumnValues& y) {
      return 2 * few.distinct.size() <= std::min(x.distinct.size(), y.distinct.size());
    };
    const bool apart = a.shared_with(b) == 0 && c.only_words();
    head_.row_names = counts_rows(first) && b.only_words() && c.only_words() && b.shared_with(c) > 0;
    const bool muxviz = head_.width == 4 && a.only_whole() && b.only_whole() && c.only_whole() &&
                        values(3).numeric() && (is_named_as_muxviz(file_.input.path()) || is_few(a, b, c));
    const bool weight_first = a.only_numbers() && a.fractions > 0 && !b.numeric() && c.only_words();
    const bool layer_first =
        apart && b.shared_with(c) > 0 && a.shared_with(c) == 0 && 2 * a.distinct.size() <= head_.data.size();
    if (head_.row_names || muxviz || weight_first || layer_first) {
      layout_.source = second;
      layout_.target = third;
    } else if (apart && (a.shared_with(c) > 0 || b.fractions > b.words) && b.shared_with(c) == 0 &&
               (b.numeric() || b.distinct.size() < c.distinct.size())) {
      layout_.target = third;
    }
    if (muxviz) {
      layout_ = {Kind::muxviz, second, third, 3, first, Open::nothing, 0, "muxViz edge list"};
    }
  }

  std::vector<std::size_t> other_columns() const {
    std::vector<std::size_t> columns;
    const std::size_t width = std::min(std::max(head_.width, header().size()), kMostColumnsTried);
    for (std::size_t column = head_.row_names ? 1 : 0; column < width; ++column) {
      if (column != layout_.source && column != layout_.target && !values(column).empty()) {
        columns.push_back(column);
      }
    }
    return columns;
  }

  // Notes and identifiers differ from row to row; layers recur.
  bool could_name_layers(const ColumnValues& found) const {
    constexpr std::size_t kFewRows = 20;
    return head_.data.size() < kFewRows || !found.all_distinct();
  }

  bool gives_direction(std::size_t column) {
    const auto is_direction = [](std::string_view word) {
      return is_one_of(lowered(word), {"directed", "undirected", "mixed"});
    };
    const ColumnValues found = values(column);
    if (found.empty() || !std::ranges::all_of(found.distinct, is_direction)) return false;
    head_.declares_directed |= found.distinct.contains("directed") || found.distinct.contains("Directed");
    return true;
  }

  void find_named_roles() {
    std::vector<std::string> names(header().begin(), header().end());
    const std::vector<std::size_t> others = other_columns();
    for (const std::size_t column : others) {
      if (column < names.size() && gives_direction(column)) names[column] = "direction";
    }
    names.resize(std::max(names.size(), head_.width));
    for (const std::size_t column : {layout_.source, layout_.target}) names[column].clear();
    if (!layout_.weight) layout_.weight = weight_column(names);
    if (!layout_.layer) layout_.layer = layer_column(names);
    if (layout_.weight == layout_.layer) (choice_.layer ? layout_.weight : layout_.layer).reset();
    // A weight's column that has no value at all is what a template or an export left unfilled.
    const auto is_unfilled = [&](const std::optional<std::size_t>& column) {
      return column && file_.input.head_is_all() && values(*column).empty();
    };
    if (!choice_.weight && is_unfilled(layout_.weight)) layout_.weight.reset();
    if (!choice_.layer && is_unfilled(layout_.layer)) layout_.layer.reset();

    if (others.empty() || others[0] >= header().size()) return;
    const std::size_t third = others[0];
    const bool is_third =
        third <= (head_.row_names ? 3U : 2U) && third > std::min(layout_.source, layout_.target);
    const bool twin =
        twin_columns(std::span(names).subspan(third, std::min<std::size_t>(2, names.size() - third))) &&
        !values(third).numeric();
    if (!is_third || twin || third == layout_.weight || third == layout_.layer || is_annotation(names[third]))
      return;
    const ColumnValues found = values(third);
    if (found.numeric() ? !layout_.weight : !layout_.layer && could_name_layers(found)) assign(third, found);
  }

  void find_unnamed_roles() {
    for (const std::size_t column : other_columns()) {
      if (column == layout_.weight || column == layout_.layer || gives_direction(column)) continue;
      const ColumnValues found = values(column);
      const bool numeric = !found.only_words();
      if (numeric && layout_.open == Open::weight_or_layer && !layout_.layer && !found.only_whole()) {
        layout_.layer = std::exchange(layout_.weight, std::nullopt);
        layout_.open = Open::layer;
      }
      if (numeric ? layout_.weight.has_value() : layout_.layer || !could_name_layers(found))
        refuse_unclear(column);
      assign(column, found);
    }
    if (layout_.open == Open::weight_or_layer && layout_.layer) layout_.open = Open::nothing;
  }

  void assign(std::size_t column, const ColumnValues& found) {
    if (found.words > 0 && found.whole > 0 && found.fractions == 0) refuse_unclear(column);
    if (found.only_words()) {
      layout_.layer = column;
      return;
    }
    layout_.weight = column;
    if (found.only_whole() && !layout_.layer && !file_.settings.weights_expected) {
      layout_.open = Open::weight_or_layer;
    }
  }

  [[noreturn]] void refuse_unclear(std::size_t column) const {
    const auto row = std::ranges::find_if(
        head_.data, [&](const SavedRow& r) { return !r.at(column).empty() && !parse_number(r.at(column)); });
    const SavedRow& sample = row == head_.data.end() ? head_.data[0] : *row;
    file_.input.fail(
        sample.line,
        fmt::format("cannot tell what {} ({}) holds; say so with ‹columns› {} or ‹columns› {}, or leave it "
                    "out with ‹columns› {}",
                    column_name(head_, column), shown(sample.at(column)), columns_flag(layout_, column, {}),
                    columns_flag(layout_, {}, column), columns_flag(layout_, layout_.weight, layout_.layer)));
  }

  FileReading& file_;
  TableHead& head_;
  const ColumnChoice& choice_;
  TableLayout layout_;
};

}  // namespace

TableLayout lay_out_table(FileReading& file, TableHead& head) {
  return Planner(file, head).plan();
}

std::string column_name(const TableHead& head, std::size_t column) {
  const std::string_view heading = head.header.at(column);
  return heading.empty() ? fmt::format("column {}", column + 1) : shown(heading);
}

std::string columns_flag(const TableLayout& layout, std::optional<std::size_t> weight,
                         std::optional<std::size_t> layer) {
  std::vector<std::string_view> roles(
      1 + std::max({layout.source, layout.target, weight.value_or(0), layer.value_or(0)}), "-");
  roles[layout.source] = "source";
  roles[layout.target] = "target";
  if (weight) roles[*weight] = "weight";
  if (layer) roles[*layer] = "layer";
  if (roles[0] == "-") roles[0] = "skip";  // A leading dash would be taken for a flag.
  return fmt::format("{}", fmt::join(roles, ","));
}

}  // namespace stratawalk::reading
