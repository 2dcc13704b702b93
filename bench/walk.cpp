// Times the parts of a scan on one network, and prints `name value` lines for the scripts beside it.
//
//   bench_walk TASK SEEDS NETWORK...
//
// NETWORK is files, or `NODES,LAYERS,DEGREE` for a generated multiplex. SEEDS are spread over the nodes.
// TASK is `walkers` (ours and a textbook one, on one thread), `cpu`, `cuda` (the default scan, and exact
// scores) or `products` (our masked product and cuSPARSE's, on the GPU).
#include <fmt/format.h>

#include <cstdio>
#include <random>

#include "host/core/stopwatch.hpp"
#include "host/device/gpu.hpp"
#include "host/local/canary.hpp"
#include "host/local/planner.hpp"
#include "kernels/local/build/build.hpp"
#include "kernels/local/walk/cpu_walker.hpp"
#include "stratawalk/generate.hpp"
#include "stratawalk/read.hpp"

namespace {

using namespace stratawalk;

Network load(const std::vector<std::string>& arguments) {
  MultiplexOptions options;
  if (std::sscanf(arguments[0].c_str(), "%u,%u,%lf", &options.nodes, &options.layers, &options.degree) == 3) {
    return generate_multiplex(options).network;
  }
  return read_network(arguments).network;
}

/// One walker that takes the method's steps in turn, with the standard library's generator. Returns its
/// moves.
u64 textbook_walk(const WalkView& walk, u32 start, u32 cascades, std::mt19937& random,
                  std::vector<u32>& visits) {
  u64 moves = 0;
  for (u32 cascade = 0; cascade < cascades; ++cascade) {
    u32 state = start;
    ++visits[walk.rows[state].node];
    while (true) {
      state = arrive(walk.slots, draw_in(walk.rows[state], random()));
      const StateRow& row = walk.rows[state];
      ++visits[row.node];
      ++moves;
      if (random() >> 31 != 0) break;
      if (const u32 word = random(); word < row.leave)
        state = change_layer(walk.model, row.node, state, row.leave, word);
    }
  }
  return moves;
}

void time_walkers(const Network& network, std::span<const SeedSet> sets) {
  const WeightedNetwork weighted(network, {});
  const CpuExecutor executor(thread_count(0));
  const Model model(executor, network, weighted.settings());
  const WalkTables tables(executor, model.transitions(executor).view);
  Planner planner(weighted, {}, 1);
  planner.start_by({model.view().state_weight, model.view().states});
  Batch batch;
  for (const SeedSet& set : sets) planner.add(set, batch);

  const BatchView view{static_cast<u32>(batch.queries.size()), batch.queries.data(), batch.starts.data(),
                       batch.seeds.data()};
  CpuWalker walker(tables.view());
  CpuTally tally(model.view().nodes);
  std::vector<u32> visits(network.node_names.size());
  std::mt19937 random(1);
  double ours = 1e9, textbook = 1e9;
  u64 moves = 0, drawn = 0;
  for (int repeat = 0; repeat < 3; ++repeat) {
    moves = drawn = 0;
    const Stopwatch vectorised;
    for (const Query& query : batch.queries)
      drawn += walker.walk(view, query, planner.plan().chances, nullptr, tally.view()).drawn_moves;
    ours = std::min(ours, vectorised.seconds());
    const Stopwatch scalar;
    for (const Query& query : batch.queries) {
      for (const Start& start : std::span(batch.starts).subspan(query.first_start, query.starts))
        moves += textbook_walk(tables.view(), start.state, start.mass >> query.visit_bits, random, visits);
    }
    textbook = std::min(textbook, scalar.seconds());
  }
  fmt::print("textbook_moves_per_second {:.4g}\nmoves_per_second {:.4g}\ndrawn_share {:.4g}\n",
             moves / textbook, moves / ours, static_cast<double>(drawn) / moves);
}

void time_scan(const Network& network, std::span<const SeedSet> sets, DeviceChoice device) {
  RunOptions run;
  run.device = device;
  use_gpu(run, 0);  // Starts the driver, which is no part of the model.
  LocalModel model(network, {}, run);
  const auto fastest = [&](const LocalOptions& options, std::span<const SeedSet> chosen) {
    const auto scan = [&] { return model.scan(chosen, options, [](std::span<const Community>) {}); };
    ScanReport report = scan();
    report.search_seconds = std::min(report.search_seconds, scan().search_seconds);
    return report;
  };
  LocalOptions options;
  const ScanReport whole = fastest(options, sets);
  fmt::print("model_seconds {:.4g}\nseconds_per_seed {:.4g}\n", whole.model_seconds,
             whole.search_seconds / sets.size());
  options.cut = {Cut::Kind::top, 1};
  const ScanReport walk = fastest(options, sets);
  fmt::print("scoring_seconds_per_seed {:.4g}\ndrawn_moves_per_seed {}\n", walk.search_seconds / sets.size(),
             walk.drawn_moves / sets.size());
  options.method = Method::exact;
  const auto some = sets.first(std::min<std::size_t>(sets.size(), 1024));
  if (network.edge_count() < 3'000'000)
    fmt::print("exact_seconds_per_seed {:.4g}\n", fastest(options, some).search_seconds / some.size());
}

void time_products(const Network& network) {
  require_gpu();
  const Pattern adjacency = state_adjacency(network);
  const TimedCounts ours = gpu_table<GpuLocalTable>().masked_square(adjacency, 0);
  const TimedCounts library = gpu_table<GpuLocalTable>().library_product(adjacency, adjacency, adjacency, 0);
  if (ours.counts != library.counts) throw std::runtime_error("the products differ");
  fmt::print("masked_product_seconds {:.4g}\nspgemm_seconds {:.4g}\n", ours.seconds, library.seconds);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 4) throw std::runtime_error("usage: bench_walk walkers|cpu|cuda|products SEEDS NETWORK...");
  const std::string task = argv[1];
  const Network network = load({argv + 3, argv + argc});
  const std::vector<SeedSet> all = every_seed(network);
  const std::size_t count = std::min<std::size_t>(std::stoul(argv[2]), all.size());
  std::vector<SeedSet> sets;
  for (std::size_t index = 0; index < count; ++index) sets.push_back(all[index * all.size() / count]);
  fmt::print("edges {}\n", network.edge_count());
  if (task == "walkers") {
    time_walkers(network, sets);
  } else if (task == "products") {
    time_products(network);
  } else {
    time_scan(network, sets, task == "cuda" ? DeviceChoice::cuda : DeviceChoice::cpu);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
