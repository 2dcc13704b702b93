#include "host/complexes/subgraph.hpp"

namespace stratawalk::complexes {

Subgraph::Subgraph(const Graph& graph, std::span<const u64> strength, std::span<const NodeId> members)
    : neighbours(members.size()) {
  for (u32 a = 0; a < members.size(); ++a) {
    volume += strength[members[a]];
    const u32 end = graph.node_arcs[members[a] + 1];
    for (u32 b = a + 1, arc = graph.node_arcs[members[a]]; b < members.size(); ++b) {
      arc = first_at_least(graph.arc_target.data(), arc, end, members[b]);
      if (arc == end || graph.arc_target[arc] != members[b]) continue;
      neighbours[a].push_back(b);
      neighbours[b].push_back(a);
      arcs += 2;
      inner += 2 * u64{graph.weight(arc)};
    }
  }
}

double Subgraph::density() const {
  return arcs / static_cast<double>(neighbours.size() * (neighbours.size() - 1));
}

bool Subgraph::is_connected() const {
  std::vector<u32> reached{0};
  std::vector<bool> seen(neighbours.size());
  seen[0] = true;
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const u32 node : neighbours[reached[next]]) {
      if (!seen[node]) reached.push_back(node);
      seen[node] = true;
    }
  }
  return reached.size() == neighbours.size();
}

std::vector<u64> strengths(const Graph& graph) {
  std::vector<u64> sums(graph.node_count());
  for (u32 node = 0; node < graph.node_count(); ++node) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc)
      sums[node] += graph.weight(arc);
  }
  return sums;
}

}  // namespace stratawalk::complexes
