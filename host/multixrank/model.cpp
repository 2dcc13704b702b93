#include "host/multixrank/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/local/exact/cpu_power.hpp"

namespace stratawalk::multixrank {
namespace {

/// A geometric mean needs a node's faintest copy too, so the series goes on as far as MultiXrank's does, and
/// more.
constexpr double kTolerance = 1e-13;
constexpr u64 kMostArcs = 4'000'000'000;

/// The arcs between all copies of all nodes. A state's are in groups by the multiplex that they lead to, and
/// each group shares its chance by weight.
class Arcs {
 public:
  Arcs(const Config& config, const Networks& networks)
      : config_(config), networks_(networks), groups_(networks.multiplexes.size()) {
    check_size();
    begin_.resize(networks.state_count() + std::size_t{1});
    per_weight_.resize(std::size_t{networks.state_count()} * groups_);
    for_each_arc([&](u32 from, u32 to, std::size_t group, double weight) {
      ++begin_[to];
      per_weight_[from * groups_ + group] += weight;
    });
    for (std::size_t own = 0; own < groups_; ++own) {
      const Multiplex& multiplex = networks.multiplexes[own];
      for (u32 state = multiplex.first_state; state < multiplex.end_state(); ++state)
        share_out(own, std::span(per_weight_).subspan(state * groups_, groups_));
    }
    // Rows are filled from their ends, which leaves `begin_` at their starts.
    std::partial_sum(begin_.begin(), begin_.end(), begin_.begin());
    source_ = HostArray<u32>(count());
    chance_ = HostArray<float>(count());
    for_each_arc([&](u32 from, u32 to, std::size_t group, double weight) {
      source_[--begin_[to]] = from;
      chance_[begin_[to]] = static_cast<float>(weight * per_weight_[from * groups_ + group]);
    });
  }

  u32 count() const { return begin_.back(); }
  InArcs view() const { return {begin_.data(), source_.data(), chance_.data()}; }

  /// All but where the rows begin, once a matrix has been made of them.
  void release() {
    source_ = {};
    chance_ = {};
  }

 private:
  void check_size() const {
    u64 arcs = 0;
    for (const Multiplex& multiplex : networks_.multiplexes) {
      arcs += multiplex.nodes.size() * multiplex.layers.size() * multiplex.layers.size();
      for (const std::vector<Link>& links : multiplex.layers) arcs += 2 * links.size();
    }
    for (std::size_t at = 0; at < config_.bipartites.size(); ++at) {
      arcs += 2 * networks_.bipartites[at].size() *
              networks_.multiplexes[config_.bipartites[at].source].layers.size() *
              networks_.multiplexes[config_.bipartites[at].target].layers.size();
    }
    if (arcs <= kMostArcs) return;
    throw InputError(
        fmt::format("joining every copy of every node takes {} arcs, over the limit of {}; use fewer "
                    "layers, or `rank` or `local` with ‹node_type›",
                    arcs, kMostArcs));
  }

  /// `visit(from, to, the multiplex of to, weight)`
  template <class Visit>
  void for_each_arc(const Visit& visit) const {
    for (std::size_t own = 0; own < groups_; ++own) for_each_arc_within(own, visit);
    for (std::size_t at = 0; at < config_.bipartites.size(); ++at) {
      const BipartiteConfig& bipartite = config_.bipartites[at];
      const Multiplex &sources = networks_.multiplexes[bipartite.source],
                      &targets = networks_.multiplexes[bipartite.target];
      for (std::size_t one = 0; one < sources.layers.size(); ++one) {
        for (std::size_t other = 0; other < targets.layers.size(); ++other) {
          for (const Link& link : networks_.bipartites[at]) {
            const u32 source = sources.state(one, link.source), target = targets.state(other, link.target);
            visit(source, target, bipartite.target, link.weight);
            if (!bipartite.file.directed) visit(target, source, bipartite.source, link.weight);
          }
        }
      }
    }
  }

  template <class Visit>
  void for_each_arc_within(std::size_t own, const Visit& visit) const {
    const Multiplex& multiplex = networks_.multiplexes[own];
    const std::size_t layers = multiplex.layers.size();
    const double delta = layers == 1 ? 0 : config_.multiplexes[own].delta;
    for (std::size_t layer = 0; layer < layers; ++layer) {
      const bool is_directed = config_.multiplexes[own].layers[layer].directed;
      for (const Link& link : multiplex.layers[layer]) {
        const u32 source = multiplex.state(layer, link.source), target = multiplex.state(layer, link.target);
        visit(source, target, own, (1 - delta) * link.weight);
        if (!is_directed) visit(target, source, own, (1 - delta) * link.weight);
      }
      for (std::size_t other = 0; other < layers; ++other) {
        for (u32 node = 0; other != layer && node < multiplex.nodes.size(); ++node)
          visit(multiplex.state(layer, node), multiplex.state(other, node), own,
                delta / static_cast<double>(layers - 1));
      }
    }
  }

