// The PLCDM paper's two local rivals, written from their papers. Prints each seed's community as GMT.
// Usage: bench_baselines ml-lcd|expansion SETTING SEEDS NETWORK...
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>
#include <set>

#include "kernels/common/parallel.hpp"
#include "stratawalk/graph.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/seeds.hpp"

namespace {

using namespace stratawalk;
using Nodes = std::vector<NodeId>;

std::span<const NodeId> row(std::span<const NodeId> targets, std::span<const std::uint32_t> begins,
                            std::size_t at) {
  return std::span(targets).subspan(begins[at], begins[at + 1] - begins[at]);
}

/// ML-LCD (Interdonato, Tagarelli, Ienco, Sallaberry and Poncelet 2017), with equal layer weights.
class MlLcd {
 public:
  /// A `persistent` search sets aside a node that lowers the inner similarity, and tries the next.
  MlLcd(const Network& network, bool persistent) : ties_(network.node_names.size()), persistent_(persistent) {
    std::map<std::pair<NodeId, LayerId>, std::span<const NodeId>> rows;
    for (NodeId node = 0; node < ties_.size(); ++node) {
      for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state)
        rows[{node, network.state_layer[state]}] = row(network.arc_target, network.state_arcs, state);
    }
    for (const auto& [state, mine] : rows) {
      for (const NodeId other : mine) {
        const std::span<const NodeId> theirs = rows.at({other, state.second});
        Nodes both;
        std::ranges::set_intersection(mine, theirs, std::back_inserter(both));
        ties_[state.first][other] +=
            static_cast<double>(both.size()) / static_cast<double>(mine.size() + theirs.size() - both.size());
      }
    }
    for (const auto& ties : ties_) {
      strength_.push_back(std::accumulate(ties.begin(), ties.end(), 0.0,
                                          [](double sum, const auto& tie) { return sum + tie.second; }));
    }
  }

  Nodes operator()(NodeId seed) const {
    State state;
    for (Totals now = add(seed, state);;) {
      NodeId best = seed;
      Totals most = now;
      for (const auto& entry : state.shell) {
        const Totals next = with(entry.first, state);
        if (next.quality() <= most.quality() || (persistent_ && next.inner_mean() <= now.inner_mean()))
          continue;
        best = entry.first;
        most = next;
      }
      if (best == seed) break;
      now = add(best, state);
    }
    Nodes members;
    for (const auto& entry : state.outside) members.push_back(entry.first);
    return members;
  }

 private:
  struct Totals {
    double inner = 0, outer = 0, size = 0, boundary = 0;

    double inner_mean() const { return inner / size; }
    double quality() const { return inner_mean() * std::max(boundary, 1.0) / std::max(outer, 1e-9); }
  };
  struct Candidate {
    double similarity = 0;       // To the community.
    std::size_t neighbours = 0;  // In it.
    int frees = 0;               // Members for which it is the last neighbour outside.
  };
  struct State {
    Totals totals;
    std::map<NodeId, std::set<NodeId>> outside;  // Each member's neighbours.
    std::map<NodeId, Candidate> shell;
  };

  Totals with(NodeId node, State& state) const {
    const Candidate& candidate = state.shell[node];
    const Totals& now = state.totals;
    return {now.inner + candidate.similarity, now.outer + strength_[node] - 2 * candidate.similarity,
            now.size + 1,
            now.boundary - candidate.frees + (candidate.neighbours < ties_[node].size() ? 1 : 0)};
  }

  Totals add(NodeId node, State& state) const {
    state.totals = with(node, state);
    state.shell.erase(node);
    std::set<NodeId>& own = state.outside[node];
    for (const auto& [other, similarity] : ties_[node]) {
      if (const auto member = state.outside.find(other); member != state.outside.end()) {
        member->second.erase(node);
        if (member->second.size() == 1) ++state.shell[*member->second.begin()].frees;
        continue;
      }
      own.insert(other);
      state.shell[other].similarity += similarity;
      ++state.shell[other].neighbours;
    }
    if (own.size() == 1) ++state.shell[*own.begin()].frees;
    return state.totals;
  }

  std::vector<std::map<NodeId, double>> ties_;  // Jaccard similarities, summed over layers.
  std::vector<double> strength_;
  bool persistent_;
};

