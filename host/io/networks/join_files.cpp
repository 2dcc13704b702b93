#include "host/io/networks/join_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <numeric>

#include "host/core/words.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk::reading {
namespace {

using Numbers = std::vector<std::vector<NodeId>>;  // For each file, the joint number of each of its names.

constexpr std::uint32_t kNone = ~std::uint32_t{0};

// Returns how many names became one with another of the same file.
std::uint64_t renumber(Numbers& numbers, const std::vector<NodeId>& mapped) {
  std::vector<bool> merged(mapped.size());
  std::vector<std::uint32_t> last_file(mapped.size(), kNone);
  std::vector<NodeId> first_name(mapped.size());
  for (std::uint32_t file = 0; file < numbers.size(); ++file) {
    for (NodeId& number : numbers[file]) {
      const NodeId target = mapped[number];
      if (std::exchange(last_file[target], file) != file) first_name[target] = number;
      if (first_name[target] != number) merged[number] = merged[first_name[target]] = true;
      number = target;
    }
  }
  return std::ranges::count(merged, true);
}

void check_overlap(const std::vector<FileEdges>& files, const Numbers& numbers,
                   const std::vector<std::string>& names) {
  std::vector<std::uint32_t> group(files.size());
  std::iota(group.begin(), group.end(), 0);
  const auto root = [&](std::uint32_t file) {
    while (group[file] != file) file = group[file] = group[group[file]];
    return file;
  };
  const auto meet = [&](std::uint32_t& first, std::uint32_t file) {
    if (first == kNone) first = file;
    group[root(file)] = root(first);
  };
  std::vector<std::uint32_t> first_with_node(names.size(), kNone);
  std::map<std::string_view, std::uint32_t> first_with_layer;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    for (const NodeId node : numbers[file]) meet(first_with_node[node], file);
    for (const LayerEdges& layer : files[file].layers)
      meet(first_with_layer.try_emplace(layer.name, kNone).first->second, file);
  }
  std::vector<std::string> samples;
  std::vector<bool> sampled(files.size());
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    if (numbers[file].empty() || sampled[root(file)]) continue;
    sampled[root(file)] = true;
    const auto name_of = [&](NodeId node) -> const std::string& { return names[node]; };
    samples.push_back(fmt::format("{} has {}", display_name(files[file].report.path),
                                  shown(names[std::ranges::min(numbers[file], {}, name_of)])));
  }
  if (samples.size() < 2) return;
  constexpr std::size_t kMostSamples = 8;
  samples.resize(std::min(samples.size(), kMostSamples));
  throw InputError(
      fmt::format("these layers share no node name: {}; if they use different identifiers, join them "
                  "with ‹map› FILE; if they hold different types of node, such as genes and drugs, add the "
                  "file that links them, with ‹bipartite› and ‹node_type›",
                  fmt::join(samples, ", ")));
}

}  // namespace

std::vector<std::string> join_nodes(std::vector<FileEdges>& files, const ReadOptions& options,
                                    ReadResult& result) {
  const int threads = thread_count(options.threads);
  for (FileEdges& file : files) {
    for (std::string& name : file.names) {
      if (without_formula_guard(name).size() == name.size()) continue;
      name.erase(0, 1);
      file.names_repeat = true;
    }
  }
  if (files.size() == 1 && !files[0].names_repeat && options.maps.empty()) return std::move(files[0].names);

  Numbers numbers(files.size());
  std::vector<std::string> names;
  {
    NameTable table;
    parallel_for(threads, files.size(), 1, [&](std::size_t file, int) {
      numbers[file] = table.add_all(std::exchange(files[file].names, {}));
    });
    names = table.names(threads);
  }
  if (!options.maps.empty()) {
    ReadReport& report = result.report;
    result.names = NameMap(options.maps, options.columns, names);
    report.map = result.names.rename_all(names, report.warnings);
    NameTable table;
    report.map->merged = renumber(numbers, table.add_all(names));
    names = table.names(threads);
  }
  check_overlap(files, numbers, names);
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (LayerEdges& layer : files[file].layers) {
      parallel_for(threads, layer.edges.size(), 1 << 16,
                   [edges = layer.edges.data(), number = numbers[file].data()](std::size_t i, int) {
                     edges[i] = {number[edges[i].source], number[edges[i].target]};
                   });
    }
  }
  return names;
}

}  // namespace stratawalk::reading
