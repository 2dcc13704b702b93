#include "host/io/networks/node_labels.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"

namespace stratawalk::reading {

void apply_labels(FileReading& file, std::vector<std::string> labels) {
  if (labels.empty()) return;
  std::vector<std::string>& names = file.result.names;
  labels.resize(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (labels[i].empty()) labels[i] = names[i];
  }
  NameTable table;
  const std::vector<std::uint32_t> numbers = table.add_all(labels);
  std::vector<std::uint32_t> uses(table.size());
  for (const std::uint32_t number : numbers) ++uses[number];
  std::string example;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (uses[numbers[i]] == 1) continue;
    example = labels[i] = fmt::format("{} ({})", labels[i], names[i]);
    if (name_problem(example) != nullptr || table.find(example)) {
      file.input.fail(
          fmt::format("several nodes have the label of node {}; give each its own", shown(names[i])));
    }
  }
  if (!example.empty()) {
    file.warn(fmt::format("nodes that share a label were kept apart by their ids, as in {}", shown(example)));
  }
  names = std::move(labels);
}

void set_label(const FileReading& file, std::vector<std::string>& labels, NodeId node, std::string_view label,
               std::uint64_t line) {
  if (label.empty()) return;
  // Drawing tools wrap long labels over several lines.
  std::string text(label);
  std::erase(text, '\r');
  std::ranges::replace(text, '\n', ' ');
  if (const char* problem = name_problem(text)) {
    file.input.fail(line, fmt::format("the label {} {}", shown(label), problem));
  }
  if (labels.size() <= node) labels.resize(node + std::size_t{1});
  labels[node] = std::move(text);
}

}  // namespace stratawalk::reading
