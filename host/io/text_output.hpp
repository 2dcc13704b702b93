// Pieces that every writer shares.
#pragma once

#include <string>
#include <string_view>

#include "stratawalk/output.hpp"

namespace stratawalk {

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

/// The members `"version":…,"command":…,"inputs":…,"parameters":…` of a JSON object, without braces.
std::string json_members(const RunRecord& record);

}  // namespace stratawalk
