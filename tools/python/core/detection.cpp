// Hidden communities, protein complexes and modules.
#include "binding.hpp"
#include "stratawalk/complexes.hpp"
#include "stratawalk/hidden.hpp"
#include "stratawalk/report.hpp"

namespace stratawalk::python {
namespace {

template <class Result, class Found>
nb::class_<Result> def_result(nb::module_& module, const char* name, std::vector<Found> Result::*communities,
                              ResultTable (*table_of)(const Network&, const Result&)) {
  return nb::class_<Result>(module, name)
      .def_ro("device", &Result::device)
      .def("rows",
           [communities](const Result& self) {
             Rows rows;
             for (const Found& found : self.*communities) {
               rows.node.insert(rows.node.end(), found.members.begin(), found.members.end());
               rows.close_community();
             }
             return rows;
           })
      .def(
          "table", [table_of](const Result& self, const Network& network) { return table_of(network, self); },
          nb::keep_alive<0, 2>())
      .def(
          "page",
          [](const Result& self, const Network& network, Sets sets, const Output& output) {
            return report_page(network, self, {std::move(sets), output.record});
          },
          Unlocked());
}

void bind_hidden(nb::module_& module) {
  def_options<HiddenOptions>(module, "HiddenOptions");
  def_result(module, "HiddenResult", &HiddenResult::communities, hidden_table);
  module.def(
      "find_hidden",
      [](const Network& network, const HiddenOptions& chosen, const Run& run) {
        return find_hidden(network, chosen, run.watched());
      },
      Unlocked());
}

void bind_complexes(nb::module_& module) {
  def_options<ComplexOptions>(module, "ComplexOptions");
  def_result(module, "ComplexResult", &ComplexResult::complexes, complexes_table)
      .def_ro("trained_on", &ComplexResult::trained_on);
  module.def(
      "without_genetic_layers",
      [](const Network& whole) {
        std::optional<Network> network = whole;
        if (remove_genetic_layers(*network).empty()) network.reset();
        return network;
      },
      Unlocked());
  module.def(
      "find_complexes",
      [](const Network& network, ComplexOptions chosen, Sets known, Sets candidates, const Run& run) {
        chosen.known = std::move(known);
        chosen.candidates = std::move(candidates);
        return find_complexes(network, chosen, run.watched());
      },
      Unlocked());
}

void bind_modules(nb::module_& module) {
  def_options<ModuleOptions>(module, "ModuleOptions");
  def_result(module, "ModuleResult", &ModuleResult::modules, modules_table)
      .def_ro("warnings", &ModuleResult::warnings)
      .def("seeds_of", [](const ModuleResult& self, std::size_t at) { return self.modules.at(at).seeds; });
  module.def(
      "find_modules",
      [](LocalModel& model, const LocalOptions& search, const ModuleOptions& chosen, const Run& run) {
        model.set_run(run.watched());
        return find_modules(model, search, chosen);
      },
      Unlocked());
  module.def(
      "merge_scan",
      [](const Network& network, const SetReader& reader, Source scan, const ModuleOptions& chosen,
         const Run& run) {
        return merge_scan(network, reader.read(source_of(std::move(scan)), SetUse::communities), chosen,
                          run.watched());
      },
      Unlocked());
}

}  // namespace

void bind_detection(nb::module_& module) {
  bind_hidden(module);
  bind_complexes(module);
  bind_modules(module);
}

}  // namespace stratawalk::python
