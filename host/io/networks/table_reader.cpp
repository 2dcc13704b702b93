// Edge tables: one edge a row.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <utility>

#include "host/io/networks/formats.hpp"
#include "host/io/networks/muxviz.hpp"
#include "host/io/networks/row_filter.hpp"
#include "host/io/networks/table_layout.hpp"
#include "host/io/networks/whole_numbers.hpp"

namespace stratawalk::reading {
namespace {

using Cells = Dialect::Cells;

// `uniprotkb:P04637|intact:EBI-366083` gives P04637.
std::string_view mitab_value(std::string_view cell) {
  const std::string_view entry = cell.substr(0, cell.find('|'));
  const std::size_t colon = entry.find(':');
  if (colon == std::string_view::npos) return entry;
  std::string_view value = entry.substr(colon + 1);
  if (value.starts_with('"')) return value.substr(1, value.find('"', 1) - 1);
  return value.substr(0, value.find('('));
}

// Numbers from two databases could collide, so only the usual ones lose their prefix.
std::string_view mitab_node(std::string_view cell) {
  const std::string_view value = mitab_value(cell);
  if (!parse_count(value) || cell.starts_with("entrez")) return value;
  return {cell.data(), value.data() + value.size()};
}

// `psi-mi:"MI:0915"(physical association)` gives the words in brackets.
std::string_view mitab_term(std::string_view cell) {
  const std::string_view entry = cell.substr(0, cell.find('|'));
  const std::size_t open = entry.find('(');
  if (open == std::string_view::npos || !entry.ends_with(')')) return mitab_value(cell);
  return entry.substr(open + 1, entry.size() - open - 2);
}

// Genetic interactions get a layer of their own, as in BioGRID's tables. Their types have many names.
bool is_genetic_mitab_row(Fields fields) {
  constexpr std::size_t kTypeColumn = 11;
  const std::string_view type = field_at(fields, kTypeColumn);
  return contains(type, "genetic") || contains(type, "(sensu BioGRID)") || contains(type, "(sensu biogrid)");
}

// IntAct lists several scores, of which its own is the one that every row has.
std::string_view mitab_score(std::string_view cell) {
  const std::size_t own = cell.find("intact-miscore:");
  return mitab_value(cell.substr(own == std::string_view::npos ? 0 : own));
}

std::optional<std::string_view> networkx_attribute(std::string_view row, std::string_view key) {
  const std::size_t at = row.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  std::string_view value = row.substr(at + key.size());
  if (value.starts_with('\'')) return value.substr(1, value.find('\'', 1) - 1);
  if (value.starts_with("np.")) value.remove_prefix(value.find('(') + 1);
  return value.substr(0, value.find_first_of(",})"));
}

class TableReader {
 public:
  TableReader(FileReading& file, TableHead head)
      : file_(file),
        head_(std::move(head)),
        layout_(lay_out_table(head_, file.settings)),
        filter_(file, head_.header.fields, head_.width, layout_.cells == Cells::mitab),
        is_plain_(layout_.cells == Cells::plain && !layout_.has_dictionaries),
        fewest_fields_(1 + std::max({layout_.source, layout_.target, layout_.weight.value_or(0),
                                     layout_.layer.value_or(0)})),
        first_heading_(head_.header.at(layout_.source)) {
    head_.header_is_sure |= !file.result.filter_columns_found.empty() && !head_.header.fields.empty();
  }

  void read() {
    file_.keep_raw_weights = layout_.open == TableLayout::Open::weight_or_layer;
    file_.decimal_commas_expected = head_.syntax.separator == ';';
    refuse_second_table();
    const std::uint64_t first_line = head_.data[0].line;
    std::atomic<std::uint64_t> comments = 0;
    parse_in_parallel(file_, [&](const Chunk& chunk, EdgeSink& sink) {
      Rows rows(chunk, head_.syntax);
      while (rows.next()) {
        if (rows.line() >= first_line && !repeats_header(rows.fields()))
          add_row(rows.fields(), rows.text(), rows.line(), sink);
      }
      sink.flush();
      comments += rows.comments();
    });
    note_comments(comments);
    reconsider_top_rows();
    file_.close();
    describe_top();
    settle_whole_numbers(file_, head_, layout_);
    describe_columns();
    if (layout_.is_muxviz) apply_muxviz_names(file_);
  }

 private:
  // Such as a list of the nodes, below an empty line.
  void refuse_second_table() const {
    for (std::size_t at = 1; at < head_.data.size() && head_.dialect == nullptr; ++at) {
      const SavedRow& row = head_.data[at];
      if (row.line == head_.data[at - 1].line + 1 || row.fields == head_.header.fields) continue;
      if (names_nodes(row.at(0)) && !has_number(row) && head_.has_header() && !node_columns(row.fields))
        file_.input.fail(row.line, "a second table starts here; save the edges in a file of their own");
    }
  }

