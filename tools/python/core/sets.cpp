// Maps, seeds and sets, from files and from memory.
#include "binding.hpp"

namespace stratawalk::python {
namespace {

void warn(const std::string& line) {
  const nb::gil_scoped_acquire locked;
  nb::module_::import_("stratawalk._options").attr("warn")(line);
}

std::vector<SetSource> sources_of(std::vector<Source> sources) {
  std::vector<SetSource> all;
  all.reserve(sources.size());
  for (Source& source : sources) all.push_back(source_of(std::move(source)));
  return all;
}

}  // namespace

void bind_inputs(nb::module_& module) {
  nb::class_<Input>(module, "Input")
      .def(nb::init<std::string>())
      .def(nb::init<std::string, std::string>())
      .def_ro("path", &Input::path)
      .def_ro("text", &Input::text);
  using Entries = std::map<std::string, std::string>;
  nb::class_<NameMap>(module, "NameMap")
      .def(nb::init<>())
      .def("__init__", [](NameMap* self,
                          const ReadOptions& options) { new (self) NameMap(options.maps, options.columns); })
      .def("__getstate__", [](const NameMap& self) { return std::pair(self.entries(), true); })
      .def("__setstate__",
           [](NameMap& self, const std::pair<Entries, bool>& state) { new (&self) NameMap(state.first); });
}

void bind_sets(nb::module_& module) {
  nb::class_<NamedSet>(module, "NamedSet")
      .def(nb::init<std::string, std::vector<std::string>>())
      .def_ro("name", &NamedSet::name)
      .def_ro("members", &NamedSet::members)
      .def_rw("stands_alone", &NamedSet::stands_alone);
  nb::enum_<SetUse>(module, "SetUse").value("found", SetUse::found).value("communities", SetUse::communities);
  def_options<SeedOptions>(module, "SeedOptions").def("used", [](const SeedOptions& self) {
    RunRecord record;
    self.record(record);
    return record.parameters;
  });
  nb::enum_<SeedOptions::WholeTests>(module, "WholeTests")
      .value("warn", SeedOptions::WholeTests::warn)
      .value("refuse", SeedOptions::WholeTests::refuse)
      .value("accept", SeedOptions::WholeTests::accept);
  nb::class_<ComparedSets>(module, "ComparedSets").def_ro("background", &ComparedSets::background);
  nb::class_<SetReader>(module, "SetReader")
      .def(
          "__init__",
          [](SetReader* self, const Network* network, const NameMap& map, const ReadOptions& options,
             const Words& files) {
            if (!options.columns.empty() && files.empty())
              throw InputError("‹columns› needs a file or a table of seeds or sets");
            check_roles(options.columns, {{TableKind::sets, files}, {TableKind::map, options.maps}});
            new (self) SetReader{network, map, options.columns, {}, warn};
          },
          nb::arg().none(), nb::arg(), nb::arg(), nb::arg(), nb::keep_alive<1, 2>())
      .def(
          "read_seeds",
          [](const SetReader& self, Source source, SeedOptions options, SeedOptions::WholeTests whole_tests) {
            options.whole_tests = whole_tests;
            return self.read_seeds(source_of(std::move(source)), options);
          },
          Unlocked())
      .def(
          "read_references",
          [](const SetReader& self, std::vector<Source> sources) {
            return self.read_references(sources_of(std::move(sources)));
          },
          Unlocked())
      .def(
          "read_compared",
          [](const SetReader& self, Source found, SetUse use, std::vector<Source> references,
             std::vector<Source> background) {
            return self.read_compared(
                source_of(std::move(found)), use, sources_of(std::move(references)),
                background.empty() ? std::nullopt : std::optional(source_of(std::move(background[0]))));
          },
          Unlocked());
}

}  // namespace stratawalk::python
