#include "host/io/text_output.hpp"

#include <nlohmann/json.hpp>

#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

std::string dump(const nlohmann::ordered_json& value) {
  return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace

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
