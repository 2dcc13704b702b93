// Each file is read to its own edges; then layers are selected, nodes are joined, and the network is built.
#include "host/io/networks/read_network.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <map>
#include <numeric>

#include "host/io/networks/direction.hpp"
#include "host/io/networks/formats.hpp"
#include "host/io/networks/join_files.hpp"
#include "host/io/networks/lost_names.hpp"
#include "host/io/networks/node_types.hpp"
#include "host/io/networks/selection.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

using namespace reading;

// A pipe counts as large. Refuses a file that is named twice, which would count twice in every result.
std::vector<std::uint64_t> sizes_of(const std::vector<std::string>& paths) {
  constexpr std::uint64_t kPipeSize = std::uint64_t{1} << 32;
  std::vector<std::uint64_t> sizes;
  std::set<std::pair<dev_t, ino_t>> seen;
  for (const std::string& path : paths) {
    struct stat status {};
    const bool found = (path == "-" ? ::fstat(0, &status) : ::stat(path.c_str(), &status)) == 0;
    if (!found) ByteSource{path};  // Says why, before any long read.
    if (!seen.emplace(status.st_dev, status.st_ino).second) {
      throw InputError(fmt::format("{} is given twice; name each file once", display_name(path)));
    }
    sizes.push_back(S_ISREG(status.st_mode) ? status.st_size : kPipeSize);
  }
  return sizes;
}

// A file that outweighs a thread's share gets all threads; the others get one each, largest first.
std::vector<FileEdges> read_files(const std::vector<std::string>& paths, std::vector<FileSettings>& settings,
                                  int threads) {
  const std::vector<std::uint64_t> sizes = sizes_of(paths);
  std::vector<std::size_t> order(paths.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t file) { return sizes[file]; });

  std::vector<FileEdges> files(paths.size());
  std::vector<std::exception_ptr> failures(paths.size());
  const auto read = [&](std::size_t file) {
    try {
      files[file] = read_file(paths[file], settings[file]);
    } catch (...) {
      failures[file] = std::current_exception();
    }
  };
  constexpr std::uint64_t kSmallFile = 1 << 22;
  std::uint64_t rest = std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0});
  std::span<const std::size_t> waiting = order;
  for (; !waiting.empty(); waiting = waiting.subspan(1)) {
    const std::uint64_t size = sizes[waiting[0]];
    if (waiting.size() > 1 && (size < kSmallFile || size * threads < rest * 5 / 4)) break;
    settings[waiting[0]].threads = threads;
    read(waiting[0]);
    rest -= size;
  }
  parallel_for(threads, waiting.size(), 1, [&](std::size_t i, int) { read(waiting[i]); });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  return files;
}

void append(LayerEdges& layer, LayerEdges more) {
  if (layer.edges.empty()) {
    layer = std::move(more);
    return;
  }
  if (layer.directed != more.directed) {
    throw InputError(fmt::format(
        "the layer {} is directed in one file and not in another; rename one of them", shown(layer.name)));
  }
  if (!more.weights.empty()) layer.weights.resize(layer.edges.size(), 1);
  layer.edges.insert(layer.edges.end(), more.edges.begin(), more.edges.end());
  layer.weights.insert(layer.weights.end(), more.weights.begin(), more.weights.end());
  if (!layer.weights.empty()) layer.weights.resize(layer.edges.size(), 1);
}

