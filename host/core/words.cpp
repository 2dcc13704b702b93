#include "host/core/words.hpp"

#include <fmt/format.h>
#include <fnmatch.h>
#include <utf8.h>

#include <array>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>

namespace stratawalk {
namespace {

char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_ascii(char c) {
  return static_cast<unsigned char>(c) < 0x80;
}

// All `names` start as `name` does, but for letter case, up to `at`. Each letter narrows them down in two
// ways.
void find_spellings(std::span<const std::string> names, std::string_view name, std::size_t at,
                    std::vector<const std::string*>& found) {
  if (names.empty()) return;
  if (at == name.size()) {
    if (names[0].size() == at) found.push_back(names.data());
    return;
  }
  const auto letter = [at](const std::string& one) { return std::string_view(one).substr(at, 1); };
  std::string cases(1, lower(name[at]));
  if (cases[0] >= 'a' && cases[0] <= 'z') cases += static_cast<char>(cases[0] - 'a' + 'A');
  for (const char& wanted : cases) {
    const std::string_view key(&wanted, 1);
    find_spellings(
        {std::ranges::lower_bound(names, key, {}, letter), std::ranges::upper_bound(names, key, {}, letter)},
        name, at + 1, found);
  }
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (is_blank(text.front()) || text.front() == '\n')) text.remove_prefix(1);
  while (!text.empty() && (is_blank(text.back()) || text.back() == '\n')) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

const std::string* find_ignoring_case(std::span<const std::string> names, std::string_view name) {
  const auto exact = std::lower_bound(names.begin(), names.end(), name);
  if (exact != names.end() && *exact == name) return &*exact;
  std::vector<const std::string*> found;
  find_spellings(names, name, 0, found);
  // A name may be listed once for each type of node.
  const bool is_one = std::ranges::all_of(found, [&](const std::string* one) { return *one == *found[0]; });
  return !found.empty() && is_one ? found[0] : nullptr;
}

bool matches(std::string_view patterns, std::string_view text) {
  for (std::size_t begin = 0, end = 0; end < patterns.size() || begin == 0; begin = end + 1) {
    end = std::min(patterns.find('|', begin), patterns.size());
    const std::string_view pattern = patterns.substr(begin, end - begin);
    const auto is_special = [](char c) { return c == '*' || c == '?' || c == '['; };
    if (pattern == text) return true;
    if (pattern.empty() || (!is_special(pattern[0]) && !text.starts_with(pattern[0]))) continue;
    if (std::ranges::any_of(pattern, is_special) &&
        fnmatch(std::string(pattern).c_str(), std::string(text).c_str(), FNM_NOESCAPE) == 0)
      return true;
  }
  return false;
}

std::string plain_word(std::string_view text) {
  std::string word = lowered(text);
  std::erase_if(word, [](char c) { return is_ascii(c) && !is_digit(c) && (c < 'a' || c > 'z'); });
  return word;
}

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string shown(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const std::string start = json_string(text.substr(0, kLongest));
  return text.size() > kLongest ? start + "..." : start;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::uint64_t> parse_count(std::string_view text) {
  std::uint64_t count = std::numeric_limits<std::uint64_t>::max();
  const char* const end = text.data() + text.size();
  if (text.empty() || std::from_chars(text.data(), end, count).ptr != end) return std::nullopt;
  return count;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* const end = text.data() + text.size();
  const std::from_chars_result result = std::from_chars(text.data(), end, value);
  if (result.ec == std::errc() && result.ptr == end) return value;

  std::array<char, 64> copy;
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || text.size() > copy.size()) return std::nullopt;
  text.copy(copy.data(), text.size());
  copy[comma] = '.';
  return parse_number({copy.data(), text.size()});
}

bool is_missing(std::string_view text) {
  return is_one_of(text, {"", "-", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"});
}

bool is_date(std::string_view name) {
  constexpr std::size_t kShortest = 5, kLongest = 19;
  if (name.size() < kShortest || name.size() > kLongest ||
      (!is_digit(name[0]) && name[3] != '-' && name[3] != ' '))
    return false;
  // With every digit a 0 and every mark a dash, few forms remain. Symbols such as SEP-1 are in capitals.
  std::string form(name);
  std::ranges::replace_if(form, is_digit, '0');
  for (const std::string_view month :
       {"Feb", "Mar", "Mrz", "Apr", "Sept", "Sep", "Oct", "Okt", "Nov", "Dec", "Dez"}) {
    if (const std::size_t at = form.find(month); at != std::string::npos) form.replace(at, month.size(), "M");
  }
  return matches(
      "0[-. ]M|00[-. ]M|0-M-00|00-M-00|M[- ]0|M[- ]00|0000-00-00|0000-00-00 00:00:00|0/0/00|0/0/0000|"
      "0/00/0000|00/0/0000|00[/.]00[/.]0000",
      form);
}

bool looks_numeric(std::string_view text) {
  if (text.empty()) return false;
  if (is_missing(text) || parse_number(text) || (text.front() == '#' && text.back() == '!')) return true;
  return std::ranges::any_of(text, is_digit) &&
         text.find_first_not_of("0123456789+-.,%<> \u00A0\u202F\u2212") == std::string_view::npos;
}

const char* name_problem(std::string_view name) {
  constexpr std::size_t kLongestName = 4096;
  if (name.empty()) return "is empty; fill it in or delete the line";
  if (name.size() > kLongestName)
    return "is longer than the limit of 4096 bytes; check the separators and quotes";
  bool unusual = false;
  for (const char c : name) unusual |= static_cast<signed char>(c) < ' ';
  if (!unusual) return nullptr;
  if (std::ranges::any_of(name, [](char c) { return is_ascii(c) && c < ' '; })) {
    return "holds a tab, a line end or a control character; remove it, or check the separators and quotes";
  }
  return utf8::is_valid(name.begin(), name.end()) ? nullptr : "is not UTF-8 text; save the file as UTF-8";
}

bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of('\'')));
  if (text.size() < 2) return false;
  const bool signed_or_at = text[0] == '+' || text[0] == '-' || text[0] == '@';
  return text[0] == '=' || (signed_or_at && text.find_first_of("(|!") != std::string_view::npos);
}

std::string_view without_formula_guard(std::string_view name) {
  return name.starts_with('\'') && is_formula(name) ? name.substr(1) : name;
}

std::string DistinctNames::operator()(const std::string& name) {
  std::string distinct = name;
  while (!uses_.try_emplace(distinct, 1).second) distinct = fmt::format("{} ({})", name, ++uses_[name]);
  return distinct;
}

}  // namespace stratawalk
