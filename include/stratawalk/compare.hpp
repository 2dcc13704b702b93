// The nodes whose surroundings differ most between two networks, such as two tissues.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stratawalk/local.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct CompareOptions {
  std::uint32_t top = 0;  ///< The most nodes to list. 0: all.
  ModelOptions
      model;  ///< For the communities in each network. A layer's weight needs that layer in one of them.
  LocalOptions search;  ///< An automatic scale gives cores, so that both networks have the same.
};

/// Without those of `model` and `search`.
Options describe(CompareOptions& options);

struct Difference {
  std::string node;
  std::uint32_t degree = 0, other_degree = 0;  ///< Its distinct partners in each network,
  std::uint32_t shared = 0;                    ///< and those in both.
  /// How much more alike the walks from its partners are within a network than between the two, up to 1.
  /// These four are absent unless it has an edge in both.
  std::optional<double> distance = {};
  std::optional<double> excess = {};  ///< That, less three times the root mean square of what chance gives.
  std::optional<double> p =
      {};  ///< The chance of such a distance if its partners were dealt to the networks at random.
  std::optional<double> q = {};  ///< Benjamini and Hochberg's.
  /// The members of its community that only the other network has, and that only the first has, by falling
  /// score.
  std::vector<std::string> gained = {}, lost = {};
};

struct Comparison {
  /// Those with q up to 0.05 by falling excess, then the others by rising p, and last those of one network
  /// alone.
  std::vector<Difference> nodes;
  std::uint32_t tested = 0, significant = 0;
  std::string device;

  /// For people: how many nodes differ.
  std::string verdict() const;
};

/// Nodes are matched by name.
Comparison compare(const Network& network, const Network& other, const CompareOptions& options = {},
                   const RunOptions& run = {});

ResultTable comparison_table(const Comparison& comparison);

}  // namespace stratawalk
