// ClusterONE (Nepusz, Yu and Paccanaro 2012) with its default settings, written from the paper: the rival
// on networks for which no figure is published. Prints one cluster a line. It is plain, and not for timing.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "stratawalk/read.hpp"

namespace {

using stratawalk::NodeId;
using Cluster = std::set<NodeId>;
using Row = std::map<NodeId, double>;

constexpr double kPenalty = 2;
constexpr double kMergeAbove = 0.8;

double transitivity(const std::vector<Row>& rows) {
  double closed = 0;
  double paths = 0;
  for (const Row& row : rows) {
    for (auto a = row.begin(); a != row.end(); ++a) {
      for (auto b = row.begin(); b != a; ++b, ++paths) closed += rows[a->first].contains(b->first) ? 1 : 0;
    }
  }
  return closed / paths;
}

Cluster grow(const std::vector<Row>& rows, const std::vector<double>& strength, double least_density,
             NodeId seed) {
  Cluster cluster;
  Row attached;
  double inner = 0;
  double volume = 0;
  for (NodeId chosen = seed;;) {
    const double sign = cluster.erase(chosen) != 0 ? -1 : 1;
    if (sign > 0) cluster.insert(chosen);
    inner += sign * attached[chosen];
    volume += sign * (strength[chosen] + kPenalty);
    for (const auto& [other, weight] : rows[chosen]) attached[other] += sign * weight;
    const double now = inner / (volume - inner) + 1e-12;
    double best = now;
    for (const auto& [node, weight] : attached) {
      const double step = cluster.contains(node) ? -1 : 1;
      const auto size = static_cast<double>(cluster.size());
      if (step < 0 && size == 1) continue;
      if (step > 0 && size >= 4 && inner + weight < least_density * size * (size + 1) / 2) continue;
      const double after =
          (inner + step * weight) / (volume - inner + step * (strength[node] + kPenalty - weight));
      if (after > best) best = after, chosen = node;
    }
    if (best == now) return cluster;
  }
}

std::vector<Cluster> merged(std::vector<Cluster> clusters) {
  std::vector<Cluster> unions;
  while (!clusters.empty()) {
    std::vector<Cluster> group{clusters.back()};
    clusters.pop_back();
    unions.emplace_back();
    while (!group.empty()) {
      const Cluster one = group.back();
      group.pop_back();
      unions.back().insert(one.begin(), one.end());
      std::erase_if(clusters, [&](const Cluster& other) {
        const double both = std::ranges::count_if(one, [&](NodeId node) { return other.contains(node); });
        if (both * both < kMergeAbove * static_cast<double>(one.size() * other.size())) return false;
        group.push_back(other);
        return true;
      });
    }
  }
  return unions;
}

}  // namespace

int main(int argc, char** argv) try {
  const stratawalk::Network network = stratawalk::read_network({argv + 1, argv + argc}).network;
  std::vector<Row> rows(network.node_names.size());
  std::vector<double> strength(rows.size());
  for (NodeId node = 0; node < rows.size(); ++node) {
    const auto first = network.state_arcs[network.node_states[node]];
    for (auto arc = first; arc < first + network.degree(node); ++arc) {
      const double weight = (network.arc_weight.empty() ? 1.0 : network.arc_weight[arc]) /
                            static_cast<double>(network.layer_names.size());
      rows[node][network.arc_target[arc]] += weight;
      strength[node] += weight;
    }
  }
  const bool weighted = !network.arc_weight.empty() || network.layer_names.size() > 1;
  const double least_density = weighted ? 0.3 : transitivity(rows) < 0.1 ? 0.6 : 0.5;

  std::set<Cluster> clusters;
  for (NodeId seed = 0; seed < rows.size(); ++seed) {
    const Cluster cluster = grow(rows, strength, least_density, seed);
    double inner = 0;
    for (const NodeId node : cluster) {
      for (const auto& [other, weight] : rows[node]) inner += cluster.contains(other) ? weight : 0;
    }
    const auto size = static_cast<double>(cluster.size());
    if (size >= 3 && inner >= least_density * size * (size - 1)) clusters.insert(cluster);
  }
  for (const Cluster& cluster : merged({clusters.begin(), clusters.end()})) {
    std::vector<std::string> names;
    for (const NodeId node : cluster) names.push_back(network.node_names[node]);
    fmt::print("{}\n", fmt::join(names, " "));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
