#include "host/io/networks/weights.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"

namespace stratawalk::reading {

void refuse_negative_weight(const TextInput& input, std::uint64_t line) {
  input.fail(line,
             "the weight is negative; use ‹weights› abs for its size, ‹min_weight› 0 to drop such edges, or "
             "‹weights› ignore");
}

double WeightParser::parse_any(std::string_view text, std::uint64_t line) {
  const std::optional<double> weight = parse_number(text);
  if (text.empty()) input_.fail(line, "the weight is missing; fill it in, or use ‹weights› ignore");
  if (!weight || !std::isfinite(*weight)) {
    input_.fail(line,
                fmt::format("the weight {} is not a finite number, such as 0.5 or 1e-3; correct it, use "
                            "‹weights› ignore, or name the columns with ‹columns›",
                            shown(text)));
  }
  if (contains(text, ".")) {
    first_point_ = std::min(first_point_, line);
  } else if (const std::size_t comma = text.find(','); comma != std::string_view::npos) {
    first_comma_ = std::min(first_comma_, line);
    surely_decimal_comma_ |= text.size() - comma != 4 || std::abs(*weight) < 1 || std::abs(*weight) >= 1000;
  }
  return *weight;
}

void WeightParser::merge(const WeightParser& other) {
  first_point_ = std::min(first_point_, other.first_point_);
  first_comma_ = std::min(first_comma_, other.first_comma_);
  surely_decimal_comma_ |= other.surely_decimal_comma_;
}

bool WeightParser::check_marks(bool commas_expected) const {
  if (first_comma_ == kNever) return false;
  if (first_point_ != kNever) {
    input_.fail(first_comma_, fmt::format("this weight has a comma and the one on line {} a point; save the "
                                          "weights with one decimal mark and no thousands separator",
                                          first_point_));
  }
  if (!surely_decimal_comma_ && !commas_expected) {
    input_.fail(first_comma_,
                "the comma in this weight may mark decimals or thousands; save the weights with a decimal "
                "point and no thousands separator");
  }
  return true;
}

}  // namespace stratawalk::reading
