// From names to seeds.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {

struct SeedSet {
  std::string name;
  std::vector<NodeId> nodes;
  std::vector<double> weights = {};  ///< A positive one for each node, on any scale. Empty if all are alike.
};

/// One set for each node with an edge, named after it.
std::vector<SeedSet> every_seed(const Network& network);

/// One set of the named nodes. A name that differs from exactly one only in letter case is that node. An
/// unknown name is an InputError that gives the nearest names, and calls it `noun`.
SeedSet seed_set(const Network& network, std::span<const std::string> names, std::string_view noun = "seed");

struct MatchedSeeds {
  std::vector<SeedSet> sets;  ///< Those with a known member. The second of a name is `NAME (2)`.
  std::string warning;        ///< Names what is missing; empty if nothing is.
  std::string note;           ///< Says so if a name was taken in another letter case.
};

/// Keeps the known names of each set. It is an InputError, naming `source`, if none is known.
MatchedSeeds match_seeds(const Network& network, std::span<const NamedSet> sets, const std::string& source,
                         std::string_view noun = "seed");

/// A list of single seeds as one set, or the only set. Several sets are an InputError, naming `source`.
SeedSet join_seeds(const Network& network, std::span<const SeedSet> sets, const std::string& source);

/// The sets, unless each is one node and named after it: such a plain list becomes one set.
std::vector<SeedSet> list_as_one_set(const Network& network, std::span<const SeedSet> sets);

/// The seeds that have an edge, in order and once each, at their largest weight. Unless all weights are
/// alike, they have a mean of 1.
SeedSet with_edges(const Network& network, const SeedSet& set);

}  // namespace stratawalk
