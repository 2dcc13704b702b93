#include "host/io/networks/muxviz.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <unordered_map>

#include "host/io/networks/node_labels.hpp"
#include "host/io/text/table_head.hpp"

namespace stratawalk::reading {
namespace {

// NAME_multiplex.edges, or NAME.edges, has NAME_nodes.txt and NAME_layers.txt.
std::optional<std::string> file_beside(const std::string& path, std::string_view kind) {
  const std::size_t extension = lowered(path).rfind(".edges");
  if (extension == std::string::npos) return std::nullopt;
  std::string stem = path.substr(0, extension);
  if (stem.ends_with("_multiplex")) stem.resize(stem.size() - std::string_view("_multiplex").size());
  for (const char* ending : {".txt", ".txt.gz"}) {
    std::string name = fmt::format("{}_{}{}", stem, kind, ending);
    if (std::error_code error; std::filesystem::is_regular_file(name, error)) return name;
  }
  return std::nullopt;
}

// The label of each of `numbers`; empty where the file has none.
std::vector<std::string> labels_of(const std::vector<std::string>& numbers, const std::string& path) {
  std::unordered_map<std::string_view, std::size_t> position;
  for (std::size_t i = 0; i < numbers.size(); ++i) position[numbers[i]] = i;
  std::vector<std::string> labels(numbers.size());
  TextInput input(path);
  const auto names_columns = [](std::span<const SavedRow> rows, std::size_t) {
    return parse_count(rows[0].at(0)) ? Headings::no : Headings::surely;
  };
  const TableHead head(input, {TableKind::samples, names_columns});
  const Columns headed = find_headings(head.header.fields, "*label|2");
  const std::size_t column = headed[0];
  const bool label_is_last = column + 1 >= head.header.fields.size();
  const Syntax syntax = head.syntax;
  for_each_row(input, syntax, [&](Fields fields, std::uint64_t line) {
    const auto found = position.find(fields[0]);
    if (found == position.end() || column >= fields.size()) return;
    std::string& label = labels[found->second] = fields[column];
    for (std::size_t i = column + 1; label_is_last && syntax.separator == ' ' && i < fields.size(); ++i) {
      label.append(1, ' ').append(fields[i]);
    }
    if (const char* problem = name_problem(label)) input.fail(line, fmt::format("the label {}", problem));
  });
  return labels;
}

}  // namespace

bool is_named_as_muxviz(const std::string& path) {
  return contains(path, "_multiplex.edges") || file_beside(path, "nodes") || file_beside(path, "layers");
}

void apply_muxviz_names(FileReading& file) {
  // The first rows of a sorted list of `node node weight time` also have few values in their first column.
  if (!is_named_as_muxviz(file.input.path()) && 4 * file.result.layers.size() > file.result.names.size()) {
    file.input.fail(
        "cannot tell what its four columns of numbers hold; say so with ‹columns› "
        "layer,source,target,weight or ‹columns› source,target,weight");
  }
  if (const std::optional<std::string> path = file_beside(file.input.path(), "nodes")) {
    apply_labels(file, labels_of(file.result.names, *path));
    file.note("node names from " + *path);
  }
  if (const std::optional<std::string> path = file_beside(file.input.path(), "layers")) {
    std::vector<std::string> numbers;
    for (const LayerEdges& layer : file.result.layers) numbers.push_back(layer.name);
    const std::vector<std::string> labels = labels_of(numbers, *path);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (!labels[i].empty()) file.result.layers[i].name = labels[i];
    }
    file.note("layer names from " + *path);
  }
}

}  // namespace stratawalk::reading

namespace stratawalk {

std::vector<std::string> files_beside(const std::string& path) {
  std::vector<std::string> files;
  for (const char* kind : {"nodes", "layers"}) {
    if (const std::optional<std::string> file = reading::file_beside(path, kind)) files.push_back(*file);
  }
  return files;
}

}  // namespace stratawalk
