// How one value is written in each format. Users' names always stay text.
#pragma once

#include <string>
#include <string_view>

#include "host/core/words.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

/// In TSV and CSV, a text that a table reader would alter is quoted, and one that a spreadsheet would run
/// gets a leading `'`; this project's readers undo both. GMT has no quoting. Those three refuse tabs and line
/// ends.
void append_text(std::string& out, std::string_view text, Format format);

/// A missing value is `NA`, or `null` in JSON.
void append_cell(std::string& out, const Column& column, std::size_t row, Format format);

/// The members `"version":…,"command":…,"inputs":…,"parameters":…` of a JSON object, without braces.
std::string json_members(const RunRecord& record);

}  // namespace stratawalk
