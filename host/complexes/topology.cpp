#include "host/complexes/topology.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace stratawalk::complexes {
namespace {

using Values = std::vector<double>;

double mean(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(Values values) {
  const double centre = mean(values);
  for (double& value : values) value = (value - centre) * (value - centre);
  return mean(values);
}

/// Ascending.
Eigen::VectorXd eigenvalues(const Subgraph& subgraph) {
  const auto size = static_cast<Eigen::Index>(subgraph.neighbours.size());
  Eigen::MatrixXd adjacency = Eigen::MatrixXd::Zero(size, size);
  for (Eigen::Index node = 0; node < size; ++node) {
    for (const u32 other : subgraph.neighbours[node]) adjacency(node, other) = 1;
  }
  return Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(adjacency, Eigen::EigenvaluesOnly).eigenvalues();
}

}  // namespace

Features describe(const Subgraph& subgraph, double edge_weight) {
  const std::size_t size = subgraph.neighbours.size();
  Values degree(size), neighbour_degree(size), clustering(size), topological(size), common(size);
  for (std::size_t node = 0; node < size; ++node) {
    const std::vector<u32>& around = subgraph.neighbours[node];
    if (around.empty()) continue;
    const double count = degree[node] = static_cast<double>(around.size());
    std::ranges::fill(common, 0);
    for (const u32 other : around) {
      neighbour_degree[node] += static_cast<double>(subgraph.neighbours[other].size()) / count;
      for (const u32 beyond : subgraph.neighbours[other]) common[beyond] += beyond != node ? 1 : 0;
    }
    if (around.size() < 2) continue;
    for (const u32 other : around) {
      clustering[node] += common[other] / (count * (count - 1));
      common[other] += common[other] > 0 ? 1 : 0;
    }
    // Over the nodes that share a neighbour with this one: how many they share, and 1 if they are adjacent.
    const double sharing = static_cast<double>(size) - static_cast<double>(std::ranges::count(common, 0.0));
    if (sharing > 0) topological[node] = mean(common) * static_cast<double>(size) / sharing / count;
  }
  std::ranges::sort(degree);
  const Eigen::VectorXd spectrum = eigenvalues(subgraph).reverse();
  const auto volume = static_cast<double>(subgraph.volume);
  Features features{static_cast<double>(size),
                    subgraph.density(),
                    mean(degree),
                    variance(degree),
                    degree[size / 2],
                    degree.back(),
                    mean(neighbour_degree),
                    variance(neighbour_degree),
                    mean(clustering),
                    variance(clustering),
                    mean(topological),
                    variance(topological),
                    spectrum[0],
                    spectrum[1],
                    spectrum[2],
                    static_cast<double>(subgraph.inner) / std::max(volume, 1.0),
                    volume / static_cast<double>(size) / edge_weight};
  // Subgraphs of one shape must fall in one bin, whatever the rounding in their sums. Adding 0 mends -0.
  for (double& value : features) value = std::round(value * 1024) / 1024 + 0.0;
  return features;
}

}  // namespace stratawalk::complexes
