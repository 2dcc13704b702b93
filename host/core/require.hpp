#pragma once

#include <fmt/format.h>

#include <string_view>

#include "stratawalk/error.hpp"

namespace stratawalk {

/// Refuses an option outside its range, and NaN.
inline void require_within(std::string_view flag, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", flag, least, most, value));
}

}  // namespace stratawalk
