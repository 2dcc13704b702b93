// From a weight as written to one that an edge may have.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "host/io/text/text_input.hpp"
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
    if (least && weight < *least) {
      ++dropped.below_min_weight;
      return Verdict::drop;
    }
    if (use == WeightUse::ignore) weight = 1;
    if (weight > 0) return Verdict::keep;
    if (weight < 0) return Verdict::negative;
    ++dropped.zero_weight;
    return Verdict::drop;
  }
};

[[noreturn]] void refuse_negative_weight(const TextInput& input, std::uint64_t line);

/// Reads weights, and remembers their decimal marks: `1,250` means what the rest of the file says it does.
class WeightParser {
 public:
  explicit WeightParser(const TextInput& input) : input_(input) {}

  /// Refuses all but a finite number.
  double parse(std::string_view text, std::uint64_t line) {
    double weight = 0;
    const auto parsed = std::from_chars(text.begin(), text.end(), weight);
    if (parsed.ec != std::errc{} || parsed.ptr != text.end() || !std::isfinite(weight))
      return parse_any(text, line);
    if (line < first_point_ && std::ranges::find(text, '.') != text.end()) first_point_ = line;
    return weight;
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
