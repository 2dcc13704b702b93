#include "host/local/checks.hpp"

#include <fmt/format.h>

#include <map>

#include "host/device/gpu.hpp"
#include "host/generate/sampling.hpp"
#include "host/local/scan.hpp"
#include "kernels/local/model/formulas.hpp"

namespace stratawalk {
namespace {

/// Whether the scores of each pair of communities are within `limit` in total variation.
bool scores_agree(std::span<const Community> first, std::span<const Community> second, double limit) {
  for (std::size_t index = 0; index < first.size(); ++index) {
    std::map<NodeId, double> difference;
    for (const Member& member : first[index].members) difference[member.node] += member.score;
    for (const Member& member : second[index].members) difference[member.node] -= member.score;
    double distance = 0;
    for (const auto& entry : difference) distance += std::abs(entry.second) / 2;
    if (!(distance <= limit)) return false;
  }
  return true;
}

Pattern transposed(const Pattern& matrix) {
  Pattern flipped{matrix.rows(), std::vector<u32>(matrix.columns + 1),
                  std::vector<u32>(matrix.column.size())};
  for (const u32 column : matrix.column) ++flipped.begin[column];
  std::partial_sum(flipped.begin.begin(), flipped.begin.end(), flipped.begin.begin());
  for (u32 row = matrix.rows(); row-- > 0;) {
    for (u32 entry = matrix.begin[row]; entry < matrix.begin[row + 1]; ++entry)
      flipped.column[--flipped.begin[matrix.column[entry]]] = row;
  }
  return flipped;
}

/// The layer changes that follow from SpGEMM's Gram matrix of the states' neighbourhoods.
std::vector<u8> layer_changes_by_library(const Network& network, const ModelSettings& settings, u64 memory) {
  Pattern incidence{0, network.state_arcs, {}};
  Pattern same_node{incidence.rows(), {0}, {}};
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    const u32 first = network.node_states[node], last = network.node_states[node + 1];
    const std::span targets(network.arc_target.data() + network.state_arcs[first], network.degree(node));
    std::map<NodeId, u32> column_of;
    for (const NodeId target : targets) column_of[target] = 0;
    for (auto& entry : column_of) entry.second = incidence.columns++;
    for (const NodeId target : targets) incidence.column.push_back(column_of[target]);
    for (u32 from = first; from < last; ++from) {
      for (u32 to = first; to < last; ++to) same_node.column.push_back(to);
      same_node.begin.push_back(static_cast<u32>(same_node.column.size()));
    }
  }
  std::vector<u32> table =
      gpu_table<GpuLocalTable>().library_product(incidence, transposed(incidence), same_node, memory).counts;
  ModelDraft draft{};
  draft.model.state_arcs = network.state_arcs.data();
  draft.state_layer = network.state_layer.data();
  draft.layer_weight = settings.layer_weight.data();
  for (u32 state = 0; state < same_node.rows(); ++state) {
    const u32 begin = same_node.begin[state];
    accumulate_layer_changes(draft, state, settings.layer_change, same_node.column[begin],
                             same_node.begin[state + 1] - begin, &table[begin]);
  }
  const auto* bytes = reinterpret_cast<const u8*>(table.data());
  return {bytes, bytes + table.size() * sizeof(u32)};
}

}  // namespace

std::vector<KernelCheck> compare_with_cpu(const EngineMaker& make_engine, const Network& network,
                                          const ModelOptions& model, const LocalOptions& options,
                                          std::span<const SeedSet> sets, const RunOptions& run) {
  const WeightedNetwork weighted(network, model);
  const auto cpu = make_cpu_engine(weighted.network(), weighted.settings(), thread_count(run.threads));
  const auto other = make_engine(weighted.network(), weighted.settings());
  std::vector<KernelCheck> checks;
  const TableBytes tables = other->tables();
  for (const auto& [name, bytes] : cpu->tables()) checks.push_back({name, bytes == tables.at(name)});

  const auto communities = [&](Engine& engine, Method method, Cut cut, bool nested = false) {
    LocalOptions chosen = options;
    chosen.method = method;
    chosen.cut = cut;
    chosen.nested = nested;
    Planner planner(weighted, chosen, run.random_seed);
    std::vector<Community> all;
    scan_with(engine, planner, sets, run,
              [&](std::span<const Community> found) { all.insert(all.end(), found.begin(), found.end()); });
    return all;
  };
  using Kind = Cut::Kind;
  for (const Cut cut : {Cut{Kind::none}, Cut{Kind::top, 20}, Cut{Kind::zscore}, Cut{Kind::refined}}) {
    checks.push_back({"walk with cut " + cut.name(),
                      communities(*cpu, Method::walk, cut) == communities(*other, Method::walk, cut)});
  }
  checks.push_back({"nested levels", communities(*cpu, Method::walk, {}, true) ==
                                         communities(*other, Method::walk, {}, true)});
  checks.push_back({"exact scores",
                    scores_agree(communities(*cpu, Method::exact, {Kind::none}),
                                 communities(*other, Method::exact, {Kind::none}), 2 * options.tolerance)});
  return checks;
}

