// A role goes to the column that the user or the dialect names. Otherwise its heading and its values must
// both fit; values alone decide only where a single reading is left.
#include "host/io/networks/table_layout.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "host/io/networks/muxviz.hpp"

namespace stratawalk::reading {
namespace {

using Cells = Dialect::Cells;
using Open = TableLayout::Open;
using Column = std::optional<std::size_t>;

constexpr std::size_t kMostColumnsTried = 50;
constexpr std::string_view kYesOrNo = "[01]|true|false|yes|no|[tfyn]";
constexpr std::string_view kSigns = "1|-1|+1|0|+|-|[?]";
/// Too loose to pick a weight among many columns, but enough to confirm one.
constexpr std::string_view kLooseWeightHeadings =
    "*score*|*weight*|*corr*|*count*|*similarity|*prob|pearson*|spearman*|r|w|mi|lls|n|num*|size|support";

class Planner {
 public:
  Planner(TableHead& head, const FileSettings& settings) : head_(head), settings_(settings) {}

  TableLayout plan() {
    const ColumnChoice& choice = settings_.columns;
    // Cytoscape's tables may keep the columns that they were imported from.
    if (head_.cells() == Cells::edge_names && (choice[Role::source] || node_columns(header())))
      head_.dialect = nullptr;
    layout_.cells = head_.cells();
    if (layout_.cells == Cells::mitab && !head_.has_header()) {
      head_.header.fields = {"ID A",      "ID B",   "Alt IDs A", "Alt IDs B",   "Aliases A",
                             "Aliases B", "Method", "Author",    "Publication", "Taxid A",
                             "Taxid B",   "Type",   "Database",  "Interaction", "Confidence"};
    }
    layout_.has_dictionaries = !head_.has_header() && ends_in_dictionary(head_.data[0]);
    layout_.weight = head_.column(Role::weight);
    layout_.layer = head_.column(Role::layer);
    if (const Column source = head_.column(Role::source)) {
      layout_.source = *source;
      layout_.target = head_.column(Role::target).value_or(*source + 1);
    } else if (!layout_.has_dictionaries) {
      find_nodes();
    }
    const bool has_roles = head_.dialect != nullptr || layout_.has_dictionaries || layout_.is_muxviz;
    if (!choice.complete && !has_roles) find_weights_and_layers();

    layout_.most_fields = head_.has_header() ? header().size() : head_.width;
    const bool is_ragged = layout_.has_dictionaries || layout_.cells == Cells::mitab ||
                           (head_.dialect != nullptr && !head_.has_header());
    if (choice.complete || is_ragged) layout_.most_fields = ~std::size_t{0};
    head_.header_is_sure |=
        head_.has_header() && (head_.dialect != nullptr || std::max(layout_.source, layout_.target) > 1);
    return layout_;
  }

 private:
  Header header() const { return head_.header.fields; }
  std::string_view heading(std::size_t column) const { return head_.header.at(column); }
  const ColumnValues& values(std::size_t column) {
    return values_.try_emplace(column, head_.data, column).first->second;
  }
  bool recurs(std::size_t column) { return 2 * values(column).distinct.size() <= head_.data.size(); }

  /// Those that have values but no role yet.
  Columns free_columns(bool nodes_are_taken) {
    Columns columns;
    for (std::size_t at = head_.row_names ? 1 : 0; at < std::min(head_.column_count(), kMostColumnsTried);
         ++at) {
      const bool is_node = nodes_are_taken && (at == layout_.source || at == layout_.target);
      if (!is_node && at != layout_.weight && at != layout_.layer && !values(at).empty())
        columns.push_back(at);
    }
    return columns;
  }

