// The method read plainly from its formulas, with dense matrices in double, and small networks to try it on.
#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "host/core/random_stream.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk::test {

using Vector = std::vector<double>;
using Matrix = std::vector<Vector>;

inline void normalise(Vector& values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value = total > 0 ? value / total : 0;
}

inline double total_variation(const Vector& a, const Vector& b) {
  double distance = 0;
  for (std::size_t i = 0; i < a.size(); ++i) distance += std::abs(a[i] - b[i]) / 2;
  return distance;
}

struct DenseModel {
  std::size_t n, k;
  double layer_change;
  Vector layer_weight;
  Matrix state_weight;         // [i][layer]
  std::vector<Matrix> weight;  // [layer][i][j]
  std::vector<Matrix> move;    // [layer][i][j]: P
  std::vector<Matrix> change;  // [i][s][t]: R

  explicit DenseModel(const Network& network, const ModelOptions& options = {})
      : n(network.node_names.size()),
        k(network.layer_names.size()),
        layer_change(options.layer_change),
        layer_weight(k, 1),
        state_weight(n, Vector(k)),
        weight(k, Matrix(n, Vector(n))),
        move(weight),
        change(n, Matrix(k, Vector(k))) {
    for (const auto& [name, value] : options.layer_weights) layer_weight[*network.find_layer(name)] = value;
    for (NodeId i = 0; i < n; ++i) {
      for (u32 state = network.node_states[i]; state < network.node_states[i + 1]; ++state) {
        for (u32 arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
          weight[network.state_layer[state]][i][network.arc_target[arc]] =
              network.arc_weight.empty() ? 1 : network.arc_weight[arc];
        }
      }
    }
    for (std::size_t l = 0; l < k; ++l) {
      for (std::size_t i = 0; i < n; ++i) {
        double support = 0;
        for (std::size_t j = 0; j < n; ++j)
          support += weight[l][i][j] > 0 ? (shared(l, i, l, j) + 1) / (degree(l, j) + 1) : 0;
        if (support > 0)
          state_weight[i][l] =
              layer_weight[l] * (options.model == WalkModel::refined ? std::sqrt(support) : 1);
      }
    }
    for (std::size_t l = 0; l < k; ++l) {
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
          if (weight[l][i][j] == 0) continue;
          move[l][i][j] = (shared(l, i, l, j) + 1) / (degree(l, i) + 1) / (degree(l, j) + 1) *
                          omega(i, j, options) * weight[l][i][j];
        }
        normalise(move[l][i]);
        for (std::size_t t = 0; t < k; ++t) {
          const double both = shared(l, i, t, i);
          change[i][l][t] = state_weight[i][t] * (both + 1) / (degree(l, i) + degree(t, i) - both + 1);
        }
        normalise(change[i][l]);
      }
    }
  }

  double shared(std::size_t s, std::size_t i, std::size_t t, std::size_t j) const {
    double count = 0;
    for (std::size_t x = 0; x < n; ++x) count += weight[s][i][x] > 0 && weight[t][j][x] > 0 ? 1 : 0;
    return count;
  }
  double degree(std::size_t l, std::size_t i) const { return shared(l, i, l, i); }

  /// The mean over layers of the edge's presence, or of its weight.
  double mean(std::size_t i, std::size_t j, bool weighted) const {
    double sum = 0;
    for (std::size_t l = 0; l < k; ++l)
      sum += layer_weight[l] * (weighted ? weight[l][i][j] : weight[l][i][j] > 0 ? 1 : 0);
    return sum / std::accumulate(layer_weight.begin(), layer_weight.end(), 0.0);
  }

  double omega(std::size_t i, std::size_t j, const ModelOptions& options) const {
    if (options.edge_weighting == EdgeWeighting::overlap)
      return std::pow(mean(i, j, false), options.model == WalkModel::refined ? 0.5 : 1);
    Vector shares(k);
    for (std::size_t l = 0; l < k; ++l) shares[l] = layer_weight[l] * weight[l][i][j];
    normalise(shares);
    double bits = 1;
    for (const double share : shares) bits -= share > 0 ? share * std::log2(share) : 0;
    return bits;
  }

  Vector start_layers(NodeId seed) const {
    Vector shares = state_weight[seed];
    normalise(shares);
    return shares;
  }

  /// Expected visits of one cascade, as shares.
  Vector scores(NodeId seed, double restart) const {
    Vector visits(n);
    visits[seed] = 1;
    Matrix at(k, Vector(n));
    for (std::size_t l = 0; l < k; ++l) at[l][seed] = start_layers(seed)[l];
    for (int hop = 0; std::pow(1 - restart, hop) > 1e-10; ++hop) {
      Matrix next(k, Vector(n));
      for (std::size_t l = 0; l < k; ++l) {
        for (std::size_t j = 0; j < n; ++j) {
          double arriving = 0;
          for (std::size_t i = 0; i < n; ++i) arriving += at[l][i] * move[l][i][j];
          visits[j] += arriving;
          next[l][j] += arriving * (1 - restart) * (1 - layer_change);
          for (std::size_t t = 0; t < k; ++t)
            next[t][j] += arriving * (1 - restart) * layer_change * change[j][l][t];
        }
      }
      at = next;
    }
    normalise(visits);
    return visits;
  }

  /// One walker, step by step. The paper's keeps its layer across a jump; ours draws it afresh.
  Vector literal_walk(NodeId seed, double restart, int moves, bool keeps_layer) const {
    std::mt19937 random(seed);
    const auto uniform = [&] { return std::uniform_real_distribution<>()(random); };
    const auto draw = [&](const Vector& shares) {
      double left = uniform() * (1 - 1e-12);
      std::size_t index = 0;
      while ((left -= shares[index]) >= 0) ++index;
      return index;
    };
    const Vector first = start_layers(seed);
    Vector visits(n);
    std::size_t node = seed, layer = draw(first);
    ++visits[node];
    for (int step = 0; step < moves; ++step) {
      node = draw(move[layer][node]);
      ++visits[node];
      if (uniform() < restart) {
        ++visits[node = seed];
        if (!keeps_layer || first[layer] == 0) {
          layer = draw(first);
          continue;
        }
      }
      if (uniform() < layer_change) layer = draw(change[node][layer]);
    }
    normalise(visits);
    return visits;
  }
};

