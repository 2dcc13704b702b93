// Networks, from files and from memory.
#include <nanobind/stl/tuple.h>

#include "packing.hpp"
#include "stratawalk/edge_tables.hpp"

namespace stratawalk::python {
namespace {

template <class Value>
using ArrayOf = nb::ndarray<const Value, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class Value>
std::span<const Value> span_of(const ArrayOf<Value>& column) {
  return {column.data(), column.size()};
}

/// A flag for each arc: whether a list of the edges has it.
nb::bytes listed_arcs(const Network& network) {
  std::string flags(network.arc_target.size(), '\0');
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
      for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc)
        flags[arc] = network.is_listed(node, network.state_layer[state], arc) ? 1 : 0;
    }
  }
  return nb::bytes(flags.data(), flags.size());
}

/// Source, target, layer and weight. A directed network has its undirected edges both ways.
std::vector<std::tuple<NodeId, NodeId, LayerId, float>> edges_among(const Network& network,
                                                                    const std::vector<NodeId>& nodes) {
  std::vector<std::tuple<NodeId, NodeId, LayerId, float>> edges;
  for (const NodeId node : nodes) {
    for (auto state = network.node_states[node]; state < network.node_states[node + 1]; ++state) {
      for (auto arc = network.state_arcs[state]; arc < network.state_arcs[state + 1]; ++arc) {
        const NodeId other = network.arc_target[arc];
        if ((network.is_directed() ? network.flow(arc) > 0 : node < other) &&
            std::ranges::binary_search(nodes, other))
          edges.emplace_back(node, other, network.state_layer[state], network.flow(arc));
      }
    }
  }
  return edges;
}

void bind_read_options(nb::module_& module) {
  using Text = const std::string&;
  nb::class_<ReadOptions>(module, "ReadSettings")
      .def(nb::init<>())
      .def_rw("layers", &ReadOptions::layers)
      .def_rw("maps", &ReadOptions::maps)
      .def_rw("threads", &ReadOptions::threads)
      .def_rw("directed", &ReadOptions::directed)
      .def_rw("reverse", &ReadOptions::reverse)
      .def("add_types",
           [](ReadOptions& self, Text layer, Text source, Text target) {
             self.layer_types.push_back({layer, source, target});
           })
      .def("add_min_weight",
           [](ReadOptions& self, Text file, double least) {
             self.min_weights.push_back({file, least});
           })
      .def("add_weights",
           [](ReadOptions& self, Text file, Text use) {
             self.weights.push_back({file, choose(choices_of(WeightUse{}), use, "weights")});
           })
      .def("add_columns",
           [](ReadOptions& self, Text file, Text roles) {
             self.columns.push_back({file, roles});
           })
      .def("add_format",
           [](ReadOptions& self, Text file, Text format) {
             self.formats.push_back({file, choose(choices_of(InputFormat{}), format, "input_format")});
           })
      .def("add_lost_names",
           [](ReadOptions& self, Text file, Text use) {
             self.lost_names.push_back({file, choose(choices_of(LostNames{}), use, "lost_names")});
           })
      .def("add_filter", [](ReadOptions& self, Text file, Text column, Text value) {
        self.filters.push_back({file, {column, value}});
      });
}

void bind_tables(nb::module_& module) {
  nb::class_<EdgeTable>(module, "EdgeTable")
      .def(nb::init<>())
      .def_rw("name", &EdgeTable::name)
      .def_rw("kind", &EdgeTable::kind)
      .def_rw("node_names", &EdgeTable::node_names)
      .def_rw("layer_names", &EdgeTable::layer_names)
      .def_rw("directed", &EdgeTable::directed)
      .def_rw("undirected", &EdgeTable::undirected)
      .def_rw("lists_nodes", &EdgeTable::lists_nodes)
      .def_rw("text", &EdgeTable::text)
      .def(
          "view",
          [](EdgeTable& self, const ArrayOf<NodeId>& sources, const ArrayOf<NodeId>& targets,
             const ArrayOf<double>& weights, const ArrayOf<LayerId>& layers) {
            self.sources = span_of(sources);
            self.targets = span_of(targets);
            self.weights = span_of(weights);
            self.layers = span_of(layers);
          },
          nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(), nb::arg().noconvert(),
          nb::keep_alive<1, 2>(), nb::keep_alive<1, 3>(), nb::keep_alive<1, 4>(), nb::keep_alive<1, 5>());
  nb::class_<EdgeColumns>(module, "EdgeColumns")
      .def_ro("source", &EdgeColumns::source)
      .def_ro("target", &EdgeColumns::target)
      .def_ro("weight", &EdgeColumns::weight)
      .def_ro("layer", &EdgeColumns::layer)
      .def_ro("suffice", &EdgeColumns::suffice);
  module.def("edge_columns",
             [](const Input& top, const ReadOptions& options) { return edge_columns(top, options.columns); });
  module.def("usual_attribute",
             [](const Words& names, bool of_layers) { return usual_attribute(names, of_layers); });
}

}  // namespace

void bind_network(nb::module_& module) {
  bind_read_options(module);
  bind_inputs(module);
  bind_tables(module);
  nb::class_<Network> network(module, "Network");
  network.def_ro("node_names", &Network::node_names)
      .def_ro("layer_names", &Network::layer_names)
      .def_ro("type_names", &Network::type_names)
      .def("listed_arcs", &listed_arcs)
      .def_prop_ro("edge_count", &Network::edge_count)
      .def_prop_ro("node_count", &Network::connected_node_count)
      .def("has_node",
           [](const Network& self, std::string_view name) { return self.find_node(name).has_value(); });
  def_view<NodeId>(network, "node_states", &Network::node_states);
  def_view<LayerId>(network, "state_layer", &Network::state_layer);
  def_view<NodeId>(network, "state_arcs", &Network::state_arcs);
  def_view<NodeId>(network, "arc_target", &Network::arc_target);
  def_view<float>(network, "arc_weight", &Network::arc_weight);
  def_view<float>(network, "arc_flow", &Network::arc_flow);
  def_view<TypeId>(network, "node_type", &Network::node_type);
  def_pickle(network, arrays_of, network_of);

  nb::class_<ReadResult>(module, "Reading")
      .def_ro("network", &ReadResult::network)
      .def_ro("names", &ReadResult::names)
      .def_prop_ro("text", [](const ReadResult& self) { return self.report.text(); })
      .def_prop_ro("warnings", [](const ReadResult& self) { return self.report.warnings; })
      .def_prop_ro("advice_on_direction",
                   [](const ReadResult& self) { return self.report.advice_on_direction(); })
      .def_prop_ro("largest_weights", [](const ReadResult& self) { return self.report.largest_weights(); });
  module.def("read_network", &read_network, Unlocked());
  module.def("read_tables", &read_tables, Unlocked());
  module.def("edges_among", &edges_among);
  module.def("files_beside", &files_beside);
  module.def(
      "write_edge_list",
      [](const Network& edges, const std::vector<double>& largest, const Output& output) {
        output.write([&](OutputFile& file) {
          write_edge_list(file, output.format(kEdgeListFormats), edges, largest);
        });
      },
      Unlocked());
  bind_sets(module);
}

}  // namespace stratawalk::python
