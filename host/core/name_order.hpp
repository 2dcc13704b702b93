#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stratawalk {

/// Puts `names` in byte order, and returns the new position of each old one.
std::vector<std::uint32_t> sort_names(std::vector<std::string>& names, int threads);

}  // namespace stratawalk