/// Seed-set expansion (Whang, Gleich and Dhillon 2013), on the sum of the layers.
class Expansion {
 public:
  /// The ladder of tolerances ends where a push spreads over about `reach` times the volume that it starts
  /// on.
  Expansion(const Network& network, double reach) : graph_(sum_layers(network)), reach_(reach) {
    for (NodeId node = 0; node < graph_.node_count(); ++node) {
      degree_.push_back(0);
      for_arcs(node, [&](NodeId, double weight) { degree_.back() += weight; });
      volume_ += degree_.back();
    }
  }

  Nodes operator()(NodeId seed) const {
    Nodes start{seed};
    for_arcs(seed, [&](NodeId other, double) { start.push_back(other); });
    std::vector<double> score(degree_.size()), residual(degree_.size());
    double volume = 0;
    for (const NodeId node : start) {
      residual[node] = 1 / static_cast<double>(start.size());
      volume += degree_[node];
    }
    std::pair<double, Nodes> best{2, {}};
    for (int rung = 0; std::exp2(rung) <= reach_; ++rung) {
      push(1 / (volume * std::exp2(rung)), score, residual);
      best = std::min(best, sweep(score));
    }
    if (std::ranges::count(best.second, seed) == 0) best.second.push_back(seed);
    return best.second;
  }

 private:
  template <class Visit>
  void for_arcs(NodeId node, const Visit& visit) const {
    for (auto arc = graph_.node_arcs[node]; arc < graph_.node_arcs[node + 1]; ++arc)
      visit(graph_.arc_target[arc], graph_.weight(arc));
  }

  void push(double tolerance, std::vector<double>& score, std::vector<double>& residual) const {
    constexpr double kFollow = 0.99;
    const auto is_due = [&](NodeId node) { return residual[node] > tolerance * degree_[node]; };
    std::deque<NodeId> due;
    for (NodeId node = 0; node < degree_.size(); ++node) {
      if (is_due(node)) due.push_back(node);
    }
    for (; !due.empty(); due.pop_front()) {
      const NodeId node = due.front();
      const double mass = std::exchange(residual[node], 0);
      score[node] += (1 - kFollow) * mass;
      for_arcs(node, [&](NodeId other, double weight) {
        const bool was_due = is_due(other);
        residual[other] += kFollow * mass * weight / degree_[node];
        if (!was_due && is_due(other)) due.push_back(other);
      });
    }
  }

  /// The prefix of least conductance, by score over degree, with that conductance.
  std::pair<double, Nodes> sweep(const std::vector<double>& score) const {
    Nodes order;
    for (NodeId node = 0; node < score.size(); ++node) {
      if (score[node] > 0) order.push_back(node);
    }
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](NodeId node) { return score[node] / degree_[node]; });
    std::vector<bool> inside(score.size());
    double cut = 0, volume = 0, least = 2;
    std::size_t size = 0;
    for (std::size_t at = 0; at < order.size(); ++at) {
      inside[order[at]] = true;
      volume += degree_[order[at]];
      for_arcs(order[at], [&](NodeId other, double weight) { cut += inside[other] ? -weight : weight; });
      if (2 * volume > volume_ || cut / volume >= least) continue;
      least = cut / volume;
      size = at + 1;
    }
    order.resize(size);
    return {least, order};
  }

  Graph graph_;
  double reach_;
  std::vector<double> degree_;
  double volume_ = 0;
};

template <class Method>
void print_communities(const Network& network, const std::string& seed_file, const Method& method) {
  const std::vector<SeedSet> seeds = match_seeds(network, read_seeds(seed_file, network), seed_file).sets;
  std::vector<Nodes> found(seeds.size());
  parallel_for(thread_count(0), seeds.size(), 1,
               [&](std::size_t at, int) { found[at] = method(seeds[at].nodes[0]); });
  for (std::size_t at = 0; at < seeds.size(); ++at) {
    fmt::print("{}\tsize={}", seeds[at].name, found[at].size());
    for (const NodeId node : found[at]) fmt::print("\t{}", network.node_names[node]);
    fmt::print("\n");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv, argv + argc);
  if (argc < 5 || (words[1] != "ml-lcd" && words[1] != "expansion"))
    throw std::runtime_error(
        "usage: bench_baselines (ml-lcd plain|persistent | expansion REACH) SEEDS NETWORK...");
  const Network network = read_network({words.begin() + 4, words.end()}).network;
  if (words[1] == "ml-lcd") print_communities(network, words[3], MlLcd(network, words[2] == "persistent"));
  if (words[1] == "expansion") print_communities(network, words[3], Expansion(network, std::stod(words[2])));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
