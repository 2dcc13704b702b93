#pragma once

#include <algorithm>
#include <span>

#include "stratawalk/network.hpp"

namespace stratawalk {

/// Calls `visit(source, state, arc)` once for each edge among the ascending `nodes`, from its lower end.
template <class Visit>
void for_each_edge_among(const Network& network, std::span<const NodeId> nodes, const Visit& visit) {
  const NodeId* const targets = network.arc_target.data();
  for (auto source = nodes.begin(); source != nodes.end(); ++source) {
    for (auto state = network.node_states[*source]; state < network.node_states[*source + 1]; ++state) {
      const NodeId* arc = targets + network.state_arcs[state];
      const NodeId* const end = targets + network.state_arcs[state + 1];
      // The two sorted lists leap over each other, so neither a hub nor a large set is read whole.
      for (auto member = source + 1; member != nodes.end();) {
        arc = std::lower_bound(arc, end, *member);
        if (arc == end) break;
        if (*arc == *member) {
          visit(*source, state, static_cast<std::uint32_t>(arc - targets));
          ++member;
        } else {
          member = std::lower_bound(member, nodes.end(), *arc);
        }
      }
    }
  }
}

/// The same with each directed edge as it points: `visit(source, layer, arc)`.
template <class Visit>
void for_each_listed_edge(const Network& network, std::span<const NodeId> nodes, const Visit& visit) {
  for_each_edge_among(network, nodes, [&](NodeId source, std::uint32_t state, std::uint32_t arc) {
    const LayerId layer = network.state_layer[state];
    if (network.flow(arc) > 0) visit(source, layer, arc);
    if (!network.kind_of(layer).directed) return;
    const std::uint32_t back = network.arc_between(network.arc_target[arc], source, layer);
    if (network.flow(back) > 0) visit(network.arc_target[arc], layer, back);
  });
}

}  // namespace stratawalk
