// Communities as lists of members and as labels, and how two sets of them compare.
#pragma once

#include <span>
#include <vector>

#include "kernels/hidden/engine.hpp"

namespace stratawalk::hidden {

/// Ascending.
using Members = std::vector<NodeId>;

/// Smaller communities are not reported.
inline constexpr u32 kLeastMembers = 3;

/// Labels follow the order of `communities`; the result is a partition if they do not overlap.
Cover make_cover(u32 nodes, std::span<const Members> communities);
std::vector<Members> members_of(const Cover& cover);
std::span<const u32> labels_of(const Cover& cover, NodeId node);

/// The partition that keeps each node in its first community.
Cover without_overlaps(const Cover& cover);

/// Largest first, and then by members.
bool is_larger(const Members& a, const Members& b);

/// Both are 1 for equal partitions and about 0 for unrelated ones.
struct Likeness {
  double rand = 0;     ///< The adjusted Rand index.
  double nesting = 0;  ///< How far either lies inside the other: the larger adjusted Wallace coefficient.
};

/// Where communities overlap, a node counts in its first. Nodes that neither cover holds do not count.
Likeness compare(const Cover& a, const Cover& b);

/// Cohen's kappa of two covers' verdicts on which edges lie inside a community: 1 for equal verdicts, about
/// 0 for unrelated ones. Unlike the Rand index, it does not mind the arbitrary way in which modularity
/// lumps together small communities that have few edges between them.
double edge_agreement(const Graph& graph, const Cover& a, const Cover& b);

}  // namespace stratawalk::hidden
