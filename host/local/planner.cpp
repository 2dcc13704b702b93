#include "host/local/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "kernels/common/random.hpp"
#include "kernels/local/walk/push.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

constexpr double kMostVisits = 2e9;               // Of one query: counts are 32 bits wide.
constexpr u64 kMostLayerChanges = 4'000'000'000;  // Entries in all nodes' tables.

/// The same nodes and layers, with no edge left in a layer of weight 0.
Network without_weightless_layers(const Network& whole, const std::vector<u32>& layer_weight) {
  std::vector<u32> node_states{0}, state_layer, state_arcs{0}, arc_target;
  std::vector<float> arc_weight, arc_flow;
  for (NodeId node = 0; node < whole.node_names.size(); ++node) {
    for (u32 state = whole.node_states[node]; state < whole.node_states[node + 1]; ++state) {
      if (layer_weight[whole.state_layer[state]] == 0) continue;
      for (u32 arc = whole.state_arcs[state]; arc < whole.state_arcs[state + 1]; ++arc) {
        arc_target.push_back(whole.arc_target[arc]);
        if (!whole.arc_weight.empty()) arc_weight.push_back(whole.arc_weight[arc]);
        if (whole.is_directed()) arc_flow.push_back(whole.arc_flow[arc]);
      }
      state_layer.push_back(whole.state_layer[state]);
      state_arcs.push_back(static_cast<u32>(arc_target.size()));
    }
    node_states.push_back(static_cast<u32>(state_layer.size()));
  }
  return {whole.node_names,      whole.layer_names,     std::move(node_states), std::move(state_layer),
          std::move(state_arcs), std::move(arc_target), std::move(arc_weight),  std::move(arc_flow),
          whole.layer_kinds,     whole.type_names,      whole.node_type};
}

void check_layer_changes(const Network& network) {
  u64 entries = 0;
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    const u64 layers = network.node_states[node + 1] - network.node_states[node];
    entries += layers * layers;
  }
  if (entries <= kMostLayerChanges) return;
  throw InputError(
      fmt::format("the nodes have {} pairs of layers in all, over the limit of {}; use fewer layers", entries,
                  kMostLayerChanges));
}

/// base^-exponent by square roots alone: unlike `pow`, they round alike in every maths library.
float inverse_power(double base, double exponent) {
  double power = 1;
  double root = base * base;
  for (auto bits = static_cast<u32>(exponent * 0x1p30); bits != 0; bits <<= 1, root = std::sqrt(root)) {
    if (bits >> 31 != 0) power *= root;
  }
  return static_cast<float>(1 / power);
}

// The exponents of the penalty on size. `bench/quality/run fit` tries others, leaving out each network.
constexpr double kModuleResolution = 0.075, kCoreResolution = 0.8;
/// Those of nested levels decide no default.
constexpr std::array kLevelResolutions{0.2, 0.3, 0.4, 0.5, 0.6, kCoreResolution};

/// A community that takes much of its candidates is sought again among four times as many. A core is at the
/// top of the ranking, but a module's members are spread far down it.
constexpr u32 kWidening = 4;
constexpr double kMostShareForCore = 0.9, kMostShareForModule = 1.0 / 3;

/// From the module's on.
std::vector<double> resolutions_for(const LocalOptions& options) {
  std::vector<double> resolutions{options.resolution.value_or(kModuleResolution)};
  for (const double finer : kLevelResolutions) {
    if (finer > resolutions[0] && (options.nested || finer == kCoreResolution)) resolutions.push_back(finer);
  }
  return resolutions;
}

}  // namespace

WeightedNetwork::WeightedNetwork(const Network& network, const ModelOptions& options)
    : whole_(network),
      settings_{{},
                options.layer_change,
                options.edge_weighting == EdgeWeighting::entropy,
                options.model == WalkModel::refined,
                options.model == WalkModel::rwr,
                options.type_jump,
                options.model == WalkModel::rwr || network.is_directed() || network.has_types()},
      type_shares_(options.type_restart) {
  options.check();
  check_shares(network, type_shares_);
  if (network.arc_target.empty()) throw InputError("the network has no edges");
  std::vector<double> weights(network.layer_names.size(), 1);
  for (const auto& [name, weight] : options.layer_weights) {
    const std::optional<LayerId> layer = network.find_layer(name);
    if (!layer) {
      throw InputError(fmt::format("‹layer_weight›: there is no layer {}; the layers are {}", name,
                                   fmt::join(network.layer_names, ", ")));
    }
    weights[*layer] = weight;
  }
  const auto [least, most] = std::minmax_element(weights.begin(), weights.end());
  if (*most == 0) throw InputError("‹layer_weight›: every layer weighs 0; give one a positive weight");
  for (const double weight : weights) {
    settings_.layer_weight.push_back(
        weight == 0 ? 0 : std::max<u32>(1, std::lround(weight / *most * kFullLayerWeight)));
  }
  if (*least == 0) reduced_ = without_weightless_layers(network, settings_.layer_weight);
  check_layer_changes(this->network());
}

