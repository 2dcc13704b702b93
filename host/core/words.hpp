// Small questions about a piece of text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace stratawalk {

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

inline bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Without blanks and line ends around it.
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string lowered(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
/// The one of `names`, which are in byte order, that is `name`; or else the only one that is but for letter
/// case.
const std::string* find_ignoring_case(std::span<const std::string> names, std::string_view name);
/// Whether `text` fits one of the shell's patterns that `patterns` lists with bars, such as `gene*|id`.
bool matches(std::string_view patterns, std::string_view text);
/// Lower case without spaces or punctuation: the form in which column names are compared.
std::string plain_word(std::string_view text);
/// As a JSON string, with its quotes.
std::string json_string(std::string_view text);
/// Quoted, escaped and cut short, for a message.
std::string shown(std::string_view text);
/// "1 edge", "2 edges".
std::string counted(std::uint64_t count, std::string_view noun);

/// Digits alone. A value past 64 bits gives the largest.
std::optional<std::uint64_t> parse_count(std::string_view text);
/// A number with a decimal point or comma; NaN and infinity too.
std::optional<double> parse_number(std::string_view text);
/// How R, pandas and spreadsheets write that a value is absent.
bool is_missing(std::string_view text);
/// What a spreadsheet makes of SEPT7 or MARCH1, such as `7-Sep` or `2020-03-01`.
bool is_date(std::string_view name);
/// Meant as a number, even if not one that can be read: `12%`, `1,234.5`, `NA`.
bool looks_numeric(std::string_view text);

/// Why `name` cannot name a node or a layer, with the remedy; null where it can.
const char* name_problem(std::string_view name);
/// Whether a spreadsheet would run `text`, less any leading `'`, as a formula.
bool is_formula(std::string_view text);
/// Undoes the guard that `append_text` puts before a formula.
std::string_view without_formula_guard(std::string_view name);

/// Tells sets of one name apart: the second is `NAME (2)`.
class DistinctNames {
 public:
  std::string operator()(const std::string& name);

 private:
  std::unordered_map<std::string, int> uses_;
};

}  // namespace stratawalk
