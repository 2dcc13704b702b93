#include "stratawalk/multixrank.hpp"

#include "binding.hpp"

namespace stratawalk::python {

void bind_multixrank(nb::module_& module) {
  def_options<MultixrankOptions>(module, "MultixrankOptions");
  nb::class_<MultixrankResult>(module, "MultixrankResult")
      .def_prop_ro("warnings", &MultixrankResult::warnings)
      .def("summary", &MultixrankResult::summary)
      .def("copies", &MultixrankResult::copies, nb::keep_alive<0, 1>())
      .def("ranking", &MultixrankResult::ranking, nb::keep_alive<0, 1>())
      .def("write", &MultixrankResult::write, Unlocked());
  module.def(
      "multixrank",
      [](const Path& config, const Path& wdir, const std::vector<double>& restart_weights, const Run& run) {
        return MultixrankResult({config, wdir, restart_weights}, run.watched());
      },
      Unlocked());
}

}  // namespace stratawalk::python