  // Where a node recurs, its other names recur with it. Edges, weights and layers do not.
  bool name_the_same(std::size_t one, std::size_t other) {
    constexpr std::size_t kLeastEvidence = 3;
    const std::size_t count = values(one).distinct.size();
    if (count != values(other).distinct.size() || count < kLeastEvidence ||
        count + kLeastEvidence > head_.data.size())
      return false;
    std::set<std::pair<std::string_view, std::string_view>> pairs;
    for (const SavedRow& row : head_.data) pairs.emplace(row.at(one), row.at(other));
    return pairs.size() == count;
  }

  void find_nodes() {
    std::optional<ColumnPair> ends = node_columns(header());
    if (!ends) {
      ends = node_columns(header(), true);
      // `WT_1` and `WT_2` are no nodes beside a column of names, nor `type1` and `type2` behind two of nodes.
      const bool are_numbers = ends && values(ends->first).numeric() &&
                               (values(ends->first).fractions > 0 || values(0).only_words());
      if (are_numbers || (ends && ends->first > 1 && values(0).shared_with(values(1)) > 0)) ends.reset();
    }
    if (ends && !is_headed(head_, ends->first)) ends.reset();
    std::tie(layout_.source, layout_.target) = ends ? *ends : nodes_by_values();
  }

  ColumnPair nodes_by_values() {
    Columns free = free_columns(false);
    for (const char* headings : {kWeightHeadings, kLayerHeadings}) {
      const Columns named = find_headings(header(), headings);
      if (!named.empty()) std::erase(free, named[0]);
    }
    std::erase_if(free, [&](std::size_t at) {
      return is_annotation(heading(at)) && !names_identifiers(heading(at)) && values(at).numeric();
    });
    if (free.size() < 2) {
      head_.input.fail(
          head_.has_header() ? head_.header.line : head_.data[0].line,
          "an edge needs two columns of nodes, but there is one; separate them with tabs, commas "
          "or spaces, or name them with ‹columns›");
    }
    if (free.size() > 2 && free[0] == 0 && is_row_number(values(1).only_whole() && values(2).only_whole())) {
      head_.row_names = true;
      free.erase(free.begin());
    }
    if (is_muxviz(free)) {
      layout_ = {.weight = 3, .layer = free[0], .is_muxviz = true};
      return {free[1], free[2]};
    }
    if (values(free[0]).shared_with(values(free[1])) > 0) return {free[0], free[1]};

    const auto has_fractions = [&](std::size_t at) {
      return values(at).only_numbers() && values(at).fractions > values(at).whole;
    };
    if (std::ssize(free) - std::ranges::count_if(free, has_fractions) >= 2)
      std::erase_if(free, has_fractions);
    if (const std::optional<ColumnPair> pair = columns_sharing_names(free)) {
      head_.row_names |= pair->first > 0 && counts_rows(head_.data, 0);
      return *pair;
    }
    if (has_fractions(free[0]) != has_fractions(free[1]) &&
        !(values(free[0]).numeric() && values(free[1]).numeric())) {
      head_.input.fail(head_.data[0].line,
                       fmt::format("{} holds fractions, not nodes; an edge needs two columns of nodes, which "
                                   "‹columns› can name (‹columns› source,target)",
                                   head_.name_of(free[has_fractions(free[0]) ? 0 : 1])));
    }
    // With no name in common, only headings speak for the first two among several columns of names.
    const auto is_worded = [&](std::size_t at) { return is_headed(head_, at) && values(at).only_words(); };
    const bool is_unsaid = std::ranges::count_if(free, is_worded) > 2 &&
                           !(names_nodes(heading(free[0])) && names_nodes(heading(free[1])));
    if (free.size() > 2 && (is_unsaid || name_the_same(free[0], free[1]))) ask_for_nodes(free);
    return {free[0], free[1]};
  }

  // Where the others are numbers too, the first column may be the nodes of a path or a tree.
  bool is_row_number(bool among_numbers) {
    constexpr std::size_t kLeastRows = 5;
    if (!counts_rows(head_.data, 0) || head_.data.size() < kLeastRows) return false;
    return among_numbers ? is_headed(head_, 0) : values(1).only_words() && values(2).only_words();
  }

