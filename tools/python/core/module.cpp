// The module, its exceptions, and what every job takes.
#include <chrono>
#include <system_error>

#include "binding.hpp"

namespace stratawalk::python {

RunOptions Run::watched() const {
  using Clock = std::chrono::steady_clock;
  RunOptions run = static_cast<const RunOptions&>(*this);
  run.on_progress = [tell = nb::handle(progress),
                     told = std::make_shared<Clock::time_point>()](const Progress& step) {
    if (step.done < step.total && Clock::now() - *told < std::chrono::milliseconds(100)) return;
    *told = Clock::now();
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!tell.is_none()) tell(step.done, step.total, step.unit);
  };
  run.on_warning = [](std::string_view line) {
    const nb::gil_scoped_acquire locked;
    nb::module_::import_("stratawalk._options").attr("warn")(line);
  };
  return run;
}

namespace {

std::string with_keywords(std::string_view message) {
  return spell_options(message, Spelling::keyword);
}

nb::object decoded(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), decoded(with_keywords(error.what())).ptr());
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), decoded(error.what())).ptr());
  } catch (const std::runtime_error& error) {
    if (dynamic_cast<const nb::builtin_exception*>(&error) != nullptr) throw;
    PyErr_SetObject(PyExc_RuntimeError, decoded(with_keywords(error.what())).ptr());
  }
}

void bind_run(nb::module_& module) {
  def_options<Run>(module, "RunOptions")
      .def_rw("quiet", &Run::quiet, "Show no progress.")
      .def_rw("progress", &Run::progress, nb::for_setter(nb::arg("value").none()),
              "Called with (done, total, unit) in place of the display. It may raise to stop the job.");
}

void bind_output(nb::module_& module) {
  nb::class_<Output>(module, "Output")
      .def(
          "__init__",
          [](Output* self, const Path& path, const std::optional<std::string>& format, std::string command,
             std::vector<std::string> inputs, decltype(RunRecord::parameters) parameters) {
            new (self)
                Output{path,
                       format ? std::optional(choose(choices_of(Format{}), *format, "format")) : std::nullopt,
                       {std::move(command), std::move(inputs), std::move(parameters)}};
          },
          nb::arg("path"), nb::arg("format").none(), nb::arg("command"), nb::arg("inputs"),
          nb::arg("parameters"))
      .def("add_finding", [](Output& self, const std::string& name,
                             double value) { self.record.findings.emplace_back(name, value); })
      .def_prop_ro("format", [](const Output& self) { return name_of(self.format()); })
      .def("write", [](const Output& self,
                       std::string_view text) { self.write([&](OutputFile& file) { file.write(text); }); })
      .def("check", [](const Output& self) { const OutputFile trial(self.path, self.record.inputs); });
}

}  // namespace
}  // namespace stratawalk::python

NB_MODULE(_core, module) {
  using namespace stratawalk;
  using namespace stratawalk::python;
  module.doc() = "The engine. Use it through the package, which alone is public.";
  nb::set_leak_warnings(false);  // Notebooks and Dask keep objects until after the interpreter ends.
  const nb::exception<InputError> input_error(module, "InputError", PyExc_ValueError);
  input_error.attr("__doc__") = "An input or an option is wrong. The message gives the cause and the remedy.";
  nb::register_exception_translator(translate, input_error.ptr());
  module.def("version", &version);
  module.def("with_keywords", &with_keywords);
  bind_run(module);
  bind_output(module);
  bind_results(module);
  bind_network(module);
  bind_local(module);
  bind_rank(module);
  bind_multixrank(module);
  bind_detection(module);
  bind_scores(module);
  bind_makers(module);
}
