// Turns options and seeds into what an engine reads, and its answers into communities.
#pragma once

#include <optional>

#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"
#include "stratawalk/local.hpp"

namespace stratawalk {

/// The network that is walked, without its layers of weight 0, and the settings of its model.
class WeightedNetwork {
 public:
  WeightedNetwork(const Network& network, const ModelOptions& options);

  const Network& network() const { return reduced_ ? *reduced_ : whole_; }
  const ModelSettings& settings() const { return settings_; }
  const TypeShares& type_shares() const { return type_shares_; }

 private:
  const Network& whole_;
  std::optional<Network> reduced_;
  ModelSettings settings_;
  TypeShares type_shares_;
};

/// The refined cut first chooses among this many nodes besides the seeds.
inline constexpr u32 kFirstCandidates = 300;

class Planner {
 public:
  /// An automatic method walks.
  Planner(const WeightedNetwork& weighted, const LocalOptions& options, u64 random_seed);

  const WeightedNetwork& weighted() const { return weighted_; }
  const Plan& plan() const { return plan_; }
  /// For checks, which try each of a GPU's ways.
  void count_by(Counting counting) { plan_.counting = counting; }
  /// Whether the refined cut's scale is left to a survey, and the way to give its verdict.
  bool needs_scale() const;
  void set_scale(Scale scale) { plan_.wants_core = scale == Scale::core; }
  /// The same scores, with several times as many candidates for the refined cut.
  Planner widened() const;

  /// About how long one CPU thread would take to build the model and walk from the sets.
  double cpu_seconds(std::span<const SeedSet> sets) const;
  /// Refuses a set that cannot be answered, before any work is done.
  void check(const SeedSet& set) const;

  /// Cascades start in a seed's layers by these, an engine's `state_weights`. They are needed by `add`.
  void start_by(std::span<const float> state_weights) { state_weights_ = state_weights; }
  /// Appends the set's queries, one for each type of node, unless no seed has an edge. Returns whether it
  /// did.
  bool add(const SeedSet& set, Batch& batch);

  /// The community of a set, or its distinct levels, from the answers to its queries, which start at `index`.
  std::vector<Community> communities(const SeedSet& set, const Batch& batch, const Answers& answers,
                                     u32 index) const;
  /// The community of a set that has no query.
  Community lone_community(const SeedSet& set) const;
  /// Whether the refined cut of those queries may have been decided by the number of its candidates.
  bool needs_more_candidates(const Batch& batch, const Answers& answers, u32 index) const;

 private:
  struct Parts;

  Community community(const SeedSet& set, const Batch& batch, const Parts& parts) const;
  std::vector<Member> plain_members(const Parts& parts) const;
  std::vector<Member> steered_members(const Batch& batch, const Parts& parts) const;
  double classic_extra(const Batch& batch, const Query& query, NodeId seed) const;
  bool is_cramped(const Batch& batch, const Answers& answers, u32 index) const;
  /// Whether queries ask for classes of nodes.
  bool has_classes() const { return network_.has_types() || network_.is_directed(); }
  void add_query(Query query, u64 most_others, Batch& batch);
  double cascades_per_seed(std::size_t seeds) const;
  double expected_visits(std::size_t seeds) const;
  u32 most_visits(std::size_t seeds) const;
  u32 most_steps(std::size_t seeds) const;
  void add_starts(NodeId seed, double seed_weight, const Query& query, Batch& batch) const;

  const WeightedNetwork& weighted_;
  const Network& network_;
  std::span<const float> state_weights_;
  LocalOptions options_;
  u32 nodes_;  ///< With an edge.
  std::vector<u32> nodes_by_type_;
  std::vector<double> resolutions_;
  u64 candidates_;  ///< How many nodes besides the seeds the refined cut chooses among.
  Plan plan_;
};

}  // namespace stratawalk
