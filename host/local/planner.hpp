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

 private:
  const Network& whole_;
  std::optional<Network> reduced_;
  ModelSettings settings_;
};

class Planner {
 public:
  /// An automatic method walks.
  Planner(const WeightedNetwork& weighted, const LocalOptions& options, u64 random_seed);

  const Plan& plan() const { return plan_; }
  /// For checks, which try each of a GPU's ways.
  void count_by(Counting counting) { plan_.counting = counting; }
  /// The same scores, with every node that they reach as a member.
  Planner without_cut() const;

  /// About how long one CPU thread would take to build the model and walk from the sets.
  double cpu_seconds(std::span<const SeedSet> sets) const;
  /// Refuses a set that cannot be answered, before any work is done.
  void check(const SeedSet& set) const;

  /// Appends the set's query, unless no seed has an edge. Returns whether it did.
  bool add(const SeedSet& set, Batch& batch);

  /// The community of a set, or its distinct levels, from the answer to the batch's query `index`.
  std::vector<Community> communities(const SeedSet& set, const Batch& batch, const Answers& answers,
                                     u32 index) const;
  /// The community of a set that has no query.
  Community lone_community(const SeedSet& set) const;
  /// The nodes next to a community of the refined cut, ascending, if it has only its seeds; otherwise none.
  std::vector<NodeId> neighbours_if_bare(const Community& community) const;

 private:
  Community community(const SeedSet& set, const Query& query, std::span<const u64> keys,
                      const Totals& totals) const;
  double cascades_per_seed(std::size_t seeds) const;
  double expected_visits(std::size_t seeds) const;
  u32 most_visits(std::size_t seeds) const;
  u32 most_steps(std::size_t seeds) const;
  void add_starts(NodeId seed, const Query& query, Batch& batch) const;

  const Network& network_;
  const ModelSettings& settings_;
  LocalOptions options_;
  u32 nodes_;  ///< With an edge.
  std::vector<double> resolutions_;
  Plan plan_;
};

}  // namespace stratawalk
