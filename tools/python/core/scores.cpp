// Evaluation, validation, enrichment and comparison.
#include "binding.hpp"
#include "stratawalk/compare.hpp"
#include "stratawalk/enrich.hpp"
#include "stratawalk/evaluate.hpp"
#include "stratawalk/report.hpp"
#include "stratawalk/validate.hpp"

namespace stratawalk::python {
namespace {

void bind_evaluate(nb::module_& module) {
  def_options<EvaluateOptions>(module, "EvaluateOptions");
  nb::class_<Evaluation>(module, "Evaluation")
      .def_ro("warnings", &Evaluation::warnings)
      .def("measures", &Evaluation::measures)
      .def("table", &evaluation_table);
  module.def(
      "evaluate",
      [](const ComparedSets& sets, const Network* network, EvaluateOptions chosen, const Run& run) {
        chosen.threads = run.threads;
        return evaluate(sets.found, sets.reference, network, chosen);
      },
      nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), Unlocked());
}

void bind_validate(nb::module_& module) {
  def_options<ValidateOptions>(module, "ValidateOptions");
  nb::class_<Validation>(module, "Validation")
      .def_ro("warnings", &Validation::warnings)
      .def("verdict", &Validation::verdict)
      .def("table", &validation_table);
  module.def(
      "validate",
      [](const Network& network, const Seeds& seeds, ValidateOptions chosen, const ModelOptions& model,
         const LocalOptions& search, const Run& run) {
        chosen.model = model;
        chosen.search = search;
        RunRecord record;
        record_validation(chosen, record);
        return std::pair(validate(network, seeds.sets, chosen, run.watched()), record.parameters);
      },
      Unlocked());
}

void bind_enrich(nb::module_& module) {
  def_options<EnrichOptions>(module, "EnrichOptions");
  nb::class_<EnrichResult>(module, "EnrichResult")
      .def_ro("warnings", &EnrichResult::warnings)
      .def("__len__", [](const EnrichResult& self) { return self.rows.size(); })
      .def("table", &enrichment_table, nb::keep_alive<0, 1>());
  module.def("show_enrichment", [](Output& output, const Sets& sets, const Network& network) {
    output.record.annotate = best_sets_of(sets, background_of(network, sets));
  });
  module.def("take_background", [](ComparedSets& sets, const Network& network) {
    sets.background = background_of(network, sets.reference);
  });
  module.def(
      "enrich",
      [](const ComparedSets& sets, const EnrichOptions& chosen, const Run& run) {
        return enrich(sets.found, sets.reference, sets.background, chosen, run.watched());
      },
      Unlocked());
}

void bind_compare(nb::module_& module) {
  def_options<CompareOptions>(module, "CompareOptions");
  nb::class_<Comparison>(module, "Comparison")
      .def_prop_ro("warnings", [](const Comparison&) { return Words(); })
      .def("verdict", &Comparison::verdict)
      .def("table", &comparison_table)
      .def("page", [](const Comparison& self, const Network& network, const Output& output) {
        return report_page(network, self, {{}, output.record});
      });
  module.def(
      "compare",
      [](const Network& network, const Network& other, CompareOptions chosen, const ModelOptions& model,
         const LocalOptions& search, const Run& run) {
        chosen.model = model;
        chosen.search = search;
        return compare(network, other, chosen, run.watched());
      },
      Unlocked());
}

}  // namespace

void bind_scores(nb::module_& module) {
  bind_evaluate(module);
  bind_validate(module);
  bind_enrich(module);
  bind_compare(module);
}

}  // namespace stratawalk::python
