#include "host/io/networks/formats.hpp"

#include <fmt/format.h>

#include "host/io/text/column_names.hpp"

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
  if (opens_json('{') || opens_json('[')) {
    input.fail("JSON networks are not read; export the network as GraphML, SIF or a table");
  }
  if (start.starts_with("version https://git-lfs")) {
    input.fail("this is a Git LFS pointer, not the data; fetch the file with git lfs pull");
  }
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

void read_rows(FileReading& file, std::optional<InputFormat> format) {
  TableHead head(file.input, file.settings.columns);
  if (!format && file.settings.columns.empty()) {
    // SIF has no header, but Pathway Commons and some scripts write one.
    const bool named_sif = file.input.has_extension(".sif") &&
                           (!node_columns(head.header.fields) || head.header.at(0).size() <= 2);
    if (named_sif || is_sif(head)) format = InputFormat::sif;
    if (!format && is_matrix(head, file.input.head_is_all())) format = InputFormat::matrix;
  }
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

FileEdges read_file(const std::string& path, const FileSettings& settings) {
  FileReading file(path, settings);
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
