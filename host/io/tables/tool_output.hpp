#pragma once

#include <optional>
#include <vector>

#include "host/io/text/text_input.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk::reading {

/// Communities as JSON, Infomap's `.clu` or `.tree`, or Pajek's `.clu`. Of any other file it reads nothing.
std::optional<std::vector<NamedSet>> read_tool_output(TextInput& input);

/// As `read_found`, but each level of a nested scan's table is a set too.
std::vector<NamedSet> read_every_level(const std::string& path, const Network* network);

}  // namespace stratawalk::reading
