#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace stratawalk {

/// For a message: "A, B and 3 more".
inline std::string first_names(std::span<const std::string_view> names, std::size_t most) {
  std::string text = fmt::to_string(fmt::join(names.first(std::min(names.size(), most)), ", "));
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

}  // namespace stratawalk