Planner::Planner(const WeightedNetwork& weighted, const LocalOptions& options, u64 random_seed)
    : weighted_(weighted),
      network_(weighted.network()),
      options_(options),
      nodes_(static_cast<u32>(network_.connected_node_count())),
      nodes_by_type_(network_.connected_nodes_by_type()),
      candidates_(kFirstCandidates) {
  options.check();
  plan_.exact = options.method == Method::exact;
  if (options.cut.kind == Cut::Kind::refined) resolutions_ = resolutions_for(options);
  plan_.scales = static_cast<u32>(resolutions_.size());
  plan_.core_scale = std::ranges::find(resolutions_, kCoreResolution) - resolutions_.begin();
  set_scale(options.scale);
  plan_.nested = options.nested;
  plan_.chances.salt = random_words(random_seed, 0, 0, 0, 0).x;
  plan_.chances.survival = static_cast<u32>((1 - options.restart) * 0x1p32);
  plan_.seed_weight = static_cast<float>(options.restart / (1 + options.restart));
  // Scores are shares of what does not end in the sink, which may be as little as the seeds' first visits.
  plan_.tolerance = options.tolerance * (has_classes() ? plan_.seed_weight : 1);
  for (double left = 1 / (1 + options.restart); left > plan_.tolerance; left *= 1 - options.restart)
    ++plan_.passes;
  plan_.keeps_connected = !network_.has_types();
}

bool Planner::needs_scale() const {
  return plan_.scales > 0 && options_.scale == Scale::automatic && !options_.resolution;
}

Planner Planner::widened() const {
  Planner wider = *this;
  wider.candidates_ *= kWidening;
  return wider;
}

// A set's cascades grow with the root of its size: enough to rank what its seeds share.
double Planner::cascades_per_seed(std::size_t seeds) const {
  return std::ceil(static_cast<double>(options_.walkers) * options_.cascades /
                   std::sqrt(static_cast<double>(seeds)));
}

double Planner::expected_visits(std::size_t seeds) const {
  return cascades_per_seed(seeds) * static_cast<double>(seeds) * (1 + 1 / options_.restart);
}

double Planner::cpu_seconds(std::span<const SeedSet> sets) const {
  // Rough costs, in seconds. They choose between devices and size batches, and decide no result.
  constexpr double kModelArc = 130e-9, kMove = 1e-9;
  double seconds = static_cast<double>(network_.arc_target.size()) * kModelArc;
  for (const SeedSet& set : sets) {
    const auto seeds = static_cast<double>(set.nodes.size());
    seconds += cascades_per_seed(set.nodes.size()) * seeds / options_.restart * kMove *
               static_cast<double>(nodes_by_type_.size());
  }
  return seconds;
}

void Planner::check(const SeedSet& set) const {
  const auto is_unknown = [&](NodeId node) { return node >= network_.node_names.size(); };
  if (set.nodes.empty() || std::any_of(set.nodes.begin(), set.nodes.end(), is_unknown)) {
    throw InputError(fmt::format("the seed set {} must hold nodes of the network", set.name));
  }
  const double visits = expected_visits(set.nodes.size());
  if (plan_.exact || visits <= kMostVisits) return;
  throw InputError(
      fmt::format("the walk from {} would make {:.2g} visits, over the limit of {:.2g}; lower ‹walkers› or "
                  "‹cascades›, or use ‹method› exact",
                  set.name, visits, kMostVisits));
}

void Planner::add_starts(NodeId seed, double seed_weight, const Query& query, Batch& batch) const {
  const u32 first = network_.node_states[seed];
  const u32 last = network_.node_states[seed + 1];
  const std::span<const float> weights = state_weights_.subspan(first, last - first);
  const double exact_total = std::accumulate(weights.begin(), weights.end(), 0.0);
  // Cascades are dealt by whole numbers, of at most as many bits as a layer's weight. The paper's are those.
  const bool are_whole = !weighted_.settings().refined && !weighted_.settings().steered;
  const double scale = are_whole ? 1 : kFullLayerWeight / std::ranges::max(weights);
  const auto weight = [&](u32 state) { return static_cast<u32>(std::ceil(state_weights_[state] * scale)); };
  u64 total_weight = 0;
  for (u32 state = first; state < last; ++state) total_weight += weight(state);
  const double cascades = cascades_per_seed(query.seeds) * seed_weight;
  const u64 mass =
      plan_.exact
          ? 0
          : std::max<u64>(1, static_cast<u64>(std::ldexp(cascades, static_cast<int>(query.visit_bits))));
  // The offset makes the rounding of each layer's share unbiased.
  u64 position = scramble(plan_.chances.salt + seed) * total_weight >> 32;
  for (u32 state = first; state < last; ++state) {
    position = position % total_weight + mass * weight(state);
    const Start start{state, static_cast<u32>(position / total_weight),
                      static_cast<float>(seed_weight * state_weights_[state] / (exact_total * query.seeds))};
    if (plan_.exact || start.mass > 0) batch.starts.push_back(start);
  }
}

