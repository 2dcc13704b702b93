// From names to seeds.
#pragma once

#include <map>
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
  bool stands_alone = false;         ///< As a NamedSet's.
};

/// By the type's name, the share of a set's weight that its seeds of that type have together.
using TypeShares = std::map<std::string, double>;

/// One set for each node with an edge, named after it.
std::vector<SeedSet> every_seed(const Network& network);

/// One set of the named nodes. A name that differs from exactly one only in letter case is that node. A name
/// in several types is all those nodes, and `TYPE:NAME` is one. An unknown name is an InputError that gives
/// the nearest names, and calls it `noun`.
SeedSet seed_set(const Network& network, std::span<const std::string> names, std::string_view noun = "seed");

/// For people: which of these seeds stand for nodes of several types. Empty if none does.
std::string shared_name_warning(const Network& network, std::span<const SeedSet> sets);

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

/// Refuses shares of types that the network lacks, or that leave nothing for the others.
void check_shares(const Network& network, const TypeShares& shares);
/// Reweighs what `with_edges` gave, so that each type among the seeds has its share. Types that are not named
/// have equal parts of what is left.
SeedSet shared_among_types(const Network& network, SeedSet seeds, const TypeShares& shares);

}  // namespace stratawalk
