#include "host/io/networks/lost_names.hpp"

#include <fmt/format.h>

#include <map>

#include "host/core/words.hpp"

namespace stratawalk::reading {
namespace {

// With few partners it does a walk little harm, and may well be a name: Reactome's pathways give `NA` five.
bool are_many(std::size_t partners, const FileEdges& file) {
  constexpr std::size_t kMany = 10, kManyInSmallFile = 5, kSmallFile = 500;
  std::size_t edges = 0;
  for (const LayerEdges& layer : file.layers) edges += layer.edges.size();
  return partners >= (edges < kSmallFile ? kManyInSmallFile : kMany);
}

void check_partners(FileEdges& file, const std::string& name, const std::set<std::string_view>& partners) {
  // A letter and a number is how examples name their nodes, so those take more to convince.
  constexpr std::size_t kPlainlyMany = 20;
  const auto is_gene = [&](std::string_view one) {
    return matches(partners.size() < kPlainlyMany ? "[A-Z][A-Za-z]*|[A-Z][0-9]*[A-Za-z]*" : "[A-Z1-9]*", one);
  };
  if (4 * std::ranges::count_if(partners, is_gene) < 3 * std::ssize(partners)) return;
  const bool date = is_date(name);
  const std::string problem = fmt::format(
      "{}: the node {} is joined to {}, but is most likely {}", display_name(file.report.path), shown(name),
      counted(partners.size(), "gene"),
      date ? "a symbol such as MARCH1 or SEPT7 that a spreadsheet turned into a date; restore the symbols"
           : "what a failed lookup left of several; look their names up again");
  if (are_many(partners.size(), file)) {
    throw InputError(
        problem +
        ", or leave those edges out with ‹lost_names› drop. If it is a real name, use ‹lost_names› keep");
  }
  if (date) file.warnings.push_back(problem);
}

}  // namespace

void settle_lost_names(std::vector<FileEdges>& files, const std::vector<FileSettings>& settings,
                       const std::vector<std::string>& names) {
  std::vector<std::uint8_t> is_lost(names.size());
  std::ranges::transform(names, is_lost.begin(),
                         [](const std::string& name) { return is_missing(name) || is_date(name); });
  if (std::ranges::count(is_lost, 1) == 0) return;
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (settings[at].lost_names == LostNames::keep) continue;
    std::map<std::string, std::set<std::string_view>> partners;
    for (LayerEdges& layer : files[at].layers) {
      std::size_t kept = 0;
      for (std::size_t index = 0; index < layer.edges.size(); ++index) {
        const Edge edge = layer.edges[index];
        if (is_lost[edge.source] + is_lost[edge.target] > 0 && settings[at].lost_names == LostNames::drop)
          continue;
        if (is_lost[edge.source] > is_lost[edge.target])
          partners[names[edge.source]].insert(names[edge.target]);
        if (is_lost[edge.source] < is_lost[edge.target])
          partners[names[edge.target]].insert(names[edge.source]);
        if (!layer.weights.empty()) layer.weights[kept] = layer.weights[index];
        layer.edges[kept++] = edge;
      }
      files[at].report.dropped.unnamed += layer.edges.size() - kept;
      layer.edges.resize(kept);
      layer.weights.resize(std::min(kept, layer.weights.size()));
    }
    if (files[at].is_curated) partners.erase("NA");
    for (const auto& entry : partners) check_partners(files[at], entry.first, entry.second);
  }
}

}  // namespace stratawalk::reading