  bool is_muxviz(const Columns& free) {
    if (head_.has_header() || head_.width != 4 || free.size() != 4 || !values(3).numeric()) return false;
    const std::size_t fewest_nodes = std::min(values(1).distinct.size(), values(2).distinct.size());
    return values(0).only_whole() && values(1).only_whole() && values(2).only_whole() &&
           !holds_identifiers(3) &&
           (is_named_as_muxviz(head_.input.path()) || 2 * values(0).distinct.size() <= fewest_nodes);
  }

  // The two ends of edges draw on the same names. Small numbers and categories are shared by chance.
  std::optional<ColumnPair> columns_sharing_names(const Columns& free) {
    const std::size_t most = std::max(values(free[0]).distinct.size(), values(free[1]).distinct.size());
    const auto is_label = [&](std::size_t at) { return values(at).only_words() && recurs(at); };
    const bool numbers_may = is_label(free[0]) != is_label(free[1]);
    for (auto second = free.begin() + 1; second != free.end(); ++second) {
      for (auto first = free.begin(); first != second; ++first) {
        const ColumnValues &one = values(*first), &other = values(*second);
        const bool are_names =
            (!one.numeric() && !other.numeric()) ||
            (numbers_may && one.only_whole() && other.only_whole() && second - free.begin() <= 2);
        if (are_names && one.shared_with(other) > 0 &&
            2 * std::max(one.distinct.size(), other.distinct.size()) >= most)
          return ColumnPair(*first, *second);
      }
    }
    return std::nullopt;
  }

  // PubMed's numbers, times, years, and other names of the nodes.
  bool holds_identifiers(std::size_t column) {
    constexpr std::uint64_t kLarge = 1'000'000;
    const auto is_large = [&](const SavedRow& row) {
      const std::string_view cell = row.at(column);
      return parse_count(cell.substr(0, cell.find_first_of(";,|"))).value_or(0) >= kLarge;
    };
    if (5 * std::ranges::count_if(head_.data, is_large) >= 4 * std::ssize(head_.data)) return true;
    return values(column).only("pubmed:*|pmid:*|19[5-9][0-9]|20[0-3][0-9]") ||
           (values(column).fractions == 0 &&
            (name_the_same(column, layout_.source) || name_the_same(column, layout_.target)));
  }

  // Notes and identifiers differ from row to row; layers recur.
  bool could_name_layers(std::size_t column) {
    constexpr std::size_t kFewRows = 20;
    return values(column).fractions == 0 &&
           (head_.data.size() < kFewRows || 5 * values(column).distinct.size() <= 4 * head_.data.size());
  }

  bool gives_direction(std::size_t column) {
    if (!values(column).only("directed|undirected|mixed")) return false;
    head_.declares_directed |=
        values(column).distinct.contains("directed") || values(column).distinct.contains("Directed");
    return true;
  }

  // A column that is headed by its role's own word has that role, and its wrong values are refused.
  void take_headed(Column& role, const char* headings, std::string_view own_word, const auto& values_fit) {
    for (const std::size_t at : find_headings(header(), headings)) {
      if (role || at == layout_.source || at == layout_.target || at == layout_.weight || at == layout_.layer)
        continue;
      // Where there is no value at all, a template or an export left it unfilled.
      const bool fits = values(at).empty() ? !head_.is_all
                                           : plain_word(heading(at)).starts_with(own_word) || values_fit(at);
      if (fits) role = at;
    }
  }

