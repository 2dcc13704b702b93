#include "binding.hpp"
#include "stratawalk/report.hpp"

namespace stratawalk::python {

void bind_rank(nb::module_& module) {
  def_options<RankOptions>(module, "RankOptions")
      .def("choose_candidates",
           [](RankOptions& self, const SetReader& reader, Source source) {
             self.candidates = read_candidates(reader, source_of(std::move(source)));
           })
      .def("choose_explained", [](RankOptions& self, const SetReader& reader, const Words& names) {
        self.explained = nodes_to_explain(reader, names);
      });
  nb::class_<RankResult>(module, "RankResult")
      .def_ro("warnings", &RankResult::warnings)
      .def_ro("device", &RankResult::device)
      .def("verdict", &RankResult::verdict)
      .def(
          "table", [](const RankResult& self) { return rank_table(self, self.sets); }, nb::keep_alive<0, 1>())
      .def("explanations", &explanation_table, nb::keep_alive<0, 1>())
      .def(
          "write",
          [](const RankResult& self, const Output& output) {
            const Format format = output.format(kTableFormats);
            output.write([&](OutputFile& file) { write_ranking(file, format, self, output.record); });
          },
          Unlocked())
      .def(
          "page",
          [](const RankResult& self, Sets sets, const Output& output) {
            return report_page(self, {std::move(sets), output.record});
          },
          Unlocked());
  module.def(
      "rank",
      [](const Network& network, const Seeds& seeds, const RankOptions& options, const Run& run) {
        return rank(network, seeds.sets, options, run.watched());
      },
      nb::keep_alive<0, 1>(), Unlocked());
  module.def(
      "closeness_p",
      [](const Network& network, const Seeds& seeds, const LayerWeights& weights, std::uint64_t random_seed) {
        RunOptions run;
        run.random_seed = random_seed;
        return closeness_p(network, seeds.sets.at(0), weights, run);
      },
      Unlocked());
}

}  // namespace stratawalk::python
