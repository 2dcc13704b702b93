#include "stratawalk/validate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "host/core/random_stream.hpp"
#include "stratawalk/rank.hpp"

namespace stratawalk {
namespace {

struct Fold {
  std::size_t set;
  std::vector<NodeId> held_out;
};

/// Every set's folds, and for each fold the seeds that are left.
struct Split {
  std::vector<Fold> folds;
  std::vector<SeedSet> kept;

  void add(std::size_t set, const SeedSet& whole, u32 most, u64 random_seed) {
    const std::vector<NodeId>& seeds = whole.nodes;
    const std::vector<u32> order = RandomStream(random_seed).permutation(seeds.size());
    const std::size_t count = std::min<std::size_t>(most, seeds.size());
    for (std::size_t number = 0; number < count; ++number) {
      Fold& fold = folds.emplace_back(Fold{set, {}});
      SeedSet& rest = kept.emplace_back(SeedSet{whole.name, {}});
      for (std::size_t at = 0; at < seeds.size(); ++at) {
        const bool is_held_out = order[at] % count == number;
        (is_held_out ? fold.held_out : rest.nodes).push_back(seeds[at]);
        if (!is_held_out && !whole.weights.empty()) rest.weights.push_back(whole.weights[at]);
      }
    }
  }
};

/// Where a score stands among others.
struct Standing {
  double above = 0, tied = 0;

  /// `falling` is sorted, and stands for `count` scores, of which those that it lacks are 0.
  Standing(float score, std::span<const float> falling, std::size_t count) {
    const auto equal = std::equal_range(falling.begin(), falling.end(), score, std::greater<>());
    above = static_cast<double>(equal.first - falling.begin());
    tied = score == 0 ? static_cast<double>(count) - above : static_cast<double>(equal.second - equal.first);
  }
};

/// The mean of some values and its standard error.
struct Mean {
  double count = 0, sum = 0, squares = 0;

  void add(double value) {
    ++count;
    sum += value;
    squares += value * value;
  }
  double value() const { return sum / count; }
  double error() const { return std::sqrt(std::max(0.0, squares / count - value() * value()) / (count - 1)); }
};

class Validator {
 public:
  Validator(const Network& network, const ValidateOptions& options, const RunOptions& run)
      : network_(network), options_(options), run_(run), scores_(network.node_names.size()) {
    for (LayerId layer = 0; layer < network.layer_names.size(); ++layer) {
      const auto weight = options.model.layer_weights.find(network.layer_names[layer]);
      if (weight == options.model.layer_weights.end() || weight->second > 0) layers_.push_back(layer);
    }
    degrees_ = degrees_in(layers_);
    for (const std::vector<float>& of_type : falling_of(degrees_)) nodes_.push_back(of_type.size());
    result_.top = options.top;
    for (std::size_t rank = 1; rank <= std::ranges::max(nodes_); ++rank)
      harmonic_.push_back(harmonic_.back() + 1 / static_cast<double>(rank));
  }

  Validation run(std::span<const SeedSet> sets) {
    const bool by_layer = options_.by_layer && layers_.size() > 1;
    {
      LocalModel model(network_, options_.model, run_for(0, by_layer));
      split(sets);
      add_walk(model, Ranking::walk, "");
    }
    add_degree(degrees_, Ranking::degree, "");
    for (std::size_t at = 0; by_layer && at < layers_.size(); ++at) {
      const std::string& name = network_.layer_names[layers_[at]];
      ModelOptions without = options_.model;
      without.layer_weights[name] = 0;
      LocalModel model(network_, without, run_for(at + 1, by_layer));
      add_walk(model, Ranking::walk_without_layer, name);
      add_degree(degrees_in({&layers_[at], 1}), Ranking::layer_degree, name);
    }
    add_rank();
    average();
    return std::move(result_);
  }

 private:
  /// Held-out seeds compete only with nodes of their type. These are each type's scores, sorted and less any
  /// zeros.
  using Falling = std::vector<std::vector<float>>;

  struct Tally {
    Mean auroc, precision;
    std::vector<double> hits;
  };

  RunOptions run_for(std::size_t model, bool by_layer) {
    RunOptions run = run_;
    // The models are one job, which does not go back to a GPU that has failed.
    if (has_lost_gpu_ && run.device == DeviceChoice::automatic) {
      run.device = DeviceChoice::cpu;
      run.gpus.clear();
    }
    run.on_warning = [this](std::string_view line) {
      has_lost_gpu_ = true;
      if (run_.on_warning) run_.on_warning(line);
    };
    if (!run.on_progress) return run;
    const std::size_t models = by_layer ? layers_.size() + 1 : 1;
    run.on_progress = [this, model, models](const Progress& scan) {
      run_.on_progress({"walks", model * scan.total + scan.done, models * scan.total});
    };
    return run;
  }

