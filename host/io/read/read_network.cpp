#include <fmt/format.h>
#include <zlib.h>

#include <filesystem>
#include <map>
#include <sstream>
#include <unordered_map>

#include "stratawalk/error.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {
namespace {

template <class Visit>
void for_each_row(const std::string& path, const Visit& visit) {
  gzFile file = gzopen(path.c_str(), "rb");
  if (file == nullptr) throw InputError(fmt::format("cannot read {}", path));
  std::vector<char> line(1 << 20);
  std::vector<std::string> row;
  while (gzgets(file, line.data(), static_cast<int>(line.size())) != nullptr) {
    row.clear();
    for (std::string_view rest = line.data(); !rest.empty();) {
      const std::size_t end = std::min(rest.size(), rest.find_first_of("\t ,\r\n"));
      if (end > 0) row.emplace_back(rest.substr(0, end));
      rest.remove_prefix(std::min(rest.size(), end + 1));
    }
    if (!row.empty()) visit(row);
  }
  gzclose(file);
}

}  // namespace

ReadResult read_network(const std::vector<std::string>& paths, const ReadOptions& options) {
  std::vector<std::string> names;
  std::unordered_map<std::string, NodeId> ids;
  const auto id = [&](const std::string& name) {
    const auto entry = ids.try_emplace(name, names.size());
    if (entry.second) names.push_back(name);
    return entry.first->second;
  };
  std::map<std::string, LayerEdges> named;
  for (const std::string& path : paths) {
    const std::string stem = std::filesystem::path(path).stem().stem();
    bool first = true;
    for_each_row(path, [&](const std::vector<std::string>& row) {
      if (row.size() < 2) throw InputError(fmt::format("{}: an edge needs two nodes", path));
      const bool header =
          first && (row[0] == "source" || row[0] == "A" || row[0] == "name1" || row[0] == "V1");
      first = false;
      if (header) return;
      const double weight = row.size() > 2 ? std::strtod(row[2].c_str(), nullptr) : 0;
      LayerEdges& layer = named[row.size() > 2 && weight == 0 ? row[2] : stem];
      layer.edges.push_back({id(row[0]), id(row[1])});
      if (weight > 0) layer.weights.push_back(weight);
    });
  }
  std::vector<LayerEdges> layers;
  for (auto& entry : named) layers.emplace_back(std::move(entry.second)).name = entry.first;
  return {make_network(std::move(names), std::move(layers), options.threads), {}};
}

std::vector<NamedSet> read_sets(const std::string& path) {
  std::vector<NamedSet> sets;
  for_each_row(path, [&](const std::vector<std::string>& row) {
    if (path.ends_with(".gmt") && row.size() > 2) {
      sets.push_back({row[0], {row.begin() + 2, row.end()}});
    } else {
      sets.push_back({std::to_string(sets.size() + 1), row});
    }
  });
  return sets;
}

std::vector<NamedSet> read_seeds(const std::string& path, const Network& /*network*/) {
  if (path.ends_with(".gmt")) return read_sets(path);
  std::vector<NamedSet> seeds;
  for (const NamedSet& set : read_sets(path)) {
    for (const std::string& name : set.members) seeds.push_back({name, {name}});
  }
  return seeds;
}

}  // namespace stratawalk
