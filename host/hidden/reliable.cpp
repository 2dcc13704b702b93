#include "host/hidden/reliable.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stratawalk::hidden {
namespace {

/// The least Jaccard similarity to a community of an independent run.
constexpr double kLeastReproducibility = 0.5;

double log_choices(double count, double chosen) {
  if (chosen >= count) return 0;
  int sign = 0;  // `std::lgamma` writes to a global, which threads would share.
  return lgamma_r(count + 1, &sign) - lgamma_r(chosen + 1, &sign) - lgamma_r(count - chosen + 1, &sign);
}

/// Tests sets against a random graph on the members of their parent, with the degrees that they have in it.
class ChanceTest {
 public:
  explicit ChanceTest(const Graph& graph)
      : graph_(graph),
        degree_(graph.node_count()),
        is_member_(graph.node_count()),
        part_of_(graph.node_count()) {}

  void set_parent(const Members& parent) {
    volume_ = 0;
    double squares = 0;
    for (const NodeId node : parent) degree_[node] = 0;
    for_arcs_inside(parent, [&](NodeId node, NodeId, double weight) {
      degree_[node] += weight;
      volume_ += weight;
      squares += weight * weight;
    });
    nodes_ = static_cast<double>(parent.size());
    dispersion_ = volume_ == 0 ? 0 : squares / volume_ - volume_ / (nodes_ * (nodes_ - 1));
  }

  /// Whether telling the members from the rest of the parent explains more about where its edges lie than it
  /// takes to say which they are. That is the log likelihood ratio of a degree-corrected block model, against
  /// the logarithm of the number of sets that could have been chosen.
  bool stands_out(const Members& members) {
    double inside = 0, volume = 0;
    for_arcs_inside(members, [&](NodeId, NodeId, double weight) { inside += weight; });
    for (const NodeId node : members) volume += degree_[node];
    const double rest = volume_ - volume, cut = volume - inside;
    if (dispersion_ <= 0 || inside * volume_ <= volume * volume) return false;
    const auto term = [&](double seen, double expected) {
      return seen > 0 ? seen * std::log(seen * volume_ / expected) : 0;
    };
    const double explained =
        (term(inside, volume * volume) + term(rest - cut, rest * rest)) / 2 + term(cut, volume * rest);
    return is_significant(explained, nodes_, static_cast<double>(members.size()));
  }

  /// Whether the edges between the members' parts beat chance too. Modularity lumps small communities
  /// together on the strength of an edge or two, and does so again in every run.
  bool holds_together(const Members& members, const std::vector<Members>& all, std::span<const u32> parts) {
    if (parts.size() < 2) return true;
    for (const NodeId node : members) part_of_[node] = parts.size();
    for (u32 part = 0; part < parts.size(); ++part) {
      for (const NodeId node : all[parts[part]]) part_of_[node] = part;
    }
    std::vector<double> volumes(parts.size() + 1);
    double volume = 0, between = 0, expected = 0;
    for (const NodeId node : members) volumes[part_of_[node]] += degree_[node];
    for (const double of_part : volumes)
      expected += std::exchange(volume, volume + of_part) * of_part / volume_;
    for_arcs_inside(members, [&](NodeId from, NodeId to, double weight) {
      between += part_of_[from] < part_of_[to] ? weight : 0;
    });
    if (between <= expected) return false;
    const auto chosen = static_cast<double>(parts.size());
    return is_significant(between * std::log(between / expected) - between + expected,
                          chosen * nodes_ / static_cast<double>(members.size()), chosen);
  }

 private:
  /// Whether a random graph is expected to hold less than one choice that explains as much.
  bool is_significant(double explained, double among, double chosen) const {
    return explained / dispersion_ > log_choices(among, chosen);
  }

  template <class Visit>
  void for_arcs_inside(const Members& members, const Visit& visit) {
    for (const NodeId node : members) is_member_[node] = 1;
    for (const NodeId node : members) {
      for (u32 arc = graph_.node_arcs[node]; arc < graph_.node_arcs[node + 1]; ++arc) {
        if (is_member_[graph_.arc_target[arc]] != 0) visit(node, graph_.arc_target[arc], graph_.weight(arc));
      }
    }
    for (const NodeId node : members) is_member_[node] = 0;
  }

  const Graph& graph_;
  std::vector<double> degree_;  ///< Within the parent.
  std::vector<u8> is_member_;
  std::vector<u32> part_of_;
  double nodes_ = 0, volume_ = 0;
  /// The variance of a pair's weight over its mean. Dividing by it lets weights on any scale count as edges
  /// do.
  double dispersion_ = 0;
};

}  // namespace

void keep_reliable(Forest& forest, const Graph& graph) {
  const auto count = static_cast<u32>(forest.parents.size());
  std::vector<std::vector<u32>> children(count + 1);  // The last are the roots.
  for (u32 at = 0; at < count; ++at)
    children[forest.parents[at] == kNone ? count : forest.parents[at]].push_back(at);
  Members everyone;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    if (graph.node_arcs[node] != graph.node_arcs[node + 1]) everyone.push_back(node);
  }

  // Parts are cut where edges are fewest, so within a dense parent even a true community's would seem apart.
  ChanceTest in_parent(graph), in_graph(graph);
  in_graph.set_parent(everyone);
  Forest kept;
  std::vector<u32> origins;
  const auto keep_children = [&](u32 origin, u32 parent) {
    if (children[origin].empty()) return;
    in_parent.set_parent(parent == kNone ? everyone : kept.communities[parent]);
    std::vector<u32> family;
    for (std::vector<u32> open = children[origin]; !open.empty();) {
      const u32 at = open.back();
      open.pop_back();
      if (forest.reproducibility[at] >= kLeastReproducibility &&
          in_parent.stands_out(forest.communities[at]) &&
          in_graph.holds_together(forest.communities[at], forest.communities, children[at])) {
        family.push_back(at);
      } else {
        open.insert(open.end(), children[at].begin(), children[at].end());
      }
    }
    std::ranges::sort(family,
                      [&](u32 a, u32 b) { return is_larger(forest.communities[a], forest.communities[b]); });
    for (const u32 at : family) {
      kept.communities.push_back(std::move(forest.communities[at]));
      kept.parents.push_back(parent);
      kept.reproducibility.push_back(forest.reproducibility[at]);
      origins.push_back(at);
    }
  };
  keep_children(count, kNone);
  for (u32 parent = 0; parent < origins.size(); ++parent) keep_children(origins[parent], parent);
  forest = std::move(kept);
}

}  // namespace stratawalk::hidden
