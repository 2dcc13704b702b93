// A result's table: NumPy views its numbers in place, and it writes itself in any format.
#include "binding.hpp"

namespace stratawalk::python {
namespace {

/// Each word becomes one Python string, however many rows have it.
nb::list list_of(const Texts& texts) {
  std::vector<nb::object> made(texts.words->size());
  nb::list list;
  for (std::size_t row = 0; row < texts.size(); ++row) {
    if (texts.at(row) == nullptr) {
      list.append(nb::none());
      continue;
    }
    nb::object& word = made[texts.positions[row]];
    if (!word) word = nb::cast(*texts.at(row));
    list.append(word);
  }
  return list;
}

struct ToPython {
  nb::handle owner;

  template <class Number>
  nb::object operator()(const std::vector<Number>& numbers) const {
    using Shown = std::conditional_t<std::is_same_v<Number, std::uint8_t>, bool, Number>;
    return nb::cast(View<Shown>(numbers.data(), {numbers.size()}, owner), nb::rv_policy::reference);
  }

  nb::object operator()(const Texts& texts) const { return list_of(texts); }

  nb::object operator()(const TextLists& lists) const {
    const nb::list items = list_of(lists.items);
    nb::list rows;
    for (std::size_t row = 0; row < lists.size(); ++row) {
      nb::list own;
      for (std::size_t item = lists.first_item[row]; item < lists.first_item[row + 1]; ++item)
        own.append(items[item]);
      rows.append(lists.lacks(row) ? nb::none() : nb::object(own));
    }
    return rows;
  }
};

/// The columns of TSV output, by name.
nb::typed<nb::dict, nb::str, nb::any> columns_of(const Table& table, const ResultTable& owner) {
  nb::dict columns;
  for (const Column& column : table.columns) {
    if (column.is_in(Format::tsv))
      columns[column.name.c_str()] = std::visit(ToPython{nb::find(owner)}, column.values);
  }
  return columns;
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<ResultTable>(module, "Table")
      .def_prop_ro("rows", [](const ResultTable& self) { return columns_of(self.rows, self); })
      .def_prop_ro("members", [](const ResultTable& self) { return columns_of(self.members, self); })
      .def_prop_ro("about", [](const ResultTable& self) { return columns_of(self.about, self); })
      .def("annex",
           [](const ResultTable& self, const std::string& name) {
             const auto found =
                 std::ranges::find(self.annexes, name, [](const auto& annex) { return annex.first; });
             if (found == self.annexes.end()) throw nb::key_error(name.c_str());
             return columns_of(found->second, self);
           })
      .def(
          "write",
          [](const ResultTable& self, const Output& output) {
            const Format format = output.format(self.has_sets() ? kSetFormats : kTableFormats);
            output.write([&](OutputFile& file) { write_table(file, format, self, output.record); });
          },
          Unlocked());
}

}  // namespace stratawalk::python
