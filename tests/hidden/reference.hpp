// Plain readings of the definitions, on dense matrices, and small graphs to try them on.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "host/core/random_stream.hpp"
#include "host/hidden/cover.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::hidden::test {

using Matrix = std::vector<std::vector<double>>;

inline Network network_of(u32 nodes, std::vector<Edge> edges, std::vector<double> weights = {}) {
  return make_network(numbered_names("n", nodes), {{"layer", std::move(edges), std::move(weights)}}, 1);
}

inline Network random_network(u32 nodes, double probability, bool weighted, u64 seed) {
  RandomStream random(seed);
  std::vector<Edge> edges{{0, 1}};
  add_random_edges(random.permutation(nodes), probability, random, edges);
  std::vector<double> weights;
  while (weighted && weights.size() < edges.size()) weights.push_back(0.05 + random.uniform());
  return network_of(nodes, edges, weights);
}

inline Matrix matrix_of(const Graph& graph) {
  Matrix matrix(graph.node_count(), std::vector<double>(graph.node_count()));
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      matrix[node][graph.arc_target[arc]] = graph.weight(arc);
    }
  }
  return matrix;
}

inline double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// As shares of the weight of all arcs.
struct Shares {
  double inner = 0;
  double volume = 0;
};

inline Shares shares_of(const Matrix& matrix, const Members& members) {
  double total = 0;
  for (const auto& row : matrix) total += sum_of(row);
  Shares shares;
  for (const NodeId a : members) {
    shares.volume += sum_of(matrix[a]) / total;
    for (const NodeId b : members) shares.inner += matrix[a][b] / total;
  }
  return shares;
}

inline double modularity(const Matrix& matrix, const std::vector<Members>& communities) {
  double sum = 0;
  for (const Members& members : communities) {
    const Shares shares = shares_of(matrix, members);
    sum += shares.inner - shares.volume * shares.volume;
  }
  return sum;
}

/// In nats, less the entropy of the nodes, which no partition changes.
inline double code_length(const Matrix& matrix, const std::vector<Members>& communities) {
  const auto p_log_p = [](double p) { return p > 1e-15 ? p * std::log(p) : 0; };
  double exits = 0;
  double length = 0;
  for (const Members& members : communities) {
    const Shares shares = shares_of(matrix, members);
    const double exit = shares.volume - shares.inner;
    exits += exit;
    length += p_log_p(exit + shares.volume) - 2 * p_log_p(exit);
  }
  return length + p_log_p(exits);
}

inline bool is_connected(const Graph& graph, const Members& members) {
  std::set<NodeId> unreached(members.begin() + 1, members.end());
  for (Members stack{members[0]}; !stack.empty();) {
    const NodeId node = stack.back();
    stack.pop_back();
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
      if (unreached.erase(graph.arc_target[arc]) > 0) stack.push_back(graph.arc_target[arc]);
    }
  }
  return unreached.empty();
}

inline double jaccard(const Members& a, const Members& b) {
  Members both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  return static_cast<double>(both.size()) / static_cast<double>(a.size() + b.size() - both.size());
}

/// Link Communities over every pair of edges, with the density counted afresh at every threshold.
inline std::multiset<Members> plain_link_communities(const Graph& graph) {
  Matrix vectors = matrix_of(graph);
  std::vector<Edge> edges;
  for (NodeId a = 0; a < graph.node_count(); ++a) {
    for (NodeId b = 0; b < a; ++b) {
      if (vectors[a][b] > 0) edges.push_back({a, b});
    }
    vectors[a][a] = sum_of(vectors[a]) / std::max(1U, graph.node_arcs[a + 1] - graph.node_arcs[a]);
  }
  const auto dot = [&](NodeId a, NodeId b) {
    return std::inner_product(vectors[a].begin(), vectors[a].end(), vectors[b].begin(), 0.0);
  };
  std::map<double, std::vector<Edge>, std::greater<>> pairs;
  for (u32 e = 0; e < edges.size(); ++e) {
    for (u32 f = 0; f < e; ++f) {
      const Members one{edges[e].target, edges[e].source};
      const Members other{edges[f].target, edges[f].source};
      Members ends;
      std::set_symmetric_difference(one.begin(), one.end(), other.begin(), other.end(),
                                    std::back_inserter(ends));
      if (ends.size() != 2) continue;
      const double both = dot(ends[0], ends[1]);
      pairs[both / (dot(ends[0], ends[0]) + dot(ends[1], ends[1]) - both)].push_back({e, f});
    }
  }

  std::vector<u32> cluster(edges.size());
  std::iota(cluster.begin(), cluster.end(), 0);
  double highest = 0;
  std::multiset<Members> best;
  for (const auto& tie : pairs) {
    for (const Edge pair : tie.second) {
      std::replace(cluster.begin(), cluster.end(), u32{cluster[pair.source]}, u32{cluster[pair.target]});
    }
    std::map<u32, std::set<NodeId>> nodes;
    for (u32 e = 0; e < edges.size(); ++e) nodes[cluster[e]].insert({edges[e].source, edges[e].target});
    double density = 0;
    std::multiset<Members> communities;
    for (const auto& entry : nodes) {
      const auto n = static_cast<double>(entry.second.size());
      const auto m = static_cast<double>(std::count(cluster.begin(), cluster.end(), entry.first));
      if (n == 2) continue;
      density += m * (m - n + 1) / ((n - 2) * (n - 1));
      communities.emplace(entry.second.begin(), entry.second.end());
    }
    if (density <= highest + 1e-7) continue;
    highest = density;
    best = communities;
  }
  return best;
}

}  // namespace stratawalk::hidden::test
