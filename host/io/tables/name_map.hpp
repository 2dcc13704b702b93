// --map: tables that give nodes other names.
#pragma once

#include <string>
#include <vector>

#include "stratawalk/read.hpp"

namespace stratawalk::reading {

/// Replaces each of the distinct `names` by what the maps make of it. Maps chain, in any order, each at
/// most once a name. Fills in all of the report's counts but `merged`.
void apply_maps(const std::vector<std::string>& paths, std::vector<std::string>& names, ReadReport& report);

}  // namespace stratawalk::reading
