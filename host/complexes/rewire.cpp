// Pairing the ends anew would be quicker, but loses the repeated edges, so that a dense random graph would
// seem to beat chance.
#include "host/complexes/rewire.hpp"

#include <algorithm>
#include <utility>

namespace stratawalk::complexes {
namespace {

/// A graph whose rows are in no order, and whose arcs know their opposites.
class Swapper {
 public:
  explicit Swapper(Graph graph) : graph_(std::move(graph)), opposite_(graph_.arc_target.size()) {
    // Rows are ascending, so each node's arcs to lower nodes are met in their order.
    std::vector<u32> next(graph_.node_arcs);
    for (u32 arc = 0; arc < opposite_.size(); ++arc) opposite_[arc] = next[graph_.arc_target[arc]]++;
  }

  /// Makes a-d and c-b of the arcs a-b and c-d. If that gave a loop or a repeat, they swap weights instead.
  void swap(u32 ab, u32 cd) {
    std::vector<NodeId>& target = graph_.arc_target;
    const u32 ba = opposite_[ab], dc = opposite_[cd];
    const NodeId a = target[ba], b = target[ab], c = target[dc], d = target[cd];
    const bool ends_swap = a != d && c != b && !are_joined(a, d) && !are_joined(c, b);
    if (ends_swap) {
      std::swap(target[ab], target[cd]);
      std::swap(target[ba], target[dc]);
      std::swap(opposite_[ab], opposite_[cd]);
      std::swap(opposite_[ba], opposite_[dc]);
    }
    std::vector<u32>& weight = graph_.arc_weight;
    if (weight.empty()) return;
    if (!ends_swap) std::swap(weight[ab], weight[cd]);
    weight[opposite_[ab]] = weight[ab];
    weight[opposite_[cd]] = weight[cd];
  }

  /// Reading the rows in order, and writing each arc into its target's row, sorts a symmetric graph.
  Graph sorted() const {
    Graph result = graph_;
    std::vector<u32> next(graph_.node_arcs);
    for (u32 arc = 0; arc < opposite_.size(); ++arc) {
      const u32 place = next[graph_.arc_target[arc]]++;
      result.arc_target[place] = graph_.arc_target[opposite_[arc]];
      if (!graph_.arc_weight.empty()) result.arc_weight[place] = graph_.arc_weight[arc];
    }
    return result;
  }

 private:
  bool are_joined(NodeId a, NodeId b) const {
    const auto row = [&](NodeId node) {
      return std::span(graph_.arc_target.data() + graph_.node_arcs[node],
                       graph_.arc_target.data() + graph_.node_arcs[node + 1]);
    };
    if (row(b).size() < row(a).size()) std::swap(a, b);
    return std::ranges::count(row(a), b) != 0;
  }

  Graph graph_;
  std::vector<u32> opposite_;
};

}  // namespace

Graph rewired(const Graph& graph, RandomStream& random) {
  Swapper swapper(graph);
  // Each edge has two arcs, and is drawn as often, so it is offered four swaps.
  const auto arcs = static_cast<u32>(graph.arc_target.size());
  for (u32 arc = 0; arc < arcs; ++arc) swapper.swap(arc, random.below(arcs));
  return swapper.sorted();
}

}  // namespace stratawalk::complexes
