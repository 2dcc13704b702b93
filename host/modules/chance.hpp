// How far a set is from anything that a random network with the same degrees would hold.
#pragma once

#include <span>
#include <vector>

#include "kernels/common/portable.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk::modules {

struct Evidence {
  double pairs = 0;
  double edges = 0;    ///< Among them. A light one may count as less than one.
  double joined = 0;   ///< The pairs with any edge.
  double chance = 0;   ///< That a pair is joined, going by the members' degrees.
  double choices = 0;  ///< The log of how many sets of such nodes there are.

  /// Minus the log of how many sets as good chance would give.
  double surprise() const;
};

/// Minus the log of the chance of so many edges among so many pairs, by Chernoff's bound. 0 if they are no
/// more than expected.
double log_rarity(double edges, double pairs, double chance);

/// The network with its layers merged, since an edge that they repeat is no less likely for that.
class NullModel {
 public:
  NullModel(const Network& network, int threads);

  /// `visit(one, other, what it counts for)` for each edge among the members. `marks` has a zero for each
  /// node, and is left so.
  template <class Visit>
  void for_each_edge(std::span<const NodeId> members, std::vector<u8>& marks, const Visit& visit) const {
    for (const NodeId node : members) marks[node] = 1;
    for (const NodeId node : members) {
      for (u32 arc = graph_.node_arcs[node];
           arc < graph_.node_arcs[node + 1] && graph_.arc_target[arc] < node; ++arc) {
        if (marks[graph_.arc_target[arc]] != 0) visit(node, graph_.arc_target[arc], worth(arc));
      }
    }
    for (const NodeId node : members) marks[node] = 0;
  }

  std::span<const NodeId> partners(NodeId node) const {
    return {graph_.arc_target.data() + graph_.node_arcs[node],
            graph_.arc_target.data() + graph_.node_arcs[node + 1]};
  }

  Evidence weigh(std::span<const NodeId> members, std::vector<u8>& marks) const;

  /// The log of the number of ways to choose so many of so many, which are at most the nodes.
  double log_choices(std::size_t among, std::size_t chosen) const {
    return log_factorial_[among] - log_factorial_[chosen] - log_factorial_[among - chosen];
  }

 private:
  double worth(u32 arc) const { return std::min(1.0, graph_.weight(arc) / full_weight_); }

  Graph graph_;
  double full_weight_ = 1;
  double volume_ = 0;
  std::vector<double> degree_, log_rivals_, log_factorial_{0};
};

}  // namespace stratawalk::modules