  /// Turns a state's summed weights into the chance of a unit of weight in each group. Whatever a state
  /// cannot pass on is lost.
  void share_out(std::size_t own, std::span<double> weights) const {
    double jumps = 0;
    for (std::size_t to = 0; to < groups_; ++to)
      jumps += to != own && weights[to] > 0 ? config_.lamb[to][own] : 0;
    const bool must_jump = weights[own] == 0 && networks_.multiplexes[own].layers.size() == 1 && jumps > 0;
    for (std::size_t to = 0; to < groups_; ++to) {
      const double chance =
          to == own ? std::max(0.0, 1 - jumps) : config_.lamb[to][own] / (must_jump ? jumps : 1);
      if (weights[to] > 0) weights[to] = chance / weights[to];
    }
  }

  const Config& config_;
  const Networks& networks_;
  std::size_t groups_;
  std::vector<double> per_weight_;  // By state, then by group.
  std::vector<u32> begin_;
  HostArray<u32> source_;
  HostArray<float> chance_;
};

/// For each multiplex, a weight for each node.
std::vector<std::vector<double>> weights_of_seeds(const Config& config, const Networks& networks) {
  std::vector<std::vector<double>> weights;
  for (const std::vector<u32>& seeds : read_seeds(config, networks)) {
    const auto count = static_cast<double>(seeds.size());
    const std::size_t at = weights.size();
    weights.emplace_back(networks.multiplexes[at].nodes.size());
    for (const u32 seed : seeds)
      weights[at][seed] = (config.eta.empty() ? 1 / count : config.eta[at]) / count;
  }
  return weights;
}

std::vector<std::vector<double>> weights_as_given(const Networks& networks, std::span<const double> given) {
  std::size_t nodes = 0;
  for (const Multiplex& multiplex : networks.multiplexes) nodes += multiplex.nodes.size();
  if (given.size() != nodes ||
      !std::ranges::all_of(given, [](double one) { return one >= 0 && std::isfinite(one); }))
    throw InputError(fmt::format("‹pr› needs a number from 0 for each of the {} nodes", nodes));
  std::vector<std::vector<double>> weights;
  for (const Multiplex& multiplex : networks.multiplexes) {
    weights.emplace_back(given.begin(), given.begin() + multiplex.nodes.size());
    given = given.subspan(multiplex.nodes.size());
  }
  return weights;
}

}  // namespace

std::vector<double> restart_vector(const Config& config, const Networks& networks,
                                   std::span<const double> weights) {
  const auto by_node =
      weights.empty() ? weights_of_seeds(config, networks) : weights_as_given(networks, weights);
  std::vector<double> restart;
  for (std::size_t at = 0; at < by_node.size(); ++at) {
    for (const double share : config.multiplexes[at].tau) {
      for (const double weight : by_node[at]) restart.push_back(share * weight);
    }
  }
  const double total = std::accumulate(restart.begin(), restart.end(), 0.0);
  if (total == 0) {
    throw InputError(fmt::format(
        "{}: no walk can start; give {}", config.path.string(),
        weights.empty() ? "a seed in a multiplex whose `eta` is above 0" : "‹pr› a weight above 0"));
  }
  for (double& share : restart) share /= total;
  return restart;
}

std::vector<float> solve(const Config& config, const Networks& networks, const std::vector<double>& restart,
                         const RunOptions& run) {
  const u32 states = networks.state_count();
  const int threads = thread_count(run.threads);
  std::vector<u32> identity(states);
  std::iota(identity.begin(), identity.end(), 0);
  std::vector<NodeLayers> node_layers;
  for (u32 state = 0; state <= states; ++state) node_layers.push_back({state, 0});
  const u32 no_change_of_layer = 0;
  Arcs arcs(config, networks);
  const Transitions model{
      states,  states,  arcs.count(), node_layers.data(), identity.data(), &no_change_of_layer, nullptr,
      nullptr, nullptr, nullptr};
  const OrderedMatrix matrix(model, arcs.view(), identity, threads);
  arcs.release();

  std::vector<Start> starts;
  for (u32 state = 0; state < states; ++state) {
    if (restart[state] > 0) starts.push_back({state, 0, static_cast<float>(restart[state])});
  }
  Query query{};
  query.starts = static_cast<u32>(starts.size());
  // The series weighs its start as it does the first move, which leaves r² of the start to be added.
  const double r = config.restart;
  Plan plan;
  plan.chances.survival = static_cast<u32>((1 - r) * 0x1p32);
  plan.seed_weight = static_cast<float>(r * (1 - r));
  plan.tolerance = kTolerance;
  PowerIteration series;
  const u32 first_query = 0;
  series.run(matrix, plan, {1, &query, starts.data(), nullptr}, {&first_query, 1}, threads);
  std::vector<float> scores(series.scores(0), series.scores(0) + states);
  for (const Start& start : starts) scores[start.state] += static_cast<float>(r * r * restart[start.state]);
  return scores;
}

}  // namespace stratawalk::multixrank
