// CX2, for Cytoscape and NDEx. As in GraphML, each set is a separate piece of one graph, and has fragments of
// its own, so a scan streams. A hierarchy is instead a tree, with a node for each community.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numbers>

#include "host/core/edges_among.hpp"
#include "host/io/write/layout.hpp"

namespace stratawalk {
namespace {

using Json = nlohmann::ordered_json;

constexpr double kNodeSpacing = 45, kPageWidth = 6000;
constexpr std::array kLayerColours{"#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00",
                                   "#6F4E9C", "#332288", "#999933", "#882255", "#44AA99", "#AA4499",
                                   "#661100", "#117733", "#EE3377", "#004488", "#997700", "#555555"};
constexpr std::array kShapes{"ellipse", "rectangle", "triangle", "diamond", "hexagon", "vee", "octagon"};

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void declare(Json& declarations, std::span<const Column* const> columns) {
  constexpr std::array kTypes{"boolean", "long", "double", "double", "string", "list_of_string"};
  static_assert(kTypes.size() == std::variant_size_v<Column::Values>);
  for (const Column* column : columns) declarations[column->name] = {{"d", kTypes[column->values.index()]}};
}

/// CX2 has no missing values, so those are left out.
void append_attributes(std::string& out, std::span<const Column* const> columns, std::size_t row) {
  for (const Column* column : columns) {
    const std::size_t before = out.size();
    append_cell(out.append(",\"").append(column->name).append("\":"), *column, row, Format::json);
    if (out.ends_with(":null")) out.resize(before);
  }
}

template <class Values, class Styles>
Json discrete(const char* attribute, const char* type, const Values& values, const Styles& styles) {
  Json map = Json::array();
  for (const auto& value : values) map.push_back({{"v", value}, {"vp", styles[map.size() % styles.size()]}});
  return {{"type", "DISCRETE"}, {"definition", {{"attribute", attribute}, {"type", type}, {"map", map}}}};
}

Json passed_through(const char* attribute, const char* type) {
  return {{"type", "PASSTHROUGH"}, {"definition", {{"attribute", attribute}, {"type", type}}}};
}

Json style_of(const Network& network, const Json& of_nodes, bool is_tree) {
  Json nodes = {{"NODE_LABEL", passed_through("name", "string")},
                {"NODE_WIDTH", passed_through("diameter", "double")},
                {"NODE_HEIGHT", passed_through("diameter", "double")}};
  if (of_nodes.contains("is_seed"))
    nodes["NODE_BACKGROUND_COLOR"] = discrete("is_seed", "boolean", std::array{true}, std::array{"#F08A93"});
  if (of_nodes.contains("type"))
    nodes["NODE_SHAPE"] = discrete("type", "string", network.type_names, kShapes);
  Json edges = {
      {"EDGE_TARGET_ARROW_SHAPE", discrete("directed", "boolean", std::array{true}, std::array{"triangle"})}};
  if (!is_tree) edges["EDGE_LINE_COLOR"] = discrete("layer", "string", network.layer_names, kLayerColours);
  return {{"default",
           {{"network", {{"NETWORK_BACKGROUND_COLOR", "#FFFFFF"}}},
            {"node",
             {{"NODE_SHAPE", "ellipse"}, {"NODE_BACKGROUND_COLOR", "#C3D5E8"}, {"NODE_LABEL_FONT_SIZE", 11}}},
            {"edge", {{"EDGE_LINE_COLOR", "#9AA3AD"}, {"EDGE_WIDTH", 1.0}}}}},
          {"nodeMapping", nodes},
          {"edgeMapping", edges}};
}

std::string heading(const ShownTable& shown, const RunRecord& record) {
  const bool is_tree = shown.table.is_hierarchy;
  Json of_nodes = {{"name", {{"d", "string"}}}, {"diameter", {{"d", "double"}}}};
  declare(of_nodes, std::span(shown.columns).subspan(1));
  if (is_tree) {
    of_nodes["CD_MemberList"] = {{"d", "string"}};
    of_nodes["members"] = {{"d", "list_of_string"}};
  } else {
    of_nodes["community"] = {{"d", "string"}};
    declare(of_nodes, std::span(shown.member_columns).subspan(1));
  }
  const Json text = {{"d", "string"}};
  const Json declarations = {
      {"networkAttributes", {{"name", text}, {"stratawalk", text}}},
      {"nodes", of_nodes},
      {"edges", {{"layer", text}, {"weight", {{"d", "double"}}}, {"directed", {{"d", "boolean"}}}}}};
  Json aspects = Json::array();
  for (const char* name :
       {"attributeDeclarations", "networkAttributes", "visualProperties", "nodes", "edges"})
    aspects.push_back({{"name", name}});
  const Json about = {{"name", "stratawalk " + record.command},
                      {"stratawalk", '{' + json_members(record) + '}'}};
  return fmt::format(
      R"([{{"CXVersion":"2.0","hasFragments":true}},)"
      "\n{{\"metaData\":{}}},\n{{\"attributeDeclarations\":[{}]}},\n{{\"networkAttributes\":[{}]}},"
      "\n{{\"visualProperties\":[{}]}}",
      dump(aspects), dump(declarations), dump(about),
      dump(style_of(*shown.table.network, of_nodes, is_tree)));
}

struct Point {
  double x, y;
};

/// The middle of the next free square of that side, on shelves that fill the page's width.
Point claim_square(Written& written, double side) {
  if (written.shelf_width > 0 && written.shelf_width + side > kPageWidth) {
    written.shelf_top += std::exchange(written.shelf_height, 0);
    written.shelf_width = 0;
  }
  written.shelf_height = std::max(written.shelf_height, side);
  return {(written.shelf_width += side) - side / 2, written.shelf_top + side / 2};
}

/// On a sunflower's spiral, which has the first at the middle and fills a disc evenly.
Point on_spiral(Point middle, std::size_t place) {
  constexpr double kGoldenAngle = 2 * std::numbers::pi / (std::numbers::phi * std::numbers::phi);
  const double radius = place == 0 ? 0 : kNodeSpacing * std::sqrt(static_cast<double>(place) + 1);
  return {middle.x + radius * std::cos(kGoldenAngle * static_cast<double>(place)),
          middle.y + radius * std::sin(kGoldenAngle * static_cast<double>(place))};
}

void open_node(std::string& out, std::size_t id, Point at, double diameter, const Column& names,
               std::size_t row) {
  fmt::format_to(std::back_inserter(out),
                 R"({}{{"id":{},"x":{:.0f},"y":{:.0f},"v":{{"diameter":{:.1f},"name":)",
                 out.back() == '[' ? "" : ",", id, at.x, at.y, diameter);
  append_cell(out, names, row, Format::json);
}

void piece_of_graph(std::string& out, const ShownTable& shown, std::size_t row, Written& before) {
  constexpr double kLeastDiameter = 18, kGrowthOfFirst = 20;
  const Network& network = *shown.table.network;
  const std::size_t first = shown.table.first_member[row], size = shown.table.first_member[row + 1] - first;
  const Point middle = claim_square(before, 2 * kNodeSpacing * (std::sqrt(static_cast<double>(size)) + 1));
  std::string of_set = ",\"community\":";
  append_cell(of_set, *shown.columns[0], row, Format::json);
  append_attributes(of_set, std::span(shown.columns).subspan(1), row);
  std::map<NodeId, std::size_t> ids;
  out += ",\n{\"nodes\":[";
  for (std::size_t place = 0; place < size; ++place) {
    ids[std::get<Texts>(shown.member_columns[0]->values).positions[first + place]] = before.nodes;
    // Members that have scores or shares come by those, so the first are drawn largest.
    const bool is_ranked = shown.member_columns.size() > (network.has_types() ? 2 : 1);
    open_node(out, before.nodes++, on_spiral(middle, place),
              kLeastDiameter + (is_ranked ? kGrowthOfFirst / std::sqrt(static_cast<double>(place) + 1) : 0),
              *shown.member_columns[0], first + place);
    append_attributes(out, std::span(shown.member_columns).subspan(1), first + place);
    out.append(of_set).append("}}");
  }
  out += "]},\n{\"edges\":[";
  std::vector<NodeId> nodes;
  nodes.reserve(size);
  for (const auto& entry : ids) nodes.push_back(entry.first);
  for_each_listed_edge(network, nodes, [&](NodeId source, LayerId layer, std::uint32_t arc) {
    fmt::format_to(std::back_inserter(out),
                   R"({}{{"id":{},"s":{},"t":{},"v":{{"layer":{},"weight":{:#.7g}{}}}}})",
                   out.back() == '[' ? "" : ",", before.edges++, ids[source], ids[network.arc_target[arc]],
                   json_string(network.layer_names[layer]), network.flow(arc),
                   network.kind_of(layer).directed ? R"(,"directed":true)" : "");
  });
  out += "]}";
}

/// Each root has a square, in which its descendants stand on rings by depth, each with an angle by its
/// leaves.
std::vector<Point> place_trees(const std::vector<std::optional<std::size_t>>& parents) {
  struct Place {
    double leaves = 0, depth = 0, deepest = 0, first_leaf = 0, leaves_dealt = 0;
    std::size_t root = 0;
  };
  // A parent comes before its parts.
  std::vector<Place> places(parents.size());
  for (std::size_t at = parents.size(); at-- > 0;) {
    places[at].leaves = std::max(1.0, places[at].leaves);
    if (const std::optional<std::size_t> parent = parents[at]) {
      places[*parent].leaves += places[at].leaves;
      places[*parent].deepest = std::max(places[*parent].deepest, places[at].deepest + 1);
    }
  }
  Written page;
  std::vector<Point> points;
  for (std::size_t at = 0; at < parents.size(); ++at) {
    const std::optional<std::size_t> parent = parents[at];
    Place& own = places[at];
    own.root = parent ? places[*parent].root : at;
    const Place& root = places[own.root];
    const double radius =
        2 * kNodeSpacing * std::max(root.deepest, (root.leaves - 1) / (2 * std::numbers::pi));
    if (!parent) {
      points.push_back(claim_square(page, 2 * (radius + kNodeSpacing)));
      continue;
    }
    Place& above = places[*parent];
    own.depth = above.depth + 1;
    own.first_leaf = above.first_leaf + std::exchange(above.leaves_dealt, above.leaves_dealt + own.leaves);
    const double angle = 2 * std::numbers::pi * (own.first_leaf + own.leaves / 2) / root.leaves;
    const double reach = radius * own.depth / root.deepest;
    points.push_back(
        {points[own.root].x + reach * std::cos(angle), points[own.root].y + reach * std::sin(angle)});
  }
  return points;
}

/// `CD_MemberList` is what Cytoscape's tools for hierarchies read.
void whole_tree(std::string& out, const ShownTable& shown) {
  constexpr double kDiameterPerDoubling = 6;
  const ResultTable& table = shown.table;
  const std::vector<Point> points = place_trees(table.parents);
  const auto& members = std::get<Texts>(shown.member_columns[0]->values);
  out += ",\n{\"nodes\":[";
  for (std::size_t row = 0; row < points.size(); ++row) {
    Words names;
    for (std::size_t at = table.first_member[row]; at < table.first_member[row + 1]; ++at)
      names.push_back(*members.at(at));
    open_node(out, row, points[row], kDiameterPerDoubling * std::log2(static_cast<double>(names.size()) + 2),
              *shown.columns[0], row);
    append_attributes(out, std::span(shown.columns).subspan(1), row);
    out += fmt::format(R"(,"CD_MemberList":{},"members":{}}}}})",
                       json_string(fmt::to_string(fmt::join(names, " "))), dump(names));
  }
  out += "]},\n{\"edges\":[";
  for (std::size_t row = 0; row < points.size(); ++row) {
    if (const std::optional<std::size_t> parent = table.parents[row])
      out += fmt::format(R"({}{{"id":{},"s":{},"t":{},"v":{{"directed":true}}}})",
                         out.back() == '[' ? "" : ",", row, *parent, row);
  }
  out += "]}";
}

void row_of_graph(std::string& out, const ShownTable& shown, std::size_t row, Written& before) {
  if (!shown.table.is_hierarchy) return piece_of_graph(out, shown, row, before);
  if (row == 0) whole_tree(out, shown);
}

}  // namespace

const Layout kCx2{heading, row_of_graph, [](const ShownTable&) {
                    return std::string(",\n{\"status\":[{\"error\":\"\",\"success\":true}]}]\n");
                  }};

}  // namespace stratawalk