/// Three groups, in layers L1, L2... that each lack some nodes. Every other layer is weighted.
inline Network small_multiplex(u64 random_seed, u32 nodes = 30, u32 layer_count = 3) {
  RandomStream random(random_seed);
  std::vector<LayerEdges> layers;
  for (const std::string& name : numbered_names("L", layer_count)) {
    LayerEdges& layer = layers.emplace_back(LayerEdges{name, {}, {}});
    std::vector<NodeId> present{0};
    random.sample(nodes - 1, 0.8, [&](u64 node) { present.push_back(node + 1); });
    layer.edges.push_back({0, present[1]});
    add_random_edges(present, 0.06, random, layer.edges);
    for (u32 group = 0; group < 3; ++group) {
      add_random_edges(std::span(present).subspan(group * (present.size() / 3), present.size() / 3), 0.5,
                       random, layer.edges);
    }
    while (layers.size() % 2 == 0 && layer.weights.size() < layer.edges.size())
      layer.weights.push_back(0.05 + random.uniform());
  }
  return make_network(numbered_names("n", nodes), std::move(layers));
}

inline LocalOptions options_with(Method method, Cut::Kind cut = Cut::Kind::none) {
  LocalOptions options;
  options.method = method;
  options.cut.kind = cut;
  return options;
}

inline RunOptions on_cpu(u64 random_seed = 1, int threads = 1) {
  RunOptions run;
  run.device = DeviceChoice::cpu;
  run.random_seed = random_seed;
  run.threads = threads;
  return run;
}

inline Vector scores_of(const Community& community, const Network& network) {
  Vector scores(network.node_names.size());
  for (const Member& member : community.members) scores[member.node] = member.score;
  return scores;
}

inline std::set<NodeId> nodes_of(const Community& community) {
  std::set<NodeId> nodes;
  for (const Member& member : community.members) nodes.insert(member.node);
  return nodes;
}

inline std::vector<Community> scan_all(LocalModel& model, std::span<const SeedSet> sets,
                                       const LocalOptions& options) {
  std::vector<Community> all;
  model.scan(sets, options,
             [&](std::span<const Community> found) { all.insert(all.end(), found.begin(), found.end()); });
  return all;
}

}  // namespace stratawalk::test
