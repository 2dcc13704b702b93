// From a weight as written to one that an edge may have.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "host/io/read/text_input.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk::reading {

struct WeightRule {
  WeightUse use = WeightUse::use;
  std::optional<double> least;

  bool needs_values() const { return use != WeightUse::ignore || least; }

  enum class Verdict { keep, drop, negative };
  /// Turns a finite `weight` into the edge's, or counts it in `dropped`.
  Verdict judge(double& weight, Dropped& dropped) const {
    if (use == WeightUse::abs) weight = std::abs(weight);
    if (least && weight < *least) return ++dropped.below_min_weight, Verdict::drop;
    if (use == WeightUse::ignore) weight = 1;
    if (weight > 0) return Verdict::keep;
    if (weight < 0) return Verdict::negative;
    return ++dropped.zero_weight, Verdict::drop;
  }
};

[[noreturn]] void refuse_negative_weight(const TextInput& input, std::uint64_t line);

/// Reads weights, and remembers their decimal marks: `1,250` means what the rest of the file says it does.
class WeightParser {
 public:
  explicit WeightParser(const TextInput& input) : input_(input) {}

  /// Refuses all but a finite number.
  double parse(std::string_view text, std::uint64_t line) {
    // Up to 15 digits and a power of ten are both exact, so one division rounds correctly.
    static constexpr double kPowers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                         1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    if (text.empty() || text.size() > 15) return parse_any(text, line);
    std::int64_t digits = 0;
    std::size_t decimals = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] >= '0' && text[i] <= '9') {
        digits = 10 * digits + (text[i] - '0');
      } else if (text[i] == '.' && decimals == 0 && i + 1 < text.size()) {
        decimals = text.size() - 1 - i;
      } else {
        return parse_any(text, line);
      }
    }
    if (decimals == 0) return static_cast<double>(digits);
    first_point_ = std::min(first_point_, line);
    return static_cast<double>(digits) / kPowers[decimals];
  }

  void merge(const WeightParser& other);
  /// Refuses a file whose commas may separate thousands. Returns whether it has decimal commas.
  bool check_marks(bool commas_expected) const;

 private:
  static constexpr std::uint64_t kNever = ~std::uint64_t{0};
  double parse_any(std::string_view text, std::uint64_t line);

  const TextInput& input_;
  std::uint64_t first_point_ = kNever;
  std::uint64_t first_comma_ = kNever;
  bool surely_decimal_comma_ = false;
};

}  // namespace stratawalk::reading