  std::vector<float> degrees_in(std::span<const LayerId> layers) const {
    std::vector<float> degrees(network_.node_names.size());
    for (NodeId node = 0; node < degrees.size(); ++node) {
      for (u32 state = network_.node_states[node]; state < network_.node_states[node + 1]; ++state) {
        if (!std::ranges::binary_search(layers, network_.state_layer[state])) continue;
        degrees[node] += static_cast<float>(network_.state_arcs[state + 1] - network_.state_arcs[state]);
      }
    }
    return degrees;
  }

  void split(std::span<const SeedSet> sets) {
    std::vector<std::string_view> skipped;
    for (const SeedSet& set : sets) {
      const SeedSet connected = with_edges(network_, set);
      SeedSet usable{set.name, {}};
      for (std::size_t at = 0; at < connected.nodes.size(); ++at) {
        if (degrees_[connected.nodes[at]] == 0) continue;
        usable.nodes.push_back(connected.nodes[at]);
        if (!connected.weights.empty()) usable.weights.push_back(connected.weights[at]);
      }
      const std::vector<NodeId>& seeds = usable.nodes;
      std::vector<std::size_t> outsiders = nodes_;
      for (const NodeId seed : seeds) --outsiders[network_.type_of(seed)];
      const auto has_rivals = [&](NodeId seed) { return outsiders[network_.type_of(seed)] > 0; };
      if (seeds.size() < 2 || std::ranges::none_of(seeds, has_rivals)) {
        skipped.emplace_back(set.name);
        continue;
      }
      split_.add(result_.sets.size(), usable, options_.folds, run_.random_seed);
      result_.sets.push_back({set.name, static_cast<u32>(seeds.size()), {}});
    }
    constexpr std::string_view kNeed = "two or more seeds with an edge, and a node outside it";
    if (result_.sets.empty()) throw InputError(fmt::format("nothing can be held out: a set needs {}", kNeed));
    if (skipped.empty()) return;
    result_.warnings.push_back(fmt::format("left out {} of {} sets, such as {}: a set needs {}",
                                           skipped.size(), sets.size(), skipped[0], kNeed));
  }

  /// `scores` are by node.
  void score_fold(std::size_t number, std::span<const float> scores, const Falling& falling,
                  std::vector<Tally>& tallies) const {
    for (std::size_t type = 0; type < falling.size(); ++type)
      score_type(number, type, scores, falling[type], tallies);
  }

  void score_type(std::size_t number, std::size_t type, std::span<const float> scores,
                  std::span<const float> falling, std::vector<Tally>& tallies) const {
    const auto sorted_scores = [&](const std::vector<NodeId>& nodes) {
      std::vector<float> sorted;
      for (const NodeId node : nodes) {
        if (network_.type_of(node) == type) sorted.push_back(scores[node]);
      }
      std::ranges::sort(sorted, std::greater<>());
      return sorted;
    };
    const Fold& fold = split_.folds[number];
    const std::vector<float> held = sorted_scores(fold.held_out),
                             kept = sorted_scores(split_.kept[number].nodes);
    const auto outsiders = static_cast<double>(nodes_[type] - held.size() - kept.size());
    if (outsiders == 0) return;
    Tally& tally = tallies[fold.set];
    tally.hits.resize(options_.top.size());
    for (const float score : held) {
      const Standing all(score, falling, nodes_[type]), seeds(score, kept, kept.size()),
          fellows(score, held, held.size());
      const double above = all.above - seeds.above, tied = all.tied - seeds.tied;
      tally.auroc.add(1 - (above - fellows.above + (tied - fellows.tied) / 2) / outsiders);
      tally.precision.add(expected_precision(above, tied, fellows));
      for (std::size_t at = 0; at < tally.hits.size(); ++at)
        tally.hits[at] += std::clamp((options_.top[at] - above) / tied, 0.0, 1.0);
    }
  }

  /// The mean precision at a held-out seed over all orders of the nodes that it ties with.
  double expected_precision(double above, double tied, const Standing& fellows) const {
    const double fellows_per_place = tied > 1 ? (fellows.tied - 1) / (tied - 1) : 0;
    const double inverse_ranks =
        harmonic_[static_cast<std::size_t>(above + tied)] - harmonic_[static_cast<std::size_t>(above)];
    return fellows_per_place + (fellows.above + 1 - fellows_per_place * (above + 1)) * inverse_ranks / tied;
  }

  void record(std::vector<Tally> tallies, Ranking ranking, const std::string& layer) {
    for (std::size_t set = 0; set < tallies.size(); ++set) {
      Tally& tally = tallies[set];
      for (double& hits : tally.hits) hits /= tally.auroc.count;
      result_.sets[set].recoveries.push_back({ranking, layer, tally.auroc.value(), tally.auroc.error(),
                                              std::move(tally.hits), tally.precision.value()});
    }
  }

