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

}  // namespace stratawalk
