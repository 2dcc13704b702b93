#include "host/io/text_output.hpp"

#include <nlohmann/json.hpp>

#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

std::string dump(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of('\'')));
  if (text.size() < 2) return false;
  const bool signed_or_at = text[0] == '+' || text[0] == '-' || text[0] == '@';
  return text[0] == '=' || (signed_or_at && text.find_first_of("(|!") != std::string_view::npos);
}

std::string tsv_field(std::string_view name) {
  return table_field(name, '\t');
}

std::string table_field(std::string_view name, char separator) {
  std::string field(is_formula(name) ? 1 : 0, '\'');
  field += name;
  const bool altered =
      field.starts_with('"') || field.starts_with('#') || field.starts_with('%') || field.starts_with(' ') ||
      field.ends_with(' ') ||
      (separator != '\t' && field.find_first_of(std::string{separator, '"'}) != std::string::npos);
  if (!altered) return field;
  std::string quoted = "\"";
  for (const char c : field) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string json_string(std::string_view text) {
  return dump(text);
}

std::string json_members(const RunRecord& record) {
  auto parameters = nlohmann::ordered_json::object();
  for (const auto& parameter : record.parameters) {
    std::visit([&](const auto& value) { parameters[parameter.first] = value; }, parameter.second);
  }
  const std::string object = dump({{"version", version()},
                                   {"command", record.command},
                                   {"inputs", record.inputs},
                                   {"parameters", parameters}});
  return object.substr(1, object.size() - 2);
}

}  // namespace stratawalk
