#include <algorithm>

#include "host/core/words.hpp"
#include "stratawalk/complexes.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

/// BioGRID's system type, or a PSI-MI term such as `additive genetic interaction defined by inequality`.
bool is_genetic(std::string name) {
  name = lowered(name);
  std::ranges::replace(name, '_', ' ');
  return name == "genetic" || name.find("genetic interaction") != std::string::npos;
}

}  // namespace

std::vector<std::string> remove_genetic_layers(Network& network) {
  std::vector<std::string> removed;
  std::ranges::copy_if(network.layer_names, std::back_inserter(removed), is_genetic);
  if (removed.empty()) return removed;
  if (removed.size() == network.layer_names.size()) {
    throw InputError(
        "the network holds only genetic interactions, which join genes and not their proteins; "
        "add physical ones, or use these with ‹genetic›");
  }
  std::vector<LayerEdges> layers;
  for (const std::string& name : network.layer_names) layers.push_back({name, {}, {}});
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
      LayerEdges& layer = layers[network.state_layer[state]];
      for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
        if (!network.is_listed(node, network.state_layer[state], arc)) continue;
        layer.edges.push_back({node, network.arc_target[arc]});
        if (!network.arc_weight.empty()) layer.weights.push_back(network.arc_weight[arc]);
      }
    }
  }
  std::erase_if(layers, [](const LayerEdges& layer) { return is_genetic(layer.name); });
  network = make_network(std::move(network.node_names), std::move(layers), 0,
                         {network.type_names, network.node_type.copy()});
  return removed;
}

}  // namespace stratawalk
