#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "host/io/text_output.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk {
namespace {

// The network holds a weight as a float over the layer's largest. Six digits usually give back both that
// float and the number as it was written; nine always give the float.
void append_weight(std::string& text, float share, double largest) {
  std::array<char, 32> digits;
  char* end = digits.data();
  if (share == 1) end = std::to_chars(digits.begin(), digits.end(), largest).ptr;
  for (int precision = 6; share != 1 && precision <= 9; ++precision) {
    end = std::to_chars(digits.begin(), digits.end(), share * largest, std::chars_format::general, precision)
              .ptr;
    double back = 0;
    std::from_chars(digits.data(), end, back);
    if (static_cast<float>(back / largest) == share) break;
  }
  text.append(digits.data(), end);
}

std::vector<std::string> fields_of(const std::vector<std::string>& names, char separator) {
  std::vector<std::string> fields;
  fields.reserve(names.size());
  for (const std::string& name : names) fields.push_back(table_field(name, separator));
  return fields;
}

}  // namespace

void write_edge_list(const ReadResult& read, OutputFile& file, char separator) {
  const Network& network = read.network;
  const bool layered = network.layer_names.size() > 1;
  // Where a node is named as a column is, only a third heading keeps the header from being an edge.
  const bool weighted =
      !network.arc_weight.empty() || network.find_node("source") || network.find_node("target");
  const std::vector<std::string> nodes = fields_of(network.node_names, separator);
  const std::vector<std::string> layers = fields_of(network.layer_names, separator);

  std::string text = fmt::format("source{}target", separator);
  if (weighted) text.append(1, separator).append("weight");
  if (layered) text.append(1, separator).append("layer");
  text += '\n';
  for (NodeId node = 0; node < nodes.size(); ++node) {
    for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
      const LayerId layer = network.state_layer[state];
      for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
        if (network.arc_target[arc] < node) continue;
        (text += nodes[node]) += separator;
        text += nodes[network.arc_target[arc]];
        if (weighted) {
          append_weight(text += separator, network.arc_weight.empty() ? 1 : network.arc_weight[arc],
                        read.report.layers[layer].largest_weight);
        }
        if (layered) (text += separator) += layers[layer];
        text += '\n';
      }
    }
    if (text.size() < (1 << 16)) continue;
    file.write(text);
    text.clear();
  }
  file.write(text);
}

}  // namespace stratawalk
