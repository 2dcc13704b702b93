// How well found communities agree with reference sets, by the measures of PLCDM, HirHide and ClusterONE.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/sets.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

/// `seeds`: each found set is the community of the node that it is named after. `sets`: they are predictions
/// in no node's name. `automatic` takes them as `seeds` where every one is named after a member.
enum class Protocol { automatic, seeds, sets };

inline Choices<Protocol> choices_of(Protocol) {
  return {{"auto", Protocol::automatic}, {"seeds", Protocol::seeds}, {"sets", Protocol::sets}};
}

struct EvaluateOptions {
  Protocol protocol = Protocol::automatic;
  std::uint32_t top = 0;       ///< Scores only so many found sets, from the first. 0: all.
  std::uint32_t min_size = 3;  ///< Smaller reference sets do not count, nor smaller predictions.
  double match = 0.25;         ///< Two sets match where their overlap, |A∩B|² / (|A||B|), is above this.
  int threads = 0;             ///< 0: every core.

  void check() const;
};

Options describe(EvaluateOptions& options);

/// Measures by their names in the output.
using Measures = std::vector<std::pair<std::string_view, double>>;

/// PLCDM's measures: means over seeds, of a community and a reference set as two-class labelings of all
/// nodes.
struct SeedMeasures {
  double specificity = 0, precision = 0, recall = 0, accuracy = 0, f1 = 0;
  double mcc = 0;   ///< Matthews correlation.
  double fdr = 0;   ///< False discovery rate.
  double nmi = 0;   ///< Mutual information over the mean of the two entropies.
  double size = 0;  ///< Of the community.

  Measures named() const;
};

struct SetMeasures {
  double recall = 0;             ///< The mean, over reference sets, of the best Jaccard similarity.
  double precision_jaccard = 0;  ///< The same over found sets.
  double f1 = 0;                 ///< The harmonic mean of those two.
  double mmr_jaccard = 0;        ///< The best one-to-one matching by Jaccard similarity, per reference set.
  double mmr_overlap = 0;        ///< The same by overlap, among pairs that match.
  double matched = 0;            ///< The share of reference sets that have a match.
  double precision = 0;          ///< The share of found sets that have one.
  double sensitivity = 0;        ///< ClusterONE's.
  double ppv = 0;                ///< ClusterONE's. It counts a node once for each reference set that has it.
  double accuracy = 0;           ///< ClusterONE's: the geometric mean of those two.
  double accuracy_distinct = 0;  ///< The same with each node counted once, so that it can always reach 1.

  Measures named() const;
};

struct ReferenceScore {
  std::string name;
  std::uint32_t size = 0;  ///< Within the network.
  /// The share of its nodes in a reference set of higher modularity, other than one that holds it or that it
  /// holds, over sigmoid(modularity). From 0 to about 2. Only with a network.
  std::optional<double> hiddenness;

  std::string best;  ///< Of `sets`: the found set most like it by Jaccard similarity; empty if none meets it.
  double jaccard = 0, overlap = 0;  ///< With that set.
  bool matched = false;             ///< By any found set.

  std::uint32_t seeds = 0;  ///< Of `seeds`: how many of its members have a community.
  SeedMeasures seed_measures;
};

struct Evaluation {
  Protocol protocol = Protocol::sets;  ///< Never `automatic`. It says which of the measures are filled in.
  std::uint64_t found = 0;             ///< The predictions, or the seeds, that were scored.
  SeedMeasures seed_measures;
  SetMeasures set_measures;
  std::vector<ReferenceScore> references;  ///< Those that count, in the order given.
  std::vector<std::string> warnings;

  /// The protocol's measures.
  Measures measures() const;
};

/// With a network, reference sets are first cut down to its nodes. A seed that lies in several is scored
/// against the one that gives the best F1. Sets from files come from `read_found` and `read_sets`.
Evaluation evaluate(std::span<const NamedSet> found, std::span<const NamedSet> reference,
                    const Network* network = nullptr, const EvaluateOptions& options = {});

/// One row of means, or with `per_set` a row for each reference set; JSON then has both.
ResultTable evaluation_table(const Evaluation& evaluation, bool per_set);

/// The caller commits the file.
inline void write_evaluation(OutputFile& file, Format format, const Evaluation& evaluation, bool per_set,
                             const RunRecord& record) {
  write_table(file, format, evaluation_table(evaluation, per_set), record);
}

}  // namespace stratawalk