// Cascades' lengths have geometric tails, so the chance of passing both margins is under e^-200.
u32 Planner::most_visits(std::size_t seeds) const {
  constexpr double kMarginShare = 0.125, kMarginCascades = 4096;
  return static_cast<u32>(expected_visits(seeds) * (1 + kMarginShare) + kMarginCascades / options_.restart);
}

// A step uses up a visit, so visits bound them. But once there are over twice as many cascades as can wait
// unpushed in the whole network, each round of the push moves at least half of them, in one step an arc.
u32 Planner::most_steps(std::size_t seeds) const {
  const double can_wait = static_cast<double>(network_.arc_target.size()) +
                          2.0 * kPushOverhead * static_cast<double>(network_.state_layer.size());
  const double cascades = cascades_per_seed(seeds) * static_cast<double>(seeds);
  const double rounds = 2 * (1 + std::log(std::max(1.0, cascades / can_wait))) / options_.restart;
  return static_cast<u32>(std::min(expected_visits(seeds), rounds * can_wait));
}

bool Planner::add(const SeedSet& set, Batch& batch) {
  const SeedSet usable = shared_among_types(network_, with_edges(network_, set), weighted_.type_shares());
  const std::vector<NodeId>& seeds = usable.nodes;

  if (seeds.empty()) return false;
  Query query{};
  query.first_start = static_cast<u32>(batch.starts.size());
  query.first_seed = static_cast<u32>(batch.seeds.size());
  query.seeds = static_cast<u32>(seeds.size());
  u64 visits = plan_.exact ? 0 : most_visits(seeds.size());
  query.visit_bits = std::max(0, std::countl_zero(static_cast<u32>(visits)) - 1);
  for (std::size_t at = 0; at < seeds.size(); ++at)
    add_starts(seeds[at], usable.weights.empty() ? 1 : usable.weights[at], query, batch);
  query.starts = static_cast<u32>(batch.starts.size()) - query.first_start;
  visits += query.starts;

  u64 others = plan_.exact ? nodes_ : visits;
  if (options_.cut.kind == Cut::Kind::refined) others = std::min<u64>(others, candidates_);
  if (options_.cut.kind == Cut::Kind::top) others = std::min<u64>(others, options_.cut.count);
  // A steered model's mean score is known only once it has answered.
  if (options_.cut.kind == Cut::Kind::zscore && !weighted_.settings().steered)
    query.floor = 1 / static_cast<float>(nodes_);
  for (u32 type = 0; type < nodes_by_type_.size(); ++type) {
    query.wanted_class = has_classes() ? class_of_type(type) : kNoClass;
    add_query(query, std::min<u64>(others, nodes_by_type_[type]), batch);
  }
  batch.seeds.insert(batch.seeds.end(), seeds.begin(), seeds.end());
  batch.most_visits = std::max(batch.most_visits, static_cast<u32>(std::min<u64>(visits, ~0U)));
  if (!plan_.exact) batch.most_steps = std::max(batch.most_steps, most_steps(seeds.size()));
  return true;
}

void Planner::add_query(Query query, u64 most_others, Batch& batch) {
  query.first_key = batch.keys;
  query.most_keys = static_cast<u32>(std::min<u64>(nodes_, query.seeds + most_others));
  while (plan_.size_factor.size() < (query.most_keys + std::size_t{1}) * plan_.scales) {
    const std::size_t size = plan_.size_factor.size() / plan_.scales;
    for (const double resolution : resolutions_) {
      plan_.size_factor.push_back(size == 0 ? 0 : inverse_power(static_cast<double>(size), resolution));
    }
  }
  batch.queries.push_back(query);
  batch.keys += query.most_keys;
  batch.most_keys = std::max(batch.most_keys, query.most_keys);
}

bool Planner::needs_more_candidates(const Batch& batch, const Answers& answers, u32 index) const {
  for (u32 type = 0; type < nodes_by_type_.size(); ++type) {
    if (is_cramped(batch, answers, index + type)) return true;
  }
  return false;
}

bool Planner::is_cramped(const Batch& batch, const Answers& answers, u32 index) const {
  const Query& query = batch.queries[index];
  if (plan_.scales == 0 || query.most_keys == nodes_ || query.most_keys < query.seeds + candidates_)
    return false;
  const u32 wanted_scale = plan_.wants_core ? plan_.core_scale : 0;
  const u32 members = plan_.nested ? answers.levels[index * plan_.scales + wanted_scale].size
                                   : answers.end[index] - answers.begin[index];
  const double most_share = plan_.wants_core ? kMostShareForCore : kMostShareForModule;
  // Seeds are left alone only where none of their neighbours is a candidate, or where no walk leads to one.
  return (members == query.seeds && !has_classes()) ||
         members - query.seeds > most_share * static_cast<double>(candidates_);
}

}  // namespace stratawalk