  // As where several files were joined with cat.
  bool repeats_header(Fields fields) const {
    if (first_heading_.empty() || layout_.source >= fields.size()) return false;
    const std::string_view source = fields[layout_.source];
    if (!source.starts_with(first_heading_[0]) || source != first_heading_) return false;
    return std::ranges::equal(fields, head_.header.fields) &&
           (!head_.header_is_sure || first_heading_.size() > 2);
  }

  void add_row(Fields fields, std::string_view text, std::uint64_t line, EdgeSink& sink) const {
    if (fields.size() < fewest_fields_ || fields.size() > layout_.most_fields || !is_plain_) {
      return add_unusual_row(fields, text, line, sink);
    }
    if (filter_.keeps(fields)) {
      sink.add(edge_in(fields), line);
    } else {
      ++sink.dropped.filtered;
    }
  }

  EdgeText edge_in(Fields fields) const {
    EdgeText edge{field_at(fields, layout_.source), field_at(fields, layout_.target)};
    if (layout_.weight) edge.weight = field_at(fields, *layout_.weight);
    if (layout_.layer) edge.layer = field_at(fields, *layout_.layer);
    return edge;
  }

  void add_unusual_row(Fields fields, std::string_view text, std::uint64_t line, EdgeSink& sink) const {
    if (head_.leaves_out(fields)) {
      ++sink.dropped.denied;
      return;
    }
    // Typed by hand, a file of tabs may have spaces on some lines, or several tabs to line names up.
    Rows words(text, line, {' '});
    const bool misfit = fields.size() < fewest_fields_ || fields.size() > layout_.most_fields;
    const bool has_gap = fields.size() == 1 || std::ranges::count(fields, "") > 0;
    if (misfit && has_gap && head_.syntax.separator == '\t' && !text.empty() && words.next() &&
        words.fields().size() == layout_.most_fields && (fields.size() > 1 || layout_.most_fields <= 4)) {
      fields = words.fields();
    }
    if (fields.size() > layout_.most_fields || fields.size() <= std::max(layout_.source, layout_.target)) {
      refuse_width(fields, line);
    }
    if (!filter_.keeps(fields)) {
      ++sink.dropped.filtered;
      return;
    }
    EdgeText edge = edge_in(fields);
    if (layout_.cells == Cells::edge_names) split_edge_name(edge, line);
    if (layout_.has_dictionaries) {
      if (fields.size() > 2 && !fields[2].starts_with('{')) {
        file_.input.fail(
            line, "a node's name holds the separator; write the list again with NetworkX's delimiter='\\t'");
      }
      edge.weight = networkx_attribute(text, "'weight': ");
      edge.layer = networkx_attribute(text, "'layer': ");
    }
    if (layout_.cells == Cells::mitab || layout_.cells == Cells::prefixed) {
      edge.source = mitab_node(edge.source);
      edge.target = mitab_node(edge.target);
    }
    if (layout_.cells == Cells::mitab) {
      if (edge.weight) edge.weight = mitab_score(*edge.weight);
      if (edge.layer) edge.layer = mitab_term(*edge.layer);
      if (!edge.layer && is_genetic_mitab_row(fields)) edge.layer = "genetic";
    }
    if (head_.is_curated() && (is_unnamed(edge.source) || is_unnamed(edge.target))) {
      ++sink.dropped.unnamed;
    } else if (layout_.cells == Cells::two_sides) {
      sink.add_copy({fmt::format("left {}", edge.source), fmt::format("right {}", edge.target), edge.weight},
                    line);
    } else {
      sink.add_copy(edge, line);
    }
  }

  static bool is_unnamed(std::string_view name) { return is_one_of(name, {"", "-", "UNKNOWN"}); }

  void split_edge_name(EdgeText& edge, std::uint64_t line) const {
    const std::string_view name = edge.source;
    std::string middle = fmt::format(" ({}) ", edge.layer.value_or(""));
    if (!contains(name, middle) && contains(name, " (") &&
        name.find(") ", name.find(" (")) != std::string_view::npos) {
      middle = name.substr(name.find(" ("), name.find(") ", name.find(" (")) + 2 - name.find(" ("));
    }
    const std::size_t at = name.find(middle);
    if (at == std::string_view::npos) {
      file_.input.fail(line, fmt::format("the edge {} is not named \"source (interaction) target\"; export "
                                         "the network as SIF or GraphML instead",
                                         shown(name)));
    }
    edge.source = name.substr(0, at);
    edge.target = name.substr(at + middle.size());
    if (edge.layer == "") edge.layer.reset();
  }

  [[noreturn]] void refuse_width(Fields fields, std::uint64_t line) const {
    const std::string_view separator = separator_name(head_.syntax.separator);
    const std::string found =
        fmt::format("{} ({})", counted(fields.size(), "field"),
                    shown(fmt::format("{}", fmt::join(fields, std::string(1, head_.syntax.separator)))));
    if (fields.size() > layout_.most_fields) {
      file_.input.fail(line,
                       fmt::format("{}, but the table has {} columns; quote a value that holds a {}, or "
                                   "pick the columns with ‹columns› {}",
                                   found, layout_.most_fields, separator,
                                   columns_flag(layout_, layout_.weight, layout_.layer)));
    }
    file_.input.fail(line,
                     fmt::format("{}, but an edge needs two nodes, separated by a {}; complete the line, "
                                 "or start it with # if it is a note",
                                 found, separator));
  }

