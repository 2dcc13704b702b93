#include "host/io/networks/direction.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/networks/selection.hpp"

namespace stratawalk::reading {
namespace {

bool is_all(const std::string& name) {
  return equal_ignoring_case(name, "all");
}

/// Whether walks are to follow the layer. `all` passes over what its file calls undirected.
bool is_followed(FileEdges& file, const LayerEdges& layer, const std::vector<std::string>& names) {
  const bool is_named =
      std::ranges::any_of(names, [&](const std::string& name) { return names_layer(name, file, layer); });
  if (!is_named && std::ranges::none_of(names, is_all)) return false;
  if (!file.has_undirected_edges && !file.undirected_layers.contains(layer.name)) return true;
  const bool is_mixed = file.has_undirected_edges && file.report.directed;
  if (!is_named && !is_mixed) {
    file.report.notes.push_back(fmt::format("{} stays undirected, as it declares", shown(layer.name)));
    return false;
  }
  throw InputError(fmt::format(
      "{}: ‹directed› cannot follow {}, since {} edges are declared undirected and their ends are in no "
      "order; {}",
      display_name(file.report.path), shown(layer.name), is_mixed ? "some" : "its",
      is_mixed ? "give the two kinds apart" : "give it with directed edges, or as a table"));
}

}  // namespace

void direct_layers(std::vector<FileEdges>& files, const ReadOptions& options) {
  if (options.reverse && options.directed.empty())
    throw InputError("‹reverse› turns directed edges round; say which they are with ‹directed›");
  for (const std::string& name : options.directed) {
    if (!is_all(name)) require_layer(name, files, "‹directed›");
  }
  for (FileEdges& file : files) {
    for (LayerEdges& layer : file.layers) {
      layer.directed = is_followed(file, layer, options.directed);
      if (!layer.directed || !options.reverse) continue;
      for (Edge& edge : layer.edges) std::swap(edge.source, edge.target);
    }
    // Whoever names some of a file's layers has made a choice about the others.
    const bool is_used = std::ranges::any_of(file.layers, &LayerEdges::directed);
    file.report.loses_direction = file.report.directed && !is_used && !file.layers.empty();
    if (is_used) file.report.notes.emplace_back(options.reverse ? "directed, turned round" : "directed");
  }
}

}  // namespace stratawalk::reading
