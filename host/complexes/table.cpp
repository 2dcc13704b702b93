#include <fmt/format.h>

#include "stratawalk/complexes.hpp"

namespace stratawalk {
namespace {

/// A complex's `value_of(part)`, where it has that part.
template <class Part, class ValueOf>
auto of_its(std::optional<Part> Complex::*part, ValueOf value_of) {
  return [=](const Complex& one) {
    return one.*part ? std::optional(std::invoke(value_of, *(one.*part))) : std::nullopt;
  };
}

void add_comparison(Table& rows, const Network& network, const std::vector<Complex>& all) {
  const auto add = [&](const char* name, const auto& value_of) {
    rows.add(name, all, value_of).except_in({Format::graphml});
  };
  rows.add("known", all, &Complex::known).only_in({Format::graphml});
  add("status", [](const Complex& one) { return one.known ? "known" : "new"; });
  add("nearest_known", of_its(&Complex::nearest, &NearestKnown::name));
  add("overlap", [](const Complex& one) { return one.nearest ? one.nearest->overlap : 0; });
  add("extra", of_its(&Complex::nearest, [&](const NearestKnown& nearest) {
        Words names;
        for (const NodeId node : nearest.extra) names.push_back(network.node_names[node]);
        return names;
      }));
  add("missing", of_its(&Complex::nearest, &NearestKnown::missing));
  add("screen",
      of_its(&Complex::screening, [](const Screening& one) { return one.passed ? "pass" : "fail"; }));
  rows.add("screen_score", all, of_its(&Complex::screening, &Screening::score));
  add("patterns", of_its(&Complex::screening, &Screening::patterns));
}

}  // namespace

ResultTable complexes_table(const Network& network, const ComplexResult& result) {
  const std::vector<Complex>& all = result.complexes;
  const auto name = [](const Complex& one) { return fmt::format("C{}", one.rank); };
  ResultTable table{"complexes"};
  table.add_members(network, all, &Complex::members);
  table.rows.add("complex", all, name).except_in({Format::json});
  table.rows.add("name", all, name).only_in({Format::json});
  table.rows.add("rank", all, &Complex::rank);
  table.rows.add("size", all, [](const Complex& one) { return one.members.size(); })
      .except_in({Format::graphml});
  table.rows.add("score", all, &Complex::score);
  table.rows.add("found", all, &Complex::found);
  table.rows.add("density", all, &Complex::density);
  table.rows.add("hiddenness", all, &Complex::hiddenness);
  if (result.compared) add_comparison(table.rows, network, all);
  table.about.add_one("candidates", result.candidates);
  return table;
}

}  // namespace stratawalk