  // Below the top of the file, one may be an edge whose first name starts with the comment mark.
  void note_comments(std::uint64_t all) {
    Rows top(file_.input.head(), head_.syntax);
    top.next();
    if (all > top.comments()) file_.note(counted(all - top.comments(), "comment line") + " skipped");
  }

  bool is_node(std::string_view name) const { return file_.nodes->find(name).has_value(); }

  bool header_is_an_edge() const {
    const SavedRow& header = head_.header;
    if (header.fields.empty() || head_.header_is_sure) return false;
    // Under `source`, a layer that happens to be named as its column proves nothing.
    const bool names_layer = layout_.layer && file_.layers.find(header.at(*layout_.layer));
    const bool heads_layers = !find_headings(header.fields, kLayerHeadings).empty();
    if (names_layer && !(plain_word(first_heading_) == "source" && heads_layers)) return true;
    if (heads_layers || !find_headings(header.fields, kWeightHeadings).empty()) return false;
    if (layout_.weight && node_columns(header.fields) && first_heading_.size() > 2) return false;
    return is_node(header.at(layout_.source)) || is_node(header.at(layout_.target));
  }

  // A header or a title that names a node of the file is data, even if it is malformed.
  void reconsider_top_rows() {
    EdgeSink sink(file_);
    const auto add = [&](const SavedRow& row) {
      const std::vector<std::string_view> fields(row.fields.begin(), row.fields.end());
      const std::string text = fmt::format("{}\n", fmt::join(fields, "\t"));
      add_unusual_row(fields, std::string_view(text + std::string(kPadding, '\0')).substr(0, text.size()),
                      row.line, sink);
    };
    if (header_is_an_edge()) {
      add(head_.header);
      head_.header = {};
    }
    std::erase_if(head_.titles, [&](const SavedRow& row) {
      const bool fits = row.fields.size() == layout_.most_fields;
      bool names_node = is_node(row.at(layout_.source)) || is_node(row.at(layout_.target));
      if (row.fields.size() == 1 &&
          std::cmp_equal(std::ranges::count(row.fields[0], ' ') + 1, layout_.most_fields)) {
        const std::string_view text = row.fields[0];
        names_node |= is_node(text.substr(0, text.find(' '))) || is_node(text.substr(text.rfind(' ') + 1));
      }
      // Some programs start with the number of nodes, which the last node has too.
      const bool is_count = row.fields.size() == 1 && parse_count(row.fields[0]);
      const bool is_data = names_node && !is_count && (head_.header.fields.empty() || fits);
      if (is_data) add(row);
      return is_data;
    });
    sink.flush();
  }

  void describe_top() {
    file_.result.report.format = layout_.is_muxviz          ? "muxViz edge list"
                                 : layout_.has_dictionaries ? "NetworkX edge list"
                                                            : head_.format();
    file_.result.is_curated = head_.is_curated();
    file_.result.report.directed =
        head_.declares_directed || implies_direction(head_.header.fields, layout_.source, layout_.target);
    if (!head_.titles.empty()) file_.note(counted(head_.titles.size(), "title row") + " skipped");
    if (head_.row_names) file_.note("row names skipped");
    if (head_.header.fields.empty()) {
      file_.note("no header");
      if (layout_.source == 0 && layout_.target == 1) return;
    }
    file_.note(layout_.source == layout_.target
                   ? "nodes from " + head_.name_of(layout_.source)
                   : fmt::format("nodes from {} and {}", head_.name_of(layout_.source),
                                 head_.name_of(layout_.target)));
  }

  void describe_columns() {
    if (layout_.weight) file_.note("weights from " + head_.name_of(*layout_.weight));
    if (layout_.layer) file_.note("layers from " + head_.name_of(*layout_.layer));
    if (head_.dialect != nullptr || layout_.has_dictionaries) return;
    std::vector<std::string> unused;
    for (std::size_t column = head_.row_names ? 1 : 0;
         column < std::max(head_.width, head_.header.fields.size()); ++column) {
      if (column == layout_.source || column == layout_.target || column == layout_.weight ||
          column == layout_.layer)
        continue;
      unused.push_back(head_.name_of(column));
    }
    constexpr std::size_t kMostListed = 4;
    if (unused.size() > kMostListed) unused = {counted(unused.size(), "column")};
    if (!unused.empty()) file_.note(fmt::format("{} unused", fmt::join(unused, " and ")));
  }

  FileReading& file_;
  TableHead head_;
  TableLayout layout_;
  TableFilter filter_;
  bool is_plain_;  // Picking a row's fields is all that it needs.
  std::size_t fewest_fields_;
  std::string first_heading_;
};

}  // namespace

void read_table(FileReading& file, TableHead head) {
  TableReader(file, std::move(head)).read();
}

}  // namespace stratawalk::reading
