// Keywords, from the library's descriptions of options.
#include "binding.hpp"

namespace stratawalk::python {

void def_keywords(nb::handle type, const Options& defaults, Options (*describe_it)(nb::handle)) {
  // The properties take any object, so the struct that this class is named for does not matter.
  auto any_struct = nb::borrow<nb::class_<Run>>(type);
  for (std::size_t index = 0; index < defaults.all().size(); ++index) {
    const Option& option = defaults.all()[index];
    const auto define = [&]<class Value>(const Access<Value>&) {
      const auto access = [=](nb::handle self) {
        return std::get<Access<Value>>(describe_it(self).all()[index].field);
      };
      any_struct.def_prop_rw(
          option.name.c_str(), [=](nb::handle self) { return access(self).get(); },
          [=](nb::handle self, const Value& value) { access(self).set(value); }, (option.help + ".").c_str());
    };
    std::visit(define, option.field);
  }
  any_struct.def("parameters", [describe_it](nb::handle self) {
    RunRecord record;
    describe_it(self).record(record);
    return record.parameters;
  });
}

}  // namespace stratawalk::python
