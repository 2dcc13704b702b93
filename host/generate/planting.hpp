// Random communities and edges, even or skewed, in time linear in their number.
#pragma once

#include "host/core/random_stream.hpp"
#include "stratawalk/generate.hpp"

namespace stratawalk {

using Nodes = std::span<const NodeId>;

/// With skewed degrees, a pair's chance of an edge is in proportion to the product of its nodes'
/// propensities, up to 1, and `probability` is the mean over the pairs.
class Planter {
 public:
  Planter(u32 nodes, const Skew& skew, u64 random_seed);

  /// Pieces of `size`, the last taking what is left; with skewed sizes, as many pieces of unequal size.
  std::vector<Nodes> split(Nodes nodes, u32 size, RandomStream& random) const;
  /// `count` pieces, as equal as can be unless sizes are skewed.
  std::vector<Nodes> deal(Nodes nodes, u32 count, RandomStream& random) const;

  void join_within(Nodes nodes, double probability, RandomStream& random, std::vector<Edge>& edges) const;
  void join_across(Nodes left, Nodes right, double probability, RandomStream& random,
                   std::vector<Edge>& edges) const;

 private:
  double size_exponent_;
  std::vector<double> propensity_;  // Empty where degrees are even.
};

NamedSet named_set(std::string name, Nodes nodes, const std::vector<std::string>& node_names);

/// Checks the ranges of a generator's options, and its exponents, which may also be 0.
void check_generator(const Options& options, const Skew& skew);

}  // namespace stratawalk
