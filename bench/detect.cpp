// Times the base algorithms on a graph that is already on the device, one line of JSON for each.
// Usage: bench_detect cpu|cuda THREADS REPEATS BASE[,BASE...] NETWORK...
// A NETWORK of the form NODES,DEGREE is generated: modules of 200 nodes, with 30% of the edges between them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "host/core/random_stream.hpp"
#include "host/core/stopwatch.hpp"
#include "host/device/fallback.hpp"
#include "host/hidden/canary.hpp"
#include "host/hidden/detector.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/read.hpp"

namespace {

using namespace stratawalk;
using namespace stratawalk::hidden;

template <class Work>
double seconds_of(const Work& work) {
  const Stopwatch stopwatch;
  work();
  return stopwatch.seconds();
}

struct Quality {
  double modularity = 0;
  double code_length = 0;
};

Quality quality_of(Engine& engine, const Graph& graph, const Cover& cover) {
  const double total = engine.original_volume();
  const auto p_log_p = [](double p) { return p > 0 ? p * std::log2(p) : 0; };
  const CoverWeights weights = engine.measure(cover);
  Quality quality;
  double all_cuts = 0;
  for (u32 label = 0; label < cover.count(); ++label) {
    const double volume = weights.volume[label] / total;
    const double cut = volume - weights.inner[label] / total;
    quality.modularity += volume - cut - volume * volume;
    quality.code_length += p_log_p(cut + volume) - 2 * p_log_p(cut);
    all_cuts += cut;
  }
  quality.code_length += p_log_p(all_cuts);
  const double unit = graph.arc_weight.empty() ? total / static_cast<double>(graph.arc_target.size()) : 1;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    double volume = 0;
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) volume += graph.weight(arc);
    quality.code_length -= p_log_p(volume * unit / total);
  }
  return quality;
}

Network network_of(const std::vector<std::string>& paths) {
  const std::size_t comma = paths.at(0).find(',');
  if (comma == std::string::npos) return read_network(paths).network;
  // `generate` would take half a minute over 10^8 edges, on its one thread.
  constexpr u32 kModule = 200;
  const auto modules = static_cast<u32>(std::stoul(paths[0]) / kModule);
  const auto edges_each = static_cast<std::size_t>(std::stod(paths[0].substr(comma + 1)) * kModule / 2);
  const std::vector<NodeId> shuffled = RandomStream(1).permutation(modules * kModule);
  std::vector<LayerEdges> layers{{"planted", std::vector<Edge>(modules * edges_each), {}}};
  parallel_for(thread_count(0), modules, 64, [&](std::size_t module, int) {
    for (u32 edge = 0; edge < edges_each; ++edge) {
      const RandomWords words = random_words(1, module, edge, 0, 1);
      const std::size_t other = words.x % 10 < 3 ? words.y % modules : module;
      layers[0].edges[module * edges_each + edge] = {shuffled[module * kModule + words.z % kModule],
                                                     shuffled[other * kModule + words.w % kModule]};
    }
  });
  return make_network(numbered_names("G", modules * kModule), std::move(layers));
}

void run(const std::vector<std::string>& arguments) {
  RunOptions options;
  options.device = arguments.at(0) == "cuda" ? DeviceChoice::cuda : DeviceChoice::cpu;
  JobDevice device(options, 0, hidden_canary(Base::louvain));
  const Placement placement{&device, thread_count(std::stoi(arguments.at(1)))};
  const int repeats = std::max(1, std::stoi(arguments.at(2)));
  const std::string& bases = arguments.at(3);
  const Graph graph = sum_layers(network_of({arguments.begin() + 4, arguments.end()}));
  std::unique_ptr<Engine> engine;
  const double load_seconds = seconds_of([&] { engine = make_engine(graph, placement); });

  for (const auto& base : {std::pair{"louvain", Base::louvain},
                           {"leiden", Base::leiden},
                           {"infomap", Base::infomap},
                           {"link", Base::link}}) {
    if (bases.find(base.first) == std::string::npos) continue;
    HiddenOptions hidden;
    hidden.base = base.second;
    const std::unique_ptr<Detector> detector = make_detector(*engine, graph, hidden, placement);
    std::vector<double> seconds;
    Quality mean;
    Cover cover;
    for (int repeat = 0; repeat < repeats; ++repeat) {
      seconds.push_back(seconds_of([&] { cover = detector->detect(repeat); }));
      const Quality quality = quality_of(*engine, graph, cover);
      mean.modularity += quality.modularity / repeats;
      mean.code_length += quality.code_length / repeats;
    }
    u32 checksum = 0;
    for (const u32 label : cover.labels) checksum = scramble(checksum + 1) ^ label;
    std::sort(seconds.begin(), seconds.end());
    fmt::print(R"({{"base":"{}","edges":{},"load_seconds":{:.4f},"seconds":{:.5f},"modularity":{:.5f},)"
               R"("code_length":{:.4f},"communities":{},"checksum":{}}})"
               "\n",
               base.first, graph.arc_target.size() / 2, load_seconds, seconds[seconds.size() / 2],
               mean.modularity, mean.code_length, cover.count(), checksum);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
