// HirHide: the strata of a network, and the levels of communities inside each.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stratawalk/graph.hpp"
#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

enum class Base { louvain, leiden, infomap, link };
enum class Weakening { weight, sample, remove };
enum class WeakenAt { roots, leaves };
/// `automatic` weakens only the other strata that cut across the one being subdivided.
enum class SubdivideOn { automatic, original, weakened };
/// `reproducible` are the communities that an independent run finds again, and that beat chance.
enum class Keep { reproducible, all };

inline Choices<Keep> choices_of(Keep) {
  return {{"reproducible", Keep::reproducible}, {"all", Keep::all}};
}

inline Choices<Base> choices_of(Base) {
  return {
      {"louvain", Base::louvain}, {"leiden", Base::leiden}, {"infomap", Base::infomap}, {"link", Base::link}};
}

inline Choices<Weakening> choices_of(Weakening) {
  return {{"weight", Weakening::weight}, {"sample", Weakening::sample}, {"remove", Weakening::remove}};
}

inline Choices<WeakenAt> choices_of(WeakenAt) {
  return {{"roots", WeakenAt::roots}, {"leaves", WeakenAt::leaves}};
}

inline Choices<SubdivideOn> choices_of(SubdivideOn) {
  return {{"auto", SubdivideOn::automatic},
          {"original", SubdivideOn::original},
          {"weakened", SubdivideOn::weakened}};
}

/// Returns communities of a graph, which may overlap and need not cover it. It is given weakened graphs
/// and subgraphs, from several threads at once, and should draw any random numbers from the seed alone.
using BaseAlgorithm =
    std::function<std::vector<std::vector<NodeId>>(const Graph& graph, std::uint64_t random_seed)>;

struct HiddenOptions {
  Base base = Base::louvain;
  BaseAlgorithm custom_base = nullptr;  ///< Takes the place of `base` where set.
  int strata = 0;                       ///< 0: the most, up to 4, that an independent run finds again.
  int levels = 0;                       ///< The most in a stratum. 0: no limit.
  int split_size = 9;   ///< Subdividing stops once communities are on average smaller than this.
  int split_tries = 0;  ///< Each split is the best of so many. 1: the plain base algorithm. 0: by size.
  int rounds = 20;      ///< The most rounds of refinement.
  int repeats = 1;      ///< Independent runs that the result is compared with.
  Weakening weaken = Weakening::weight;
  WeakenAt weaken_at = WeakenAt::roots;
  SubdivideOn subdivide_on = SubdivideOn::automatic;
  Keep keep = Keep::reproducible;

  /// Without repeats, nothing tells which communities are reproducible.
  bool keeps_all() const { return keep == Keep::all || repeats == 0; }
  /// Throws InputError for a value out of range.
  void check() const;
};

Options describe(HiddenOptions& options);

struct HiddenCommunity {
  std::vector<NodeId> members;        ///< Ascending; three or more.
  int stratum = 1;                    ///< From 1, the strongest.
  int level = 1;                      ///< From 1, the roots.
  std::optional<std::size_t> parent;  ///< A position in `HiddenResult::communities`.
  double modularity = 0;              ///< Its term of the modularity, on the original graph.
  /// The share of its members that lie in a stronger community other than its ancestors and descendants,
  /// over sigmoid(modularity). From 0 to about 2.
  double hiddenness = 0;
  /// Its best Jaccard similarity to a community of an independent run, averaged over the repeats.
  std::optional<double> reproducibility;
};

struct Stratum {
  double modularity = 0;  ///< Of its roots, on the original graph; a node in several counts in the largest.
  /// Cohen's kappa with its best match in an independent run, on which edges lie inside a root.
  std::optional<double> agreement;
};

/// A number of strata that was tried.
struct StrataTrial {
  int strata = 0;
  double agreement = 0;  ///< That of its least reproducible stratum.
  bool nested = false;   ///< Whether one stratum was merely a level of another.
  bool faint = false;    ///< Whether a stratum after the first rested on too few edges to be more than noise.
};

struct HiddenResult {
  std::vector<HiddenCommunity> communities;  ///< By stratum, level and parent, then largest first.
  std::size_t found = 0;                     ///< How many there were, with those that were not kept.
  std::vector<Stratum> strata;
  std::vector<StrataTrial> trials;
  std::string choice;  ///< For people: how many strata were chosen, and why. Empty if they were given.
  std::string device;
};

/// Runs on the sum of the network's layers.
HiddenResult find_hidden(const Network& network, const HiddenOptions& options = {},
                         const RunOptions& run = {});

/// Such as S2.L1.C3: the third community at level 1 of stratum 2.
std::vector<std::string> community_names(const std::vector<HiddenCommunity>& communities);

/// The network must outlive it.
ResultTable hidden_table(const Network& network, const HiddenResult& result);

/// The caller commits the file.
inline void write_hidden(OutputFile& file, Format format, const Network& network, const HiddenResult& result,
                         const RunRecord& record) {
  write_table(file, format, hidden_table(network, result), record);
}

}  // namespace stratawalk
