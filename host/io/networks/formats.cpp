#include "host/io/networks/formats.hpp"

#include <fmt/format.h>

#include "host/io/tables/set_file.hpp"

namespace stratawalk::reading {
namespace {

// By the first lines that are not comments. Tables, matrices and SIF have no such mark.
std::optional<InputFormat> marked_format(const TextInput& input) {
  constexpr int kLinesTried = 2000;
  std::string_view text = input.head().text();
  const std::string_view start = trimmed(text);
  for (const std::string_view opening :
       {"<?xml", "<graph", "<gexf", "<!--", "<!DOCTYPE", "<!doctype", "<html"}) {
    if (start.starts_with(opening)) return InputFormat::xml;
  }
  const auto opens_json = [&](char c) {
    return start.starts_with(c) && start.size() > 1 && contains("\"{[\n\r ", start.substr(1, 1));
  };
  if (opens_json('{') || opens_json('[')) return InputFormat::json;
  if (start.starts_with("version https://git-lfs")) {
    input.fail("this is a Git LFS pointer, not the data; fetch the file with git lfs pull");
  }
  if (input.has_extension(".lgl")) input.fail("LGL is not read; save the network as NCOL, GML or GraphML");
  for (int lines = 0; !text.empty() && lines < kLinesTried; ++lines) {
    const std::string line = lowered(trimmed(take_line(text)).substr(0, 100));
    const std::string_view word = std::string_view(line).substr(0, line.find_first_of(" \t[,"));
    if (word == "%%matrixmarket" || word == "%matrixmarket") return InputFormat::matrix_market;
    if (is_one_of(line,
                  {"#type", "#type multiplex", "#type multilayer", "#layers", "#actors", "#actor attributes",
                   "#edge attributes", "#node attributes", "#vertex attributes"})) {
      return InputFormat::multinet;
    }
    if (line.empty() || line[0] == '#' || line[0] == '%' || line.starts_with("--")) continue;
    if (is_one_of(word, {"*network", "*vertices", "*nodes", "*edges", "*arcs", "*links", "*intra",
                         "*multilayer", "*multiplex", "*edgeslist", "*arcslist"})) {
      return InputFormat::pajek;
    }
    const std::string_view rest = trimmed(std::string_view(line).substr(word.size()));
    if (word == "graph" && (rest.empty() ? trimmed(text) : rest).starts_with('[')) return InputFormat::gml;
    const bool gml_preamble = is_one_of(word, {"creator", "version", "comment"});
    if (gml_preamble && contains(line, "graph [")) return InputFormat::gml;
    const bool multinet_version = line.size() == 3 && line[1] == '.';
    if (!gml_preamble && !multinet_version) break;
  }
  if (input.has_extension(".mpx")) return InputFormat::multinet;
  if (input.has_extension(".gml")) return InputFormat::gml;
  return std::nullopt;
}

// In a network of small letters, `a b` is an edge.
bool is_small_letters(const SavedRow& row) {
  return row.fields.size() < 4 && matches("[a-z]", row.at(0)) && matches("[a-z]", row.at(1));
}

Headings names_edge_columns(std::span<const SavedRow> rows, std::size_t /*width*/) {
  const Header names = rows[0].fields;
  if (has_number(rows[0])) return Headings::no;
  const std::optional<ColumnPair> ends = node_columns(names);
  if (!ends) return names_nodes(names[0]) && names_nodes(rows[0].at(1)) ? Headings::perhaps : Headings::no;
  if (matches("source|from", plain_word(names[ends->first])) ||
      !find_headings(names, kWeightHeadings).empty())
    return Headings::surely;
  const bool letters = is_small_letters(rows[0]) && is_small_letters(rows[rows.size() > 1 ? 1 : 0]);
  return letters && find_headings(names, kLayerHeadings).empty() ? Headings::no : Headings::perhaps;
}

bool is_of_another_kind(const TableHead& head) {
  return head.dialect != nullptr && head.dialect->kind != TableKind::network &&
         !node_columns(head.header.fields);
}

void read_rows(FileReading& file, std::optional<InputFormat> format) {
  TableHead head = network_head(file.input, file.settings);
  if (!format && file.settings.columns.columns.empty()) {
    if (is_of_another_kind(head)) {
      file.input.fail(
          fmt::format("this is no network, but {}; if two of its columns are nodes all the same, "
                      "name them with ‹columns› source=1,target=2",
                      head.dialect->name));
    }
    if (is_sif(head)) format = InputFormat::sif;
    if (!format && is_matrix(head)) format = InputFormat::matrix;
  }
  if (head.dialect != nullptr && head.dialect->kind != TableKind::network) head.dialect = nullptr;
  if (format == InputFormat::sif) return read_sif(file);
  if (head.data.empty()) {
    file.input.fail(head.header.fields.empty()
                        ? "there are no edges, only comments; check the step that wrote the file"
                        : "there are no edges, only a header; check the step that wrote the file");
  }
  if (format == InputFormat::matrix) {
    read_matrix(file, std::move(head));
  } else {
    read_table(file, std::move(head));
  }
}

}  // namespace

TableHead network_head(const TextInput& input, const FileSettings& settings) {
  return {input,
          {.kind = TableKind::network,
           .names_columns = names_edge_columns,
           .choice = settings.columns,
           .only_file = settings.only_file}};
}

FileEdges read_file(const Input& input, const FileSettings& settings) {
  FileReading file(input, settings);
  const std::optional<InputFormat> format = settings.format ? settings.format : marked_format(file.input);
  switch (format.value_or(InputFormat::table)) {
    case InputFormat::pajek:
      read_pajek(file);
      break;
    case InputFormat::multinet:
      read_multinet(file);
      break;
    case InputFormat::matrix_market:
      read_matrix_market(file);
      break;
    case InputFormat::gml:
      read_gml(file);
      break;
    case InputFormat::xml:
      read_xml(file);
      break;
    case InputFormat::json:
      read_json(file);
      break;
    default:
      read_rows(file, format);
  }
  if (const std::uint64_t links = file.result.report.dropped.between_layers) {
    file.warn(
        fmt::format("dropped {} between layers, which a multiplex cannot hold; ‹layer_change› says how "
                    "often a walk changes layer",
                    counted(links, "link")));
  }
  return std::move(file.result);
}

}  // namespace stratawalk::reading

stratawalk::TableKind stratawalk::kind_of(const std::string& path, const ReadOptions& options) {
  using namespace reading;
  const ForFile<std::string>* const roles = setting_for(options.columns, path);
  if (setting_for(options.formats, path) != nullptr) return TableKind::network;
  if (roles != nullptr && has_role_of(roles->value, TableKind::network)) return TableKind::network;
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return TableKind::network;
  const TextInput input(path);
  if (is_tool_output(input)) return TableKind::sets;
  if (marked_format(input)) return TableKind::network;
  const TableHead head = network_head(input, {});
  if (is_of_another_kind(head)) return head.dialect->kind;
  if (head.data.empty() || head.dialect != nullptr || node_columns(head.header.fields) || is_sif(head) ||
      ends_in_dictionary(head.data[0]))
    return TableKind::network;
  if (is_expression(head)) return TableKind::matrix;
  if (is_matrix(head) && (head.has_header() || head.data.size() >= head.width)) return TableKind::network;
  return can_only_be_sets(input) ? TableKind::sets : TableKind::network;
}