  void find_weights_and_layers() {
    const bool no_weights = settings_.columns[Role::weight] == kNoColumn;
    const bool no_layers = settings_.columns[Role::layer] == kNoColumn;
    const auto has_weights = [&](std::size_t at) { return values(at).numeric(); };
    const auto has_layers = [&](std::size_t at) {
      return !gives_direction(at) && could_name_layers(at) && !values(at).only(kYesOrNo);
    };
    if (!no_weights) take_headed(layout_.weight, kWeightHeadings, "weight", has_weights);
    if (!no_layers) take_headed(layout_.layer, kLayerHeadings, "layer", has_layers);
    if (no_weights || no_layers) return;
    Columns rest = free_columns(true);
    std::erase_if(rest, [&](std::size_t at) {
      if (gives_direction(at) || values(at).size() == values(at).missing) return true;
      if (head_.has_header() && (at >= header().size() || (at == 0 && counts_rows(head_.data, 0))))
        return true;
      if (!is_headed(head_, at)) return holds_identifiers(at);
      const bool is_grade = values(at).only_words() && matches(kWeightHeadings, plain_word(heading(at)));
      return is_annotation(heading(at)) || is_grade ||
             (values(at).only(kSigns) && !values(at).only(kYesOrNo)) ||
             (!is_weight_like(at) && holds_identifiers(at));
    });
    if (rest.empty()) return;
    if (!is_headed(head_, rest[0])) return assign_by_values(rest);

    // Under other headings, only a third column can have a role.
    const std::size_t third = rest[0];
    if (third > (head_.row_names ? 3U : 2U) || third < std::min(layout_.source, layout_.target)) return;
    if (values(third).numeric() ? layout_.weight.has_value() : layout_.layer || !could_name_layers(third))
      return;
    if (values(third).numeric() && is_weight_like(third)) {
      layout_.weight = third;
    } else if (rest.size() > 1 ? values(third).fractions > 0
                               : values(third).only_words() && values(third).only(kYesOrNo)) {
      ask_for_roles(third, rest);
    } else if (rest.size() == 1) {
      assign_by_values(rest);
    }
  }

  bool is_weight_like(std::size_t column) const {
    return matches(kLooseWeightHeadings, plain_word(heading(column)));
  }

  // Layers are fewer than the nodes that they join.
  bool looks_like_nodes(std::size_t column) {
    constexpr std::size_t kManyLayers = 12;
    const std::size_t count = values(column).distinct.size();
    return count > kManyLayers && values(column).usual_look == Look::symbol &&
           values(layout_.source).shared_with(values(layout_.target)) == 0 &&
           count >= std::min(values(layout_.source).distinct.size(), values(layout_.target).distinct.size());
  }

  void assign_by_values(const Columns& rest) {
    const TableLayout before = layout_;
    for (const std::size_t at : rest) {
      const ColumnValues& found = values(at);
      if (found.only_words() && !could_name_layers(at)) {
        if (found.usual_look != values(layout_.source).usual_look) continue;  // Notes.
        ask_for_nodes(free_columns(false));
      }
      if (found.only_words() && looks_like_nodes(at)) ask_for_nodes(free_columns(false));
      if (!found.only_words() && layout_.open == Open::weight_or_layer && !layout_.layer &&
          !found.only_whole()) {
        layout_.layer = std::exchange(layout_.weight, std::nullopt);
        layout_.open = Open::layer;
      }
      Column& role = found.only_words() ? layout_.layer : layout_.weight;
      if (role || (found.words > 0 && found.whole > 0 && found.fractions == 0)) {
        layout_ = before;
        ask_for_roles(at, rest);
      }
      role = at;
      if (found.only_whole() && !settings_.weights_expected && (!layout_.layer || is_headed(head_, at)))
        layout_.open = Open::weight_or_layer;
    }
    if (layout_.open != Open::weight_or_layer || !layout_.layer) return;
    if (is_headed(head_, *layout_.weight)) layout_.weight.reset();
    layout_.open = Open::nothing;
  }

