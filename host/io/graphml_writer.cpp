#include "host/io/graphml_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stratawalk {
namespace {

std::string escaped(std::string_view text) {
  std::string xml;
  for (const char c : text) {
    if (c == '&') {
      xml += "&amp;";
    } else if (c == '<') {
      xml += "&lt;";
    } else if (c == '>') {
      xml += "&gt;";
    } else if (c == '"') {
      xml += "&quot;";
    } else if (static_cast<unsigned char>(c) < ' ') {
      xml += "\uFFFD";  // XML 1.0 cannot hold control characters, even escaped.
    } else {
      xml += c;
    }
  }
  return xml;
}

std::string key(std::string_view owner, std::string_view name, std::string_view type) {
  return fmt::format("  <key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n", escaped(name),
                     owner, type);
}

std::string value_text(double value, GraphmlWriter::Type type) {
  if (type == GraphmlWriter::Type::boolean) return value != 0 ? "true" : "false";
  return type == GraphmlWriter::Type::integer ? fmt::format("{:.0f}", value) : fmt::format("{:.7g}", value);
}

}  // namespace

GraphmlWriter::GraphmlWriter(OutputFile& file, const Network& network, std::vector<Attribute> attributes)
    : file_(file), network_(network), attributes_(std::move(attributes)) {
  text_ =
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  // Cytoscape shows `name`, and Gephi `label`.
  for (const char* name : {"name", "label", "community"}) text_ += key("node", name, "string");
  for (const Attribute& attribute : attributes_) {
    constexpr const char* kTypeNames[] = {"double", "int", "boolean"};
    text_ += key("node", attribute.name, kTypeNames[static_cast<int>(attribute.type)]);
  }
  text_ += key("edge", "layer", "string") + key("edge", "weight", "double");
  text_ += "  <graph id=\"communities\" edgedefault=\"undirected\">\n";
}

void GraphmlWriter::add(std::string_view community, std::span<const NodeId> members,
                        std::span<const double> values) {
  const auto out = std::back_inserter(text_);
  const std::string community_text = escaped(community);
  ++communities_;
  for (std::size_t i = 0; i < members.size(); ++i) {
    fmt::format_to(out,
                   FMT_COMPILE("    <node id=\"c{0}n{1}\"><data key=\"name\">{2}</data>"
                               "<data key=\"label\">{2}</data><data key=\"community\">{3}</data>"),
                   communities_, members[i], escaped(network_.node_names[members[i]]), community_text);
    for (std::size_t a = 0; a < attributes_.size(); ++a) {
      const double value = values[i * attributes_.size() + a];
      if (!std::isfinite(value)) continue;
      fmt::format_to(out, FMT_COMPILE("<data key=\"{}\">{}</data>"), escaped(attributes_[a].name),
                     value_text(value, attributes_[a].type));
    }
    text_ += "</node>\n";
  }
  add_edges(members);
}

void GraphmlWriter::add_edges(std::span<const NodeId> members) {
  std::vector<NodeId> sorted(members.begin(), members.end());
  std::ranges::sort(sorted);
  const NodeId* const targets = network_.arc_target.data();
  for (auto source = sorted.begin(); source != sorted.end(); ++source) {
    for (auto state = network_.node_states[*source]; state < network_.node_states[*source + 1]; ++state) {
      const std::string layer = escaped(network_.layer_names[network_.state_layer[state]]);
      const NodeId* arc = targets + network_.state_arcs[state];
      const NodeId* const end = targets + network_.state_arcs[state + 1];
      // The two sorted lists leap over each other, so neither a hub nor a large community is read whole.
      for (auto member = source + 1; member != sorted.end();) {
        arc = std::lower_bound(arc, end, *member);
        if (arc == end) break;
        if (*arc != *member) {
          member = std::lower_bound(member, sorted.end(), *arc);
          continue;
        }
        fmt::format_to(std::back_inserter(text_),
                       FMT_COMPILE("    <edge id=\"e{0}\" source=\"c{1}n{2}\" target=\"c{1}n{3}\">"
                                   "<data key=\"layer\">{4}</data><data key=\"weight\">{5}</data></edge>\n"),
                       ++edges_, communities_, *source, *member, layer,
                       network_.arc_weight.empty() ? 1.0F : network_.arc_weight[arc - targets]);
        ++member;
      }
    }
    file_.write(text_);
    text_.clear();
  }
}

void GraphmlWriter::finish() {
  file_.write(text_ + "  </graph>\n</graphml>\n");
}

}  // namespace stratawalk
