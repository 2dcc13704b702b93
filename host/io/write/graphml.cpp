// GraphML. Cytoscape and Gephi open one flat graph a file, so each set is a separate piece of that graph: a
// node in two sets appears twice, told apart by `community`. Each node and edge has a line of its own.
#include <fmt/compile.h>
#include <fmt/format.h>

#include "host/core/edges_among.hpp"
#include "host/io/write/layout.hpp"

namespace stratawalk {
namespace {

constexpr Format kFormat = Format::graphml;

std::string key(std::string_view owner, std::string_view name, std::string_view type) {
  return fmt::format("  <key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", name, owner,
                     type);
}

std::string_view type_of(const Column& column) {
  constexpr std::string_view kTypes[] = {"boolean", "int", "double", "double", "string", "string"};
  static_assert(std::size(kTypes) == std::variant_size_v<Column::Values>);
  return kTypes[column.values.index()];
}

std::string heading(const ShownTable& shown, const RunRecord&) {
  std::string out =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  // Cytoscape shows `name`, and Gephi `label`.
  for (const char* name : {"name", "label", "community"}) out += key("node", name, "string");
  for (const ShownTable::Columns* columns : {&shown.member_columns, &shown.columns}) {
    for (const Column* column : std::span(*columns).subspan(1))
      out += key("node", column->name, type_of(*column));
  }
  // NetworkX refuses a graph with both kinds of edge, so direction is an attribute.
  if (shown.table.network->is_directed()) out += key("edge", "directed", "boolean");
  return out + key("edge", "layer", "string") + key("edge", "weight", "double") +
         "  <graph id=\"communities\" edgedefault=\"undirected\">\n";
}

void append_data(std::string& out, std::string_view name, const Column& column, std::size_t row) {
  const auto* doubles = std::get_if<Column::Doubles>(&column.values);
  if (doubles != nullptr && !std::isfinite((*doubles)[row])) return;
  const auto* texts = std::get_if<Texts>(&column.values);
  if (texts != nullptr && texts->at(row) == nullptr) return;
  append_cell(out.append("<data key=\"").append(name).append("\">"), column, row, kFormat);
  out += "</data>";
}

void append_attributes(std::string& out, const ShownTable::Columns& columns, std::size_t row) {
  for (const Column* column : std::span(columns).subspan(1)) append_data(out, column->name, *column, row);
}

void piece_of_graph(std::string& out, const ShownTable& shown, std::size_t row, Written& before) {
  const Network& network = *shown.table.network;
  const Column& names = *shown.member_columns[0];
  const std::size_t piece = before.rows + 1;
  std::string community, of_set;
  append_data(community, "community", *shown.columns[0], row);
  append_attributes(of_set, shown.columns, row);
  std::vector<NodeId> nodes;
  for (std::size_t member = shown.table.first_member[row]; member < shown.table.first_member[row + 1];
       ++member) {
    nodes.push_back(std::get<Texts>(names.values).positions[member]);
    out += fmt::format(FMT_COMPILE("    <node id=\"c{}n{}\">"), piece, nodes.back());
    append_data(out, "name", names, member);
    append_data(out, "label", names, member);
    append_attributes(out += community, shown.member_columns, member);
    out.append(of_set).append("</node>\n");
  }
  std::ranges::sort(nodes);
  std::string layer;
  for_each_listed_edge(network, nodes, [&](NodeId source, LayerId in, std::uint32_t arc) {
    layer.clear();
    append_text(layer, network.layer_names[in], kFormat);
    fmt::format_to(std::back_inserter(out),
                   FMT_COMPILE("    <edge id=\"e{0}\" source=\"c{1}n{2}\" target=\"c{1}n{3}\">"
                               "<data key=\"layer\">{4}</data><data key=\"weight\">{5}</data>{6}</edge>\n"),
                   ++before.edges, piece, source, network.arc_target[arc], layer, network.flow(arc),
                   network.kind_of(in).directed ? "<data key=\"directed\">true</data>" : "");
  });
}

}  // namespace

const Layout kGraphml{heading, piece_of_graph,
                      [](const ShownTable&) { return std::string("  </graph>\n</graphml>\n"); }};

}  // namespace stratawalk