// Layers of one name become one. The report gets what the network will no longer show.
std::vector<LayerEdges> gather_layers(std::vector<FileEdges>& files, ReadReport& report) {
  struct Gathered {
    LayerEdges layer;
    double largest_weight = 0;
  };
  std::map<std::string, Gathered> gathered;
  for (FileEdges& file : files) {
    for (LayerEdges& layer : file.layers) {
      std::uint64_t loops = 0;
      double largest = 0;
      for (const Edge& edge : layer.edges) loops += edge.source == edge.target ? 1 : 0;
      for (std::size_t i = 0; i < layer.weights.size(); ++i) {
        if (layer.weights[i] > largest && layer.edges[i].source != layer.edges[i].target)
          largest = layer.weights[i];
      }
      file.report.dropped.self_loops += loops;
      if (loops == layer.edges.size()) continue;
      report.dropped.repeats += layer.edges.size() - loops;
      file.report.layers.push_back(layer.name);
      Gathered& all = gathered[layer.name];
      all.largest_weight = std::max(all.largest_weight, layer.weights.empty() ? 1 : largest);
      append(all.layer, std::move(layer));
    }
    std::ranges::sort(file.report.layers);
    report.dropped += file.report.dropped;
    report.files.push_back(std::move(file.report));
    report.warnings.insert(report.warnings.end(), file.warnings.begin(), file.warnings.end());
  }
  std::vector<LayerEdges> layers;
  std::map<std::string, std::string_view> spellings;
  for (auto& entry : gathered) {
    if (const auto first = spellings.emplace(lowered(entry.first), entry.first); !first.second) {
      report.warnings.push_back(
          fmt::format("the layers {} and {} differ only in letter case, and were kept apart",
                      shown(first.first->second), shown(entry.first)));
    }
    const double least = entry.second.largest_weight * kLeastWeightShare;
    const auto raised =
        std::ranges::count_if(entry.second.layer.weights, [&](double weight) { return weight < least; });
    if (raised > 0) {
      report.warnings.push_back(fmt::format(
          "in {}, {} under {:g} of the largest became {:g}; if they are p-values, give their -log10",
          shown(entry.first), counted(raised, "weight"), kLeastWeightShare, least));
    }
    report.layers.push_back({.name = entry.first, .largest_weight = entry.second.largest_weight});
    layers.push_back(std::move(entry.second.layer));
  }
  return layers;
}

void count(const Network& network, ReadReport& report) {
  report.nodes = network.connected_node_count();
  report.isolated_nodes = network.node_names.size() - report.nodes;
  report.edges = network.edge_count();
  report.dropped.repeats -= report.edges;
  for (std::size_t state = 0; state < network.state_layer.size(); ++state) {
    LayerReport& layer = report.layers[network.state_layer[state]];
    const std::uint32_t begin = network.state_arcs[state];
    const std::uint32_t end = network.state_arcs[state + 1];
    ++layer.nodes;
    layer.directed = network.kind_of(network.state_layer[state]).directed;
    // Each edge is counted at both ends, or if directed, twice at its source.
    if (!layer.directed) layer.edges += end - begin;
    if (!layer.directed && (layer.weighted || network.arc_weight.empty())) continue;
    for (std::uint32_t arc = begin; arc < end; ++arc) {
      if (network.flow(arc) == 0) continue;
      layer.weighted |= network.flow(arc) != 1;
      layer.edges += layer.directed ? 2 : 0;
    }
  }
  for (LayerReport& layer : report.layers) layer.edges /= 2;
}

void count_shared_nodes(const Network& network, std::vector<LayerReport>& layers) {
  const bool compared = layers.size() <= kMostLayersCompared;
  for (LayerReport& layer : layers) layer.shared_nodes.resize(compared ? layers.size() : 0);
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    const std::span<const LayerId> own(network.state_layer.begin() + network.node_states[node],
                                       network.state_layer.begin() + network.node_states[node + 1]);
    if (own.size() == 1) ++layers[own[0]].own_nodes;
    for (const LayerId layer : own.first(compared ? own.size() : 0)) {
      for (const LayerId other : own) ++layers[layer].shared_nodes[other];
    }
  }
}

}  // namespace

ReadResult read_network(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) throw InputError("name at least one network file");
  const int threads = thread_count(options.threads);
  std::vector<FileSettings> settings = settings_of(paths, options);
  return build_network(read_files(paths, settings, threads), settings, options);
}

ReadResult reading::build_network(std::vector<FileEdges> files, const std::vector<FileSettings>& settings,
                                  const ReadOptions& options) {
  select_layers(files, settings, options);

  ReadResult result;
  std::vector<std::string> names = join_nodes(files, options, result);
  settle_lost_names(files, settings, names);
  NodeTypes types = give_types(files, options.layer_types, names);
  direct_layers(files, options);
  result.network =
      make_network(std::move(names), gather_layers(files, result.report), options.threads, std::move(types));
  if (result.network.edge_count() == 0) {
    throw InputError("the maps merge the two ends of every edge; check that their second column holds names");
  }
  count(result.network, result.report);
  count_shared_nodes(result.network, result.report.layers);
  report_types(result.network, result.report);
  return result;
}

}  // namespace stratawalk
