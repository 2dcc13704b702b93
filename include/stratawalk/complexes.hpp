// Protein complexes: overlapping, non-redundant, best first.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/sets.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

/// The parts of the method. Each can be left out, to measure what it adds.
struct Ingredients {
  bool neighbours = true;  ///< Weigh edges by their ends' shared neighbours.
  bool scales = true;      ///< Grow at several scales, not one.
  bool support = true;     ///< Rank by how often a candidate was found,
  bool density = true;     ///< by its density and size,
  bool cohesion = true;    ///< by the share of its weight that stays inside,
  bool boundary = true;    ///< by how little outsiders hold on to it,
  bool novelty = true;     ///< and by how little it repeats those above it.
};

inline Choices<bool Ingredients::*> ingredient_names() {
  return {{"neighbours", &Ingredients::neighbours}, {"scales", &Ingredients::scales},
          {"support", &Ingredients::support},       {"density", &Ingredients::density},
          {"cohesion", &Ingredients::cohesion},     {"boundary", &Ingredients::boundary},
          {"novelty", &Ingredients::novelty}};
}

struct ComplexOptions {
  /// The length of the list, if there are that many. 0: those that reach `kGoodScore`, as far as `fdr`
  /// allows.
  std::int64_t top = 0;
  double max_overlap = 0.75;         ///< The largest Jaccard similarity of two complexes in the list.
  std::vector<NamedSet> known;       ///< Never changes the ranking.
  std::vector<NamedSet> candidates;  ///< Ranked along with those that are grown.
  bool screened_only = false;        ///< Of the list, keep only the new complexes that pass the screen.
  Ingredients ingredients;
  /// The most of the default list that a random network with the same degrees and weights may explain.
  double fdr = 0.1;

  /// Throws InputError for a value out of range.
  void check() const;
};

Options describe(ComplexOptions& options);

inline constexpr double kGoodScore = 1;

struct NearestKnown {
  std::string name;
  double overlap = 0;                ///< |A∩B|² / (|A||B|), with B cut down to the network.
  std::vector<NodeId> extra;         ///< Members that the known complex lacks.
  std::vector<std::string> missing;  ///< Its subunits that are not members, in the network or not.
};

struct Screening {
  double score = 0;  ///< From 0 to 1: the share of the evidence that speaks for a complex.
  bool passed = false;
  std::vector<std::string> patterns;  ///< The strongest that speak for it.
};

struct Complex {
  std::vector<NodeId> members;  ///< Ascending; three or more; connected.
  std::size_t rank = 0;         ///< From 1.
  double score = 0;             ///< Never rises down the list.
  std::uint32_t found = 0;      ///< How many searches ended at exactly this set.
  double density = 0;           ///< The share of its pairs that are edges.
  /// The share of its members that lie in a complex of `kGoodScore` with a larger modularity term, other
  /// than its subsets and supersets, over the sigmoid of its own term. From 0 to about 2.
  double hiddenness = 0;

  /// It lies inside `nearest`, or shares two members or more with it at an overlap above 1/4.
  bool known = false;
  std::optional<NearestKnown> nearest;  ///< Where a known complex shares a member.
  std::optional<Screening> screening;   ///< For new complexes, where the screen could be trained.
};

struct ComplexResult {
  std::vector<Complex> complexes;
  std::size_t ranked = 0;      ///< The length of the list before `screened_only`.
  double least_score = 0;      ///< Where the default list was ended.
  std::size_t candidates = 0;  ///< Distinct sets that were scored.
  bool compared = false;       ///< Whether known complexes were given.
  std::size_t trained_on = 0;  ///< Known complexes that the screen learned from. 0: too few for a screen.
  std::string device;
};

/// Runs on the sum of the network's layers. Only the screen depends on the random seed.
ComplexResult find_complexes(const Network& network, const ComplexOptions& options = {},
                             const RunOptions& run = {});

/// Removes the layers of genetic interactions, which join genes and not their proteins, and returns their
/// names. Throws InputError if no other layer is left.
std::vector<std::string> remove_genetic_layers(Network& network);

/// The network must outlive it.
ResultTable complexes_table(const Network& network, const ComplexResult& result);

/// The caller commits the file.
inline void write_complexes(OutputFile& file, Format format, const Network& network,
                            const ComplexResult& result, const RunRecord& record) {
  write_table(file, format, complexes_table(network, result), record);
}

}  // namespace stratawalk
