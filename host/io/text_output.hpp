// Pieces that every writer shares.
#pragma once

#include <string>
#include <string_view>

#include "stratawalk/output.hpp"

namespace stratawalk {

/// `name` as a TSV field. It is as written, but for two rare kinds, which this project's readers undo: one
/// that a table reader would alter is quoted, and one that a spreadsheet would run gets a leading `'`.
std::string tsv_field(std::string_view name);
std::string table_field(std::string_view name, char separator);

/// Whether a spreadsheet would run `text`, less any leading `'`, as a formula.
bool is_formula(std::string_view text);

// GMT has no quoting and needs none, since no name holds a tab or a line end: write names as they are.

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

/// The members `"version":…,"command":…,"inputs":…,"parameters":…` of a JSON object, without braces.
std::string json_members(const RunRecord& record);

}  // namespace stratawalk
