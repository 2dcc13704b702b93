#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/io/graphml_writer.hpp"
#include "host/io/text_output.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk {
namespace {

using Words = std::vector<std::string>;
/// Nothing stands for what does not apply.
using Value = std::variant<std::monostate, std::uint64_t, double, std::string, Words>;
using Fields = std::vector<std::pair<std::string_view, Value>>;

Words names_of(const Network& network, const std::vector<NodeId>& nodes) {
  Words names;
  for (const NodeId node : nodes) names.push_back(network.node_names[node]);
  return names;
}

Fields fields_of(const Network& network, const Complex& complex, bool compared) {
  Fields fields{{"rank", complex.rank},       {"size", complex.members.size()},
                {"score", complex.score},     {"found", std::uint64_t{complex.found}},
                {"density", complex.density}, {"hiddenness", complex.hiddenness}};
  if (!compared) return fields;
  const std::optional<NearestKnown>& nearest = complex.nearest;
  const std::optional<Screening>& screening = complex.screening;
  fields.insert(fields.end(), {{"status", complex.known ? "known" : "new"},
                               {"nearest_known", nearest ? Value(nearest->name) : Value()},
                               {"overlap", nearest ? nearest->overlap : 0.0},
                               {"extra", nearest ? Value(names_of(network, nearest->extra)) : Value()},
                               {"missing", nearest ? Value(nearest->missing) : Value()},
                               {"screen", screening ? Value(screening->passed ? "pass" : "fail") : Value()},
                               {"screen_score", screening ? Value(screening->score) : Value()},
                               {"patterns", screening ? Value(screening->patterns) : Value()}});
  return fields;
}

std::string plain_text(const Value& value) {
  if (const auto* count = std::get_if<std::uint64_t>(&value)) return fmt::to_string(*count);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.6g}", *number);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* words = std::get_if<Words>(&value)) return fmt::to_string(fmt::join(*words, ", "));
  return "NA";
}

std::string json_text(Value value) {
  if (const auto* text = std::get_if<std::string>(&value)) return json_string(*text);
  if (auto* words = std::get_if<Words>(&value)) {
    std::ranges::transform(*words, words->begin(), json_string);
    return fmt::format("[{}]", fmt::join(*words, ","));
  }
  return std::holds_alternative<std::monostate>(value) ? "null" : plain_text(value);
}

std::string name_of(const Complex& complex) {
  return fmt::format("C{}", complex.rank);
}

void write_tsv(OutputFile& file, const Network& network, const ComplexResult& result) {
  std::string header = "complex\tnode";
  for (const auto& field : fields_of(network, {}, result.compared)) header.append("\t").append(field.first);
  file.write(header + "\n");
  for (const Complex& complex : result.complexes) {
    std::string rest;
    for (const auto& field : fields_of(network, complex, result.compared)) {
      rest.append("\t").append(tsv_field(plain_text(field.second)));
    }
    std::string rows;
    for (const NodeId node : complex.members) {
      rows += fmt::format("{}\t{}{}\n", name_of(complex), tsv_field(network.node_names[node]), rest);
    }
    file.write(rows);
  }
}

void write_gmt(OutputFile& file, const Network& network, const ComplexResult& result) {
  for (const Complex& complex : result.complexes) {
    Words description;
    for (const auto& field : fields_of(network, complex, result.compared)) {
      description.push_back(fmt::format("{}={}", field.first, plain_text(field.second)));
    }
    file.write(fmt::format("{}\t{}\t{}\n", name_of(complex), fmt::join(description, ";"),
                           fmt::join(names_of(network, complex.members), "\t")));
  }
}

void write_json(OutputFile& file, const Network& network, const ComplexResult& result,
                const RunRecord& record) {
  file.write(
      fmt::format("{{{},\n\"candidates\":{},\n\"complexes\":[", json_members(record), result.candidates));
  const char* separator = "\n";
  for (const Complex& complex : result.complexes) {
    std::string text = fmt::format(R"({}{{"name":"{}")", separator, name_of(complex));
    for (const auto& field : fields_of(network, complex, result.compared)) {
      text += fmt::format(R"(,"{}":{})", field.first, json_text(field.second));
    }
    file.write(fmt::format(R"({},"members":{}}})", text, json_text(names_of(network, complex.members))));
    separator = ",\n";
  }
  file.write("\n]}\n");
}

void write_graphml(OutputFile& file, const Network& network, const ComplexResult& result) {
  using Type = GraphmlWriter::Type;
  GraphmlWriter writer(file, network,
                       {{"rank", Type::integer},
                        {"score"},
                        {"found", Type::integer},
                        {"density"},
                        {"hiddenness"},
                        {"known", Type::boolean},
                        {"screen_score"}});
  for (const Complex& complex : result.complexes) {
    const double known = result.compared ? static_cast<double>(complex.known) : NAN;
    std::vector<double> values;
    for (std::size_t member = 0; member < complex.members.size(); ++member) {
      values.insert(values.end(), {static_cast<double>(complex.rank), complex.score,
                                   static_cast<double>(complex.found), complex.density, complex.hiddenness,
                                   known, complex.screening ? complex.screening->score : NAN});
    }
    writer.add(name_of(complex), complex.members, values);
  }
  writer.finish();
}

}  // namespace

void write_complexes(OutputFile& file, Format format, const Network& network, const ComplexResult& result,
                     const RunRecord& record) {
  switch (format) {
    case Format::tsv:
      return write_tsv(file, network, result);
    case Format::gmt:
      return write_gmt(file, network, result);
    case Format::json:
      return write_json(file, network, result, record);
    case Format::graphml:
      return write_graphml(file, network, result);
  }
}

}  // namespace stratawalk