  void add_walk(LocalModel& model, Ranking ranking, const std::string& layer) {
    LocalOptions search = options_.search;
    if (search.method == Method::automatic) search.method = Method::exact;
    search.cut = {Cut::Kind::none};
    search.nested = false;
    search.scale = Scale::automatic;
    std::vector<Tally> tallies(result_.sets.size());
    Falling falling(network_.type_count());
    std::size_t fold = 0;
    const ScanReport report = model.scan(split_.kept, search, [&](std::span<const Community> batch) {
      for (const Community& community : batch) {
        for (std::vector<float>& of_type : falling) of_type.clear();
        for (const Member& member : community.members)
          falling[network_.type_of(member.node)].push_back(scores_[member.node] = member.score);
        score_fold(fold++, scores_, falling, tallies);
        for (const Member& member : community.members) scores_[member.node] = 0;
      }
    });
    if (ranking == Ranking::walk) result_.device = report.device;
    record(std::move(tallies), ranking, layer);
  }

  void add_rank() {
    std::vector<Tally> tallies(result_.sets.size());
    score_nodes(
        network_, split_.kept, options_.model.layer_weights, run_,
        [&](std::size_t fold, std::span<const float> logs) {
          // As a walk's, the scores must be positive, and 0 without an edge.
          std::ranges::transform(logs, scores_.begin(), [](float log) { return std::exp(log); });
          score_fold(fold, scores_, falling_of(scores_), tallies);
        },
        options_.model.type_restart);
    record(std::move(tallies), Ranking::rank, "");
  }

  Falling falling_of(const std::vector<float>& scores) const {
    Falling falling(network_.type_count());
    for (NodeId node = 0; node < scores.size(); ++node) {
      if (scores[node] != 0) falling[network_.type_of(node)].push_back(scores[node]);
    }
    for (std::vector<float>& of_type : falling) std::ranges::sort(of_type, std::greater<>());
    return falling;
  }

  void add_degree(const std::vector<float>& degrees, Ranking ranking, const std::string& layer) {
    const Falling falling = falling_of(degrees);
    std::vector<Tally> tallies(result_.sets.size());
    for (std::size_t fold = 0; fold < split_.folds.size(); ++fold)
      score_fold(fold, degrees, falling, tallies);
    record(std::move(tallies), ranking, layer);
  }

  void average() {
    SetValidation& mean = result_.mean = result_.sets[0];
    if (result_.sets.size() == 1) return;
    mean.name = fmt::format("mean of {} sets", result_.sets.size());
    mean.seeds = 0;
    for (const SetValidation& set : result_.sets) mean.seeds += set.seeds;
    for (std::size_t row = 0; row < mean.recoveries.size(); ++row) {
      Recovery& recovery = mean.recoveries[row];
      std::ranges::fill(recovery.recall, 0);
      Mean auroc, precision;
      for (const SetValidation& set : result_.sets) {
        auroc.add(set.recoveries[row].auroc);
        precision.add(set.recoveries[row].average_precision);
        std::ranges::transform(recovery.recall, set.recoveries[row].recall, recovery.recall.begin(),
                               std::plus<>());
      }
      for (double& recall : recovery.recall) recall /= auroc.count;
      recovery.auroc = auroc.value();
      recovery.auroc_error = auroc.error();
      recovery.average_precision = precision.value();
    }
  }

  const Network& network_;
  const ValidateOptions& options_;
  const RunOptions& run_;
  std::vector<LayerId> layers_;  // Those that weigh something.
  std::vector<float> degrees_;
  std::vector<std::size_t> nodes_;  // Of each type, with an edge in those.
  std::vector<float> scores_;
  std::vector<double> harmonic_{0};  // The sums of 1 / rank.
  Split split_;
  bool has_lost_gpu_ = false;
  Validation result_;
};

}  // namespace

Validation validate(const Network& network, std::span<const SeedSet> sets, const ValidateOptions& options,
                    const RunOptions& run) {
  options.check();
  return Validator(network, options, run).run(list_as_one_set(network, sets));
}

std::string Validation::verdict() const {
  const Recovery& walk = mean.recoveries.at(0);
  const Recovery* degree = &mean.recoveries.at(1);
  const Recovery* needed = nullptr;
  for (const Recovery& recovery : mean.recoveries) {
    if (recovery.ranking == Ranking::layer_degree && recovery.auroc > degree->auroc) degree = &recovery;
    if (recovery.ranking == Ranking::walk_without_layer &&
        (needed == nullptr || recovery.auroc < needed->auroc))
      needed = &recovery;
  }
  const double noise = 2 * std::hypot(walk.auroc_error, degree->auroc_error);
  std::string text = fmt::format(
      "AUROC {:.3f} ± {:.3f}: {} ranking by degree{} alone ({:.3f})", walk.auroc, walk.auroc_error,
      walk.auroc - degree->auroc > noise ? "better than" : "not clearly better than",
      degree->layer.empty() ? "" : " in " + degree->layer, degree->auroc);
  if (needed != nullptr) text += fmt::format("; lowest without {} ({:.3f})", needed->layer, needed->auroc);
  return text + fmt::format(". Average precision: rank {:.3f}, walk {:.3f}, degree {:.3f}",
                            mean.recoveries.back().average_precision, walk.average_precision,
                            mean.recoveries[1].average_precision);
}

}  // namespace stratawalk
