// Whether to trust a ranking: how well walks from most of a gene set recover the rest of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/local.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct ValidateOptions {
  std::uint32_t folds = 5;                          ///< A set with fewer seeds has a fold for each.
  std::vector<std::uint32_t> top = {10, 100, 500};  ///< The ranks at which recall is read.
  bool by_layer = true;  ///< Whether to leave out each layer in turn, and to rank by each layer's degree.
  ModelOptions model;
  LocalOptions search;  ///< An automatic method is exact. The cut is not used.

  void check() const;
};

/// Without those of `model` and `search`.
Options describe(ValidateOptions& options);
/// Adds to a record all options that decide a validation.
void record_validation(ValidateOptions options, RunRecord& record);

/// `rank` is the score of `stratawalk::rank`, learned anew from the seeds that each fold keeps.
enum class Ranking { walk, degree, walk_without_layer, layer_degree, rank };

/// Each seed is held out once. Nodes of equal score share their ranks evenly.
struct Recovery {
  Ranking ranking = Ranking::walk;
  std::string layer;  ///< The one that is left out, or whose degree ranks; else empty.
  /// The chance that a held-out seed ranks above a node outside the set, among those of its type with an
  /// edge.
  double auroc = 0;
  double auroc_error = 0;      ///< Its standard error over the seeds; in `Validation::mean`, over the sets.
  std::vector<double> recall;  ///< For each `top`, the share of held-out seeds among so many non-seeds.
  double average_precision =
      0;  ///< The mean, over held-out seeds, of the share of their fold down to their rank.
};

struct SetValidation {
  std::string name;
  std::uint32_t seeds = 0;  ///< With an edge.
  /// The walk, the degree, for each layer the walk without it and its own degree, and last `rank`.
  std::vector<Recovery> recoveries;
};

struct Validation {
  std::vector<std::uint32_t> top;
  std::vector<SetValidation> sets;  ///< Those with two or more seeds that have an edge.
  SetValidation mean;               ///< Over those sets, each counting alike; of a single set, that set.
  std::vector<std::string> warnings;
  std::string device;

  /// For people: a sentence or two on the walk against the degree and `rank`, and on the layer that it needs
  /// most.
  std::string verdict() const;
};

/// Sets that are each one node, named after it, are a plain list, and are taken together as one set.
/// All folds of all sets are one batch for each model. A set's folds depend only on it and the random seed.
Validation validate(const Network& network, std::span<const SeedSet> sets,
                    const ValidateOptions& options = {}, const RunOptions& run = {});

/// `walk`, `degree`, `walk_without_layer`, `layer_degree` or `rank`.
std::string_view ranking_name(Ranking ranking);

ResultTable validation_table(const Validation& validation);

/// The caller commits the file.
inline void write_validation(OutputFile& file, Format format, const Validation& validation,
                             const RunRecord& record) {
  write_table(file, format, validation_table(validation), record);
}

}  // namespace stratawalk
