#include "stratawalk/edge_tables.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/networks/formats.hpp"
#include "host/io/networks/read_network.hpp"
#include "host/io/networks/selection.hpp"
#include "host/io/networks/table_layout.hpp"

namespace stratawalk {
namespace {

using namespace reading;

void check_names(const EdgeTable& table, std::span<const std::string> names, std::string_view what) {
  for (const std::string& name : names) {
    if (const char* problem = name_problem(name))
      throw InputError(fmt::format("{}: the {} name {} {}", table.name, what, shown(name), problem));
  }
}

void check_shape(const EdgeTable& table) {
  const std::size_t edges = table.sources.size();
  const auto below = [edges](std::span<const std::uint32_t> column, std::size_t limit) {
    return column.size() == edges && (edges == 0 || std::ranges::max(column) < limit);
  };
  if (below(table.sources, table.node_names.size()) && below(table.targets, table.node_names.size()) &&
      (table.layers.empty() || below(table.layers, table.layer_names.size())) &&
      (table.weights.empty() || table.weights.size() == edges))
    return;
  throw InputError(fmt::format("{}: its columns differ in length, or point past its names", table.name));
}

/// Returns whether the edge is kept.
bool take_weight(const EdgeTable& table, std::size_t row, const WeightRule& rule, double& weight,
                 FileEdges& file) {
  const auto refuse = [&](std::string_view remedy) {
    return InputError(fmt::format("{}: the edge from {} to {} has the weight {}; {}", table.name,
                                  shown(table.node_names[table.sources[row]]),
                                  shown(table.node_names[table.targets[row]]), weight, remedy));
  };
  if (!std::isfinite(weight)) throw refuse("correct it, or use ‹weights› ignore");
  file.largest_weight = std::max(file.largest_weight, rule.use == WeightUse::abs ? std::abs(weight) : weight);
  const WeightRule::Verdict verdict = rule.judge(weight, file.report.dropped);
  if (verdict != WeightRule::Verdict::negative) return verdict == WeightRule::Verdict::keep;
  throw refuse("use ‹weights› abs for its size, ‹min_weight› 0 to drop such edges, or ‹weights› ignore");
}

FileEdges edges_of(const EdgeTable& table, const WeightRule& rule) {
  const std::span<const std::string> layer_names =
      table.layers.empty() ? std::span(&table.name, 1) : table.layer_names;
  check_shape(table);
  check_names(table, table.node_names, "node");
  check_names(table, layer_names, "layer");
  FileEdges file;
  file.names = table.node_names;
  file.report = {table.name, table.kind, {}, table.directed, {}, {}};
  file.has_undirected_edges = table.undirected;
  file.has_weights = !table.weights.empty();
  for (const std::string& name : layer_names) file.layers.push_back({name, {}, {}});
  const bool weighted = file.has_weights && rule.needs_values();
  for (std::size_t row = 0; row < table.sources.size(); ++row) {
    LayerEdges& layer = file.layers[table.layers.empty() ? 0 : table.layers[row]];
    if (weighted) {
      double weight = table.weights[row];
      if (!take_weight(table, row, rule, weight, file)) continue;
      layer.weights.push_back(weight);
    }
    layer.edges.push_back({table.sources[row], table.targets[row]});
  }
  if (!table.lists_nodes) file.prune_names();
  return file;
}

}  // namespace

ReadResult read_tables(const std::vector<EdgeTable>& tables, const ReadOptions& options) {
  if (tables.empty()) throw InputError("give at least one layer");
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &EdgeTable::name);
  const std::vector<FileSettings> settings = settings_of(names, options);
  std::vector<FileEdges> files(tables.size());
  for (std::size_t index = 0; index < tables.size(); ++index) {
    const EdgeTable& table = tables[index];
    files[index] = table.text ? read_file({table.name, *table.text}, settings[index])
                              : edges_of(table, settings[index].weights);
  }
  return build_network(std::move(files), settings, options);
}

EdgeColumns edge_columns(const Input& top, const ColumnRoles& roles) {
  FileSettings settings;
  settings.columns = ColumnChoice::of(roles, top.path, TableKind::network);
  const TextInput input(top);
  TableHead head = network_head(input, settings);
  const bool is_edge_table =
      !head.data.empty() && (head.dialect == nullptr || head.dialect->kind == TableKind::network);
  if (!is_edge_table || (settings.columns.columns.empty() && is_matrix(head))) return {};
  const TableLayout layout = lay_out_table(head, settings);
  return {layout.source, layout.target, layout.weight, layout.layer,
          layout.cells == Dialect::Cells::plain && layout.open == TableLayout::Open::nothing &&
              !layout.is_muxviz};
}

std::optional<std::size_t> usual_attribute(std::span<const std::string> names, bool of_layers) {
  const Columns found = find_headings(names, of_layers ? kLayerHeadings : kWeightHeadings);
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

}  // namespace stratawalk
