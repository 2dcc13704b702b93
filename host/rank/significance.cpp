#include "host/rank/significance.hpp"

#include "host/rank/fit.hpp"
#include "host/rank/tail.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk::ranking {
namespace {

/// The seeds' weights as small whole numbers, so that a sum has few values. A very light seed gets 0.
std::vector<u32> whole_weights(const SeedSet& seeds) {
  constexpr double kOfTypicalSeed = 4, kMost = 16;
  const double scale = kOfTypicalSeed * effective_count(seeds);
  std::vector<u32> weights;
  u32 divisor = 0;
  for (const double weight : seeds.weights) {
    weights.push_back(static_cast<u32>(std::lround(std::min(kMost, weight * scale))));
    divisor = std::gcd(divisor, weights.back());
  }
  for (u32& weight : weights) weight /= divisor;
  return weights;
}

std::vector<SeedGroup> add_seeds(const SeedSet& set, u32 number, const DegreeBins& bins,
                                 std::vector<WeightedSeed>& all) {
  const std::vector<u32> weights = whole_weights(set);
  std::map<std::pair<u32, u32>, u32> counts;
  for (std::size_t at = 0; at < weights.size(); ++at) {
    if (weights[at] == 0) continue;
    all.push_back({set.nodes[at], number, weights[at]});
    ++counts[{weights[at], bins.node_bin[set.nodes[at]]}];
  }
  std::vector<SeedGroup> groups;
  groups.reserve(counts.size());
  for (const auto& entry : counts) groups.push_back({entry.first.first, entry.first.second, entry.second});
  return groups;
}

/// Half goes to the layers within each type, and half to those between types, so no node's sum to over 1.
std::vector<float> shares_with_types(const StepGraph& graph) {
  const Network& network = graph.network;
  const auto group_of = [&](LayerId layer) -> std::size_t {
    return network.is_bipartite(layer) ? network.type_count() : network.kind_of(layer).source_type;
  };
  std::vector<float> of_group(network.type_count() + 1), shares = graph.layer_share;
  for (LayerId layer = 0; layer < shares.size(); ++layer) of_group[group_of(layer)] += shares[layer];
  for (LayerId layer = 0; layer < shares.size(); ++layer) {
    if (shares[layer] > 0) shares[layer] /= 2 * of_group[group_of(layer)];
  }
  return shares;
}

/// A path from one type to another changes layer, so each node becomes one state that has all its arcs.
void merge_states(NearnessGraph& graph) {
  std::vector<u32> node_states(graph.node_states.size()), state_arcs;
  std::iota(node_states.begin(), node_states.end(), 0);
  for (const u32 first_state : graph.node_states) state_arcs.push_back(graph.state_arcs[first_state]);
  graph.state_root.assign(node_states.size() - 1, kFullStep);
  graph.node_states = std::move(node_states);
  graph.state_arcs = std::move(state_arcs);
  graph.arc_state = graph.arc_target;
}

}  // namespace

NearnessGraph nearness_graph(const StepGraph& graph, const DegreeBins& bins) {
  const Network& network = graph.network;
  NearnessGraph rounded{network.node_states,
                        network.state_arcs,
                        network.arc_target,
                        {graph.arc_state, nullptr},
                        std::vector<u16>(graph.arc_step.size()),
                        std::vector<u16>(graph.arc_step_in.size()),
                        std::vector<u16>(graph.state_count()),
                        bins.node_bin,
                        static_cast<u32>(bins.members.size())};
  std::vector<float> factors = network.has_types() ? shares_with_types(graph) : graph.layer_share;
  for (float& factor : factors)
    factor = std::round((network.has_types() ? factor : std::sqrt(factor)) * kFullStep);
  for (u32 state = 0; state < graph.state_count(); ++state) {
    const float factor = factors[network.state_layer[state]];
    rounded.state_root[state] = static_cast<u16>(factor);
    for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
      rounded.arc_step[arc] = static_cast<u16>(std::lrint(graph.arc_step[arc] * factor));
      if (network.is_directed())
        rounded.arc_step_in[arc] = static_cast<u16>(std::lrint(graph.arc_step_in[arc] * factor));
    }
  }
  if (network.has_types()) merge_states(rounded);
  return rounded;
}

FallingBack<Engine> make_engine(const NearnessGraph& graph, JobDevice& device) {
  return {device, [&] { return gpu_table<GpuRankTable>().make_engine(graph, device.run().gpu_memory); },
          [&] { return make_cpu_engine(graph, thread_count(device.run().threads)); }};
}

double cpu_seconds(const StepGraph& graph) {
  constexpr double kPath = 3e-9;
  double paths = 0;
  for (u32 state = 0; state < graph.state_count(); ++state) {
    const double partners = graph.partners(state);
    paths += partners <= kMostPartnersBetween ? partners * partners : partners;
  }
  return paths * kPath;
}

std::vector<std::vector<double>> p_values(FallingBack<Engine>& engine, const DegreeBins& bins,
                                          std::span<const SeedSet> sets, std::span<const NodeId> nodes,
                                          int threads, const std::function<void(double)>& on_step) {
  constexpr std::size_t kNodesInBlock = 2048, kNodesAtATime = 16;
  std::vector<WeightedSeed> seeds;
  std::vector<std::vector<SeedGroup>> groups;
  for (u32 set = 0; set < sets.size(); ++set) groups.push_back(add_seeds(sets[set], set, bins, seeds));
  const std::vector<u32> sums =
      engine([&](Engine& on) { return on.nearness_to(seeds, static_cast<u32>(sets.size())); });
  const auto sum_of = [&](std::size_t set, NodeId node) {
    const u32 sum = sums[set * bins.node_bin.size() + node];
    return sum == 0 || std::ranges::binary_search(sets[set].nodes, node) ? 0 : sum;
  };

  std::vector<std::vector<double>> p(sets.size(), std::vector<double>(nodes.size(), 1));
  for (std::size_t next = 0; next < nodes.size();) {
    // A node that is near no seed needs no counts.
    std::vector<NodeId> block;
    std::vector<std::size_t> places;
    for (; next < nodes.size() && block.size() < kNodesInBlock; ++next) {
      std::size_t set = 0;
      while (set < sets.size() && sum_of(set, nodes[next]) == 0) ++set;
      if (set == sets.size()) continue;
      block.push_back(nodes[next]);
      places.push_back(next);
    }
    if (block.empty()) break;
    const std::vector<u32> counts = engine([&](Engine& on) { return on.count_by_nearness(block); });
    parallel_for(threads, block.size(), kNodesAtATime, [&](std::size_t at, int) {
      std::vector<Draw> draws;
      draws.reserve(bins.members.size());
      for (std::size_t bin = 0; bin < bins.members.size(); ++bin) {
        const std::size_t pool = bins.members[bin].size() - (bin == bins.node_bin[block[at]] ? 1 : 0);
        draws.emplace_back(&counts[(at * bins.members.size() + bin) * kNearnessLevels],
                           static_cast<u32>(pool));
      }
      for (std::size_t set = 0; set < sets.size(); ++set)
        p[set][places[at]] = upper_tail(draws, groups[set], sum_of(set, block[at]));
    });
    on_step(static_cast<double>(next) / static_cast<double>(nodes.size()));
  }
  return p;
}

}  // namespace stratawalk::ranking
