#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "host/core/first_names.hpp"
#include "host/core/words.hpp"
#include "host/io/text/byte_source.hpp"
#include "host/io/write/fields.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk {
namespace {

using Json = nlohmann::ordered_json;

struct Cause {
  std::uint64_t Dropped::*count;
  const char* key;
  const char* noun;
  const char* rest;
};

constexpr std::array<Cause, 9> kCauses = {{
    {&Dropped::self_loops, "self_loops", "self-loop", ""},
    {&Dropped::repeats, "repeats", "repeated edge", ""},
    {&Dropped::zero_weight, "zero_weight", "edge", " of weight 0"},
    {&Dropped::below_min_weight, "below_min_weight", "edge", " below ‹min_weight›"},
    {&Dropped::filtered, "filtered", "row", " by ‹where›"},
    {&Dropped::other_layers, "other_layers", "edge", " outside ‹layers›"},
    {&Dropped::between_layers, "between_layers", "link", " between layers"},
    {&Dropped::unnamed, "unnamed", "row", " without two names"},
    {&Dropped::denied, "denied", "row", " stating no interaction"},
}};

std::string describe(const Dropped& dropped) {
  std::vector<std::string> parts;
  for (const Cause& cause : kCauses) {
    if (dropped.*cause.count > 0) parts.push_back(counted(dropped.*cause.count, cause.noun) + cause.rest);
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string describe(const FileReport& file) {
  std::string text = file.format;
  for (const std::string& note : file.notes) text += ", " + note;
  return file.loses_direction ? text + ", directed edges read as undirected" : text;
}

std::string describe(const MapReport& map) {
  std::string text = fmt::format("{} mapped, {} merged, {} did not map", counted(map.renamed, "name"),
                                 map.merged, map.unmapped);
  if (map.unmapped == 0) return text;
  text += fmt::format(" ({}{}", fmt::join(map.unmapped_examples, ", "),
                      map.unmapped > map.unmapped_examples.size() ? ", ..." : "");
  return text + (map.ambiguous > 0 ? fmt::format("; {} with several targets)", map.ambiguous) : ")");
}

std::string totals(const ReadReport& report) {
  std::string nodes = counted(report.nodes, "node");
  std::vector<std::string> types;
  for (const auto& type : report.nodes_by_type)
    types.push_back(fmt::format("{} {}", type.first, type.second));
  if (report.repeated_names > 0)
    types.push_back(fmt::format("{} named as in another type", report.repeated_names));
  if (!types.empty()) nodes += fmt::format(" ({})", fmt::join(types, ", "));
  const auto directed = std::ranges::count_if(report.layers, &LayerReport::directed);
  return fmt::format("{}, {}, {}{}", nodes, counted(report.edges, "edge"),
                     counted(report.layers.size(), "layer"),
                     directed > 0 ? fmt::format(" ({} directed)", directed) : "");
}

std::string describe(const LayerReport& layer) {
  std::string text = layer.weighted ? fmt::format("up to {:g}", layer.largest_weight) : "none";
  if (!layer.types.empty())
    text += fmt::format("; {}", fmt::join(layer.types, layer.directed ? " to " : " and "));
  return layer.directed ? text + "; directed" : text;
}

std::string overlap_table(const std::vector<LayerReport>& layers, std::size_t width) {
  std::string out =
      fmt::format("\nnodes in one layer alone, and shared with each\n{:<{}}  {:>7}", "", width + 4, "alone");
  for (std::size_t at = 1; at <= layers[0].shared_nodes.size(); ++at) out += fmt::format(" {:>7}", at);
  for (std::size_t at = 0; at < layers.size(); ++at) {
    out += fmt::format("\n{:>2}  {:<{}}  {:>7} {:>7}", at + 1, layers[at].name, width, layers[at].own_nodes,
                       fmt::join(layers[at].shared_nodes, " "));
  }
  return out + '\n';
}

Json to_json(const Dropped& dropped, bool with_repeats) {
  Json object = Json::object();
  for (const Cause& cause : kCauses) {
    if (with_repeats || cause.count != &Dropped::repeats) object[cause.key] = dropped.*cause.count;
  }
  return object;
}

}  // namespace

Dropped& Dropped::operator+=(const Dropped& other) {
  for (const Cause& cause : kCauses) this->*cause.count += other.*cause.count;
  return *this;
}

std::vector<double> ReadReport::largest_weights() const {
  std::vector<double> largest(layers.size());
  std::ranges::transform(layers, largest.begin(), &LayerReport::largest_weight);
  return largest;
}

std::string ReadReport::advice_on_direction() const {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string_view> names;
  for (const FileReport& file : files) {
    if (file.loses_direction) names.emplace_back(file.layers.size() == 1 ? file.layers[0] : file.path);
  }
  if (names.empty()) return "";
  return fmt::format("the direction of {} is not used; to have walks follow it, give ‹directed› {}",
                     first_names(names, kMostNamed), names[0]);
}

std::string ReadReport::summary() const {
  // Files that were read alike are named together.
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const FileReport& file : files) {
    const std::string how = describe(file);
    auto group = std::ranges::find_if(groups, [&](const auto& known) { return known.first == how; });
    if (group == groups.end()) group = groups.insert(group, {how, {}});
    group->second.push_back(std::filesystem::path(reading::display_name(file.path)).filename());
  }
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> parts;
  for (auto& group : groups) {
    std::vector<std::string>& names = group.second;
    if (names.size() > kMostNamed) names = {names[0], counted(names.size() - 1, "more file")};
    parts.push_back(fmt::format("{} ({})", fmt::join(names, " and "), group.first));
  }
  std::string line = fmt::format("read {} from {}", totals(*this), fmt::join(parts, ", "));
  if (map) line += "; " + describe(*map);
  if (const std::string lost = describe(dropped); !lost.empty()) line += "; dropped " + lost;
  if (const std::string advice = advice_on_direction(); !advice.empty()) line += "; " + advice;
  return line;
}

std::string ReadReport::text() const {
  std::string out = layers.empty() ? "" : totals(*this) + '\n';
  if (isolated_nodes > 0) out += fmt::format("also {} without an edge\n", counted(isolated_nodes, "node"));
  if (const std::string lost = describe(dropped); !lost.empty()) out += fmt::format("dropped {}\n", lost);
  if (map) out += describe(*map) + '\n';
  if (const std::string advice = advice_on_direction(); !advice.empty()) out += advice + '\n';
  for (const FileReport& file : files) {
    out += fmt::format("{}{}\n  {}\n", out.empty() ? "" : "\n", reading::display_name(file.path),
                       describe(file));
    const std::string lost = describe(file.dropped);
    if (!lost.empty() && files.size() > 1) out += fmt::format("  dropped {}\n", lost);
  }
  if (layers.empty()) return out;
  std::size_t width = std::string_view("layer").size();
  for (const LayerReport& layer : layers) width = std::max(width, layer.name.size());
  out += fmt::format("\n{:<{}}  {:>9}  {:>10}  weights\n", "layer", width, "nodes", "edges");
  for (const LayerReport& layer : layers) {
    out += fmt::format("{:<{}}  {:>9}  {:>10}  {}\n", layer.name, width, layer.nodes, layer.edges,
                       describe(layer));
  }
  return layers.size() > 1 ? out + overlap_table(layers, width) : out;
}

std::string ReadReport::json(const RunRecord& record) const {
  Json object = {{"nodes", nodes},
                 {"edges", edges},
                 {"layers", layers.size()},
                 {"isolated_nodes", isolated_nodes},
                 {"dropped", to_json(dropped, true)},
                 {"warnings", warnings}};
  for (const LayerReport& layer : layers) {
    object["by_layer"].push_back({{"name", layer.name},
                                  {"nodes", layer.nodes},
                                  {"edges", layer.edges},
                                  {"weighted", layer.weighted},
                                  {"largest_weight", layer.largest_weight},
                                  {"own_nodes", layer.own_nodes},
                                  {"shared_nodes", layer.shared_nodes},
                                  {"directed", layer.directed},
                                  {"types", layer.types}});
  }
  for (const auto& type : nodes_by_type) object["types"][type.first] = type.second;
  for (const FileReport& file : files) {
    object["files"].push_back({{"path", file.path},
                               {"format", file.format},
                               {"notes", file.notes},
                               {"directed", file.directed},
                               {"layers", file.layers},
                               {"dropped", to_json(file.dropped, false)}});
  }
  if (map) {
    object["map"] = {{"renamed", map->renamed},
                     {"merged", map->merged},
                     {"unmapped", map->unmapped},
                     {"ambiguous", map->ambiguous},
                     {"unmapped_examples", map->unmapped_examples}};
  }
  std::string out = object.dump(-1, ' ', false, Json::error_handler_t::replace);
  out.pop_back();
  return fmt::format("{},{}}}\n", out, json_members(record));
}

}  // namespace stratawalk