CheckCase::CheckCase(u32 nodes, u64 random_seed) {
  constexpr u32 kModule = 20;
  RandomStream random(random_seed);
  const std::vector<NodeId> order = random.permutation(nodes);
  std::vector<LayerEdges> layers{{"hub", {}, {}}, {"modules", {}, {}}, {"weighted", {}, {}}};
  random.sample(nodes, 0.8, [&](u64 node) { layers[0].edges.push_back({0, static_cast<u32>(node)}); });
  for (u32 first = 0; first + kModule <= nodes; first += kModule) {
    add_random_edges(std::span(order).subspan(first, kModule), 0.2, random, layers[1].edges);
    add_random_edges(std::span(order).subspan(first, kModule), 0.15, random, layers[2].edges);
  }
  add_random_edges(order, 1.0 / nodes, random, layers[2].edges);
  while (layers[2].weights.size() < layers[2].edges.size())
    layers[2].weights.push_back(0.01 + random.uniform());
  network = make_network(numbered_names("n", nodes), std::move(layers));
  for (const NodeId node : {0U, 1U, 2U, 3U, nodes - 1}) sets.push_back({network.node_names[node], {node}});
  sets.push_back({"few", {order.begin(), order.begin() + 3}});
  sets.push_back({"many", {order.begin(), order.begin() + std::min(nodes / 2, 400U)}});
}

Pattern state_adjacency(const Network& network) {
  Pattern adjacency{static_cast<u32>(network.state_layer.size()), network.state_arcs, network.arc_target};
  for (u32 state = 0; state < adjacency.rows(); ++state) {
    for (u32 arc = adjacency.begin[state]; arc < adjacency.begin[state + 1]; ++arc) {
      u32& end = adjacency.column[arc];
      end = first_at_least(network.state_layer.data(), network.node_states[end], network.node_states[end + 1],
                           network.state_layer[state]);
    }
  }
  return adjacency;
}

std::vector<KernelCheck> check_local_kernels(const RunOptions& run) {
  const GpuLocalTable& gpu = gpu_table<GpuLocalTable>();
  const EngineMaker make_engine = [&](const Network& network, const ModelSettings& settings) {
    return gpu.make_engine(network, settings, run.gpu_memory);
  };
  std::vector<KernelCheck> checks;
  // Counts for the first fit in every GPU's shared memory, and those for the second in none's.
  for (const u32 nodes : {1000U, 70000U}) {
    const CheckCase sample(nodes, run.random_seed);
    LocalOptions options;
    options.cascades = 8;
    const ModelOptions model{
        0.5, nodes == 1000 ? EdgeWeighting::entropy : EdgeWeighting::overlap, {{"hub", 0.7}}};
    for (const KernelCheck& check :
         compare_with_cpu(make_engine, sample.network, model, options, sample.sets, run)) {
      checks.push_back({fmt::format("{}, {} nodes", check.name, nodes), check.passed});
    }
  }
  const CheckCase sample(1000, run.random_seed);
  const Pattern adjacency = state_adjacency(sample.network);
  checks.push_back({"common neighbours against cuSPARSE",
                    gpu.masked_square(adjacency, run.gpu_memory).counts ==
                        gpu.library_product(adjacency, adjacency, adjacency, run.gpu_memory).counts});
  const WeightedNetwork weighted(sample.network, {});
  checks.push_back({"layer changes against cuSPARSE",
                    make_engine(sample.network, weighted.settings())->tables().at("layer changes") ==
                        layer_changes_by_library(sample.network, weighted.settings(), run.gpu_memory)});
  return checks;
}

}  // namespace stratawalk