  [[noreturn]] void ask_for_roles(std::size_t unclear, const Columns& rest) {
    constexpr std::size_t kMostOffered = 4;
    std::vector<Column> weights, layers;
    for (const std::size_t at : rest) {
      if (!layout_.weight && values(at).numeric() && weights.size() < kMostOffered) weights.emplace_back(at);
      if (!layout_.layer && could_name_layers(at) && layers.size() < kMostOffered) layers.emplace_back(at);
    }
    weights.push_back(layout_.weight);
    layers.insert(layers.begin(), layout_.layer);
    std::vector<Reading> readings;
    for (const Column layer : layers) {
      for (const Column weight : weights) {
        if (!weight || weight != layer) readings.push_back(reading_of(head_, layout_, weight, layer));
      }
    }
    const auto odd = std::ranges::find_if(
        head_.data, [&](const SavedRow& row) { return !looks_numeric(row.at(unclear)); });
    const SavedRow& sample = odd == head_.data.end() ? head_.data[0] : *odd;
    head_.ask(
        fmt::format("cannot tell what {} ({}) holds", head_.name_of(unclear), shown(sample.at(unclear))),
        readings, sample.line);
  }

  [[noreturn]] void ask_for_nodes(Columns free) {
    constexpr std::size_t kMostOffered = 6;
    const auto weight = std::ranges::find_if(free, [&](std::size_t at) {
      return values(at).only_numbers() &&
             (values(at).fractions > 0 || (at == free.back() && !holds_identifiers(at)));
    });
    const Column weights = weight == free.end() ? std::nullopt : Column(*weight);
    std::erase(free, weights);
    std::vector<Reading> readings;
    for (std::size_t second = 1; second < std::min(free.size(), kMostOffered); ++second) {
      for (std::size_t first = 0; first < second; ++first) {
        if (name_the_same(free[first], free[second])) continue;
        Reading reading = reading_of(head_, {.source = free[first], .target = free[second]}, weights, {});
        reading.meaning = fmt::format("nodes from {} and {}, {}", head_.name_of(free[first]),
                                      head_.name_of(free[second]), reading.meaning);
        readings.push_back(std::move(reading));
        // As in SIF, what stands between two nodes may be the kind of their edge.
        if (second == first + 2 && could_name_layers(free[first + 1])) {
          readings.push_back(
              {columns_flag({.source = free[first], .target = free[second]}, weights, free[first + 1]),
               "those, with layers from " + head_.name_of(free[first + 1])});
        }
        if (weights && values(*weights).fractions == 0)
          readings.push_back({columns_flag({.source = free[first], .target = free[second]}, {}, {}),
                              "those without weights"});
      }
    }
    if (readings.empty()) readings.push_back({"source,target", "nodes from the first two"});
    head_.ask("cannot tell which two columns hold the nodes", readings);
  }

  TableHead& head_;
  const FileSettings& settings_;
  TableLayout layout_;
  std::map<std::size_t, ColumnValues> values_;
};

}  // namespace

TableLayout lay_out_table(TableHead& head, const FileSettings& settings) {
  return Planner(head, settings).plan();
}

bool is_headed(const TableHead& head, std::size_t column) {
  return !matches(kMadeUpHeadings, plain_word(head.header.at(column)));
}

std::string columns_flag(const TableLayout& layout, Column weight, Column layer) {
  std::vector<std::string_view> roles(
      1 + std::max({layout.source, layout.target, weight.value_or(0), layer.value_or(0)}), "-");
  roles[layout.source] = "source";
  roles[layout.target] = "target";
  if (weight) roles[*weight] = "weight";
  if (layer) roles[*layer] = "layer";
  if (roles[0] == "-") roles[0] = "skip";  // A leading dash would be taken for a flag.
  return fmt::to_string(fmt::join(roles, ","));
}

Reading reading_of(const TableHead& head, const TableLayout& layout, Column weight, Column layer) {
  return {columns_flag(layout, weight, layer),
          (weight ? "weights from " + head.name_of(*weight) : "no weights") +
              (layer ? ", layers from " + head.name_of(*layer) : "")};
}

}  // namespace stratawalk::reading
