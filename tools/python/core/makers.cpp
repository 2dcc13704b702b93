// What makes networks: the generators, and co-expression.
#include <nanobind/stl/function.h>

#include "binding.hpp"
#include "stratawalk/coexpress.hpp"
#include "stratawalk/generate_hidden.hpp"

namespace stratawalk::python {
namespace {

template <class KindOptions>
void def_generator(nb::module_& module, const char* options_name, const char* name,
                   PlantedNetwork (*generate)(const KindOptions&, const RunOptions&)) {
  def_options<KindOptions>(module, options_name);
  module.def(
      name,
      [generate](const KindOptions& chosen, const Run& run) {
        PlantedNetwork planted = generate(chosen, run.watched());
        return std::pair(std::move(planted.network), std::move(planted.truth));
      },
      Unlocked());
}

void bind_generators(nb::module_& module) {
  def_generator(module, "MultiplexOptions", "generate_multiplex", generate_multiplex);
  def_generator(module, "ModularOptions", "generate_modular", generate_modular);
  def_generator(module, "PlantedStrataOptions", "generate_hidden", generate_hidden);
  def_options<SimulateOptions>(module, "SimulateOptions");
  module.def(
      "simulate_multiplex",
      [](const Network& graph, const SimulateOptions& chosen, const Run& run) {
        return simulate_multiplex(graph, chosen, run.watched());
      },
      Unlocked());
}

void bind_coexpress(nb::module_& module) {
  def_options<ExpressionReadOptions>(module, "ExpressionOptions");
  def_options<CoexpressOptions>(module, "CoexpressOptions");
  using Values = nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
  nb::class_<ExpressionMatrix>(module, "ExpressionMatrix")
      .def("__init__", [](ExpressionMatrix* self, Words genes, const Values& values) {
        new (self) ExpressionMatrix{std::move(genes), {}, {values.data(), values.data() + values.size()}};
      });
  module.def(
      "read_expression",
      [](const Input& from, ExpressionReadOptions chosen, const ReadOptions& reading, const Run& run,
         const TakeColumns& take) {
        check_roles(reading.columns, {{TableKind::matrix, {from.path}}, {TableKind::map, reading.maps}});
        chosen.threads = run.threads;
        chosen.columns = reading.columns;
        return read_expression(from, chosen, take);
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), Unlocked());

  nb::class_<CoexpressResult>(module, "CoexpressResult")
      .def_ro("genes", &CoexpressResult::genes)
      .def_ro("notes", &CoexpressResult::notes)
      .def_ro("warnings", &CoexpressResult::warnings)
      .def_prop_ro(
          "edge_bytes",
          [](const CoexpressResult& self) {
            static_assert(sizeof(CoexpressedPair) == 16, "NumPy views it as two uint32 and a float64");
            return View<std::uint8_t>(self.edges.data(), {self.edges.size() * sizeof(CoexpressedPair)});
          })
      .def(
          "network",
          [](const CoexpressResult& self, const std::string& layer) {
            return coexpression_network(self, layer);
          },
          Unlocked())
      .def(
          "write",
          [](const CoexpressResult& self, const Output& output) {
            output.write(
                [&](OutputFile& file) { write_coexpression(file, output.format(kEdgeListFormats), self); });
          },
          Unlocked());
  module.def(
      "coexpress",
      [](ExpressionMatrix& spent, CoexpressOptions chosen, const ReadOptions& reading,
         const Input* sample_sheet, const Words& covariates, const Run& run) {
        chosen.maps = reading.maps;
        chosen.map_columns = reading.columns;
        if (sample_sheet != nullptr)
          chosen.covariates = read_covariates(*sample_sheet, spent.samples, covariates);
        return coexpress(std::move(spent), chosen, run.watched());
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), Unlocked());
}

}  // namespace

void bind_makers(nb::module_& module) {
  bind_generators(module);
  bind_coexpress(module);
}

}  // namespace stratawalk::python
