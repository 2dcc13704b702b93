#include "stratawalk/network.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/core/words.hpp"
#include "kernels/common/portable.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

std::optional<std::uint32_t> position(const std::vector<std::string>& sorted, std::string_view name) {
  const auto found = std::lower_bound(sorted.begin(), sorted.end(), name);
  if (found == sorted.end() || *found != name) return std::nullopt;
  return found - sorted.begin();
}

}  // namespace

std::size_t Network::connected_node_count() const {
  std::size_t count = 0;
  for (NodeId node = 0; node < node_names.size(); ++node) count += has_edge(node) ? 1 : 0;
  return count;
}

std::vector<std::uint32_t> Network::connected_nodes_by_type() const {
  std::vector<std::uint32_t> counts(type_count());
  for (NodeId node = 0; node < node_names.size(); ++node) counts[type_of(node)] += has_edge(node) ? 1 : 0;
  return counts;
}

std::size_t Network::edge_count() const {
  if (!is_directed()) return arc_target.size() / 2;
  std::size_t count = 0;
  for (std::size_t state = 0; state < state_layer.size(); ++state) {
    const auto open =
        std::count_if(arc_flow.begin() + state_arcs[state], arc_flow.begin() + state_arcs[state + 1],
                      [](float weight) { return weight > 0; });
    count += kind_of(state_layer[state]).directed ? 2 * open : open;
  }
  return count / 2;
}

std::uint32_t Network::arc_between(NodeId source, NodeId target, LayerId layer) const {
  const u32 state = first_at_least(state_layer.data(), node_states[source], node_states[source + 1], layer);
  return first_at_least(arc_target.data(), state_arcs[state], state_arcs[state + 1], target);
}

std::string Network::distinct_name(NodeId node) const {
  const std::string& name = node_names[node];
  const bool is_shared = has_types() && ((node > 0 && node_names[node - 1] == name) ||
                                         (node + 1 < node_names.size() && node_names[node + 1] == name));
  return is_shared ? type_names[node_type[node]] + ':' + name : name;
}

TypeId Network::type_named(std::string_view name, std::string_view option) const {
  if (const std::string* const found = find_ignoring_case(type_names, name))
    return static_cast<TypeId>(found - type_names.data());
  throw InputError(fmt::format("‹{}›: there is no type {}; {}", option, shown(name),
                               has_types() ? fmt::format("the types are {}", fmt::join(type_names, ", "))
                                           : "give the nodes types with ‹node_type› and ‹bipartite›"));
}

std::optional<NodeId> Network::find_node(std::string_view name) const {
  return position(node_names, name);
}

std::optional<LayerId> Network::find_layer(std::string_view name) const {
  return position(layer_names, name);
}

Arrays arrays_of(const Network& network) {
  Arrays arrays;
  arrays.add_texts("node_names", network.node_names);
  arrays.add_texts("layer_names", network.layer_names);
  arrays.add_texts("type_names", network.type_names);
  for_each_array(network, [&](const char* name, const auto& array) { arrays.add(name, array); });
  return arrays;
}

Network network_of(const Arrays& arrays) {
  Network network;
  network.node_names = arrays.get_texts("node_names");
  network.layer_names = arrays.get_texts("layer_names");
  network.type_names = arrays.get_texts("type_names");
  for_each_array(network, [&]<class Value>(const char* name, SharedArray<Value>& array) {
    array = arrays.get<Value>(name);
  });
  return network;
}

}  // namespace stratawalk
