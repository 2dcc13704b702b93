// Each struct of options has one function `describe`. Its checks, flags, help, keywords, the record in JSON
// and a scan's identity all come from that, so a new option is a field and one line there.
#pragma once

#include <charconv>
#include <cmath>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "stratawalk/choices.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

/// Messages name an option as `‹layer_weight›`. A front end gives that its own spelling.
enum class Spelling { flag, keyword };
std::string spell_options(std::string_view message, Spelling spelling);

/// All of `text` as a number in base ten.
template <class Number>
std::optional<Number> parse_decimal(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size() ? std::optional(number)
                                                                             : std::nullopt;
}

/// Reads and writes one field of a struct, as a type that front ends know. `set` may throw InputError.
template <class Value>
struct Access {
  std::function<Value()> get;
  std::function<void(const Value&)> set;
};

struct Option {
  using Word = std::optional<std::string>;                      ///< Empty for a choice that the job makes.
  using CountOrWord = std::variant<std::int64_t, std::string>;  ///< Such as 3 or `auto`.
  using CountsOrWord = std::variant<std::vector<int>, std::string>;  ///< Such as 0,1 or `all`.
  using PairLists = std::vector<std::vector<std::pair<std::uint32_t, double>>>;
  using Field =
      std::variant<Access<bool>, Access<std::int64_t>, Access<std::uint64_t>, Access<double>,
                   Access<std::optional<double>>, Access<Word>, Access<CountOrWord>, Access<CountsOrWord>,
                   // The rest hold several values, each given by a flag of its own.
                   Access<std::vector<std::int64_t>>, Access<std::vector<std::string>>,
                   Access<std::map<std::string, double>>, Access<PairLists>>;

  std::string name;
  Field field;
  std::string help;
  std::string group;                          ///< Its heading in a command's help.
  std::string form;                           ///< How a value is typed, such as `walk|exact`.
  double least = -INFINITY, most = INFINITY;  ///< Of each number in it.
  std::string flag = name;                    ///< Its name on the command line and in records.
  std::string alias = {};                     ///< A second flag, which for a switch turns it off.

  Option& within(double from, double to);
  Option& typed_as(std::string how);
  Option& flagged(std::string as);
  Option& also(std::string second_flag);

  bool is_switch() const { return std::holds_alternative<Access<bool>>(field); }
  bool repeats() const;
  /// Sets it from all that was typed for it.
  void parse(const std::vector<std::string>& texts) const;
  /// As it would be typed. Empty if it is not set.
  std::string text() const;
};

/// A struct's options. They refer to it, so it must outlive them.
class Options {
 public:
  /// Of those that are added next.
  void group(std::string heading) { group_ = std::move(heading); }

  /// `field` is a bool, a number, a text, an enumeration with `choices_of`, or the type of an Option::Field.
  /// The result lasts until the next is added.
  template <class Value>
  Option& add(std::string name, Value& field, std::string help);
  Option& add(std::string name, Option::Field field, std::string form, std::string help);
  /// A number from 1, or `auto` for the 0 that the struct holds.
  template <class Count>
  Option& add_count_or_auto(std::string name, Count& field, std::string help);

  const std::vector<Option>& all() const { return all_; }
  /// Throws InputError for a number out of range.
  void check() const;
  void record(RunRecord& record) const;

 private:
  static std::int64_t count_or_zero(const std::string& name, const Option::CountOrWord& value);

  template <class Integer>
  static Integer narrowed(const std::string& name, std::int64_t value) {
    if (!std::in_range<Integer>(value)) throw InputError("‹" + name + "› is out of range");
    return static_cast<Integer>(value);
  }

  std::string group_ = "Options";
  std::vector<Option> all_;
};

/// The description of a struct that is only to be checked or recorded.
template <class Struct>
Options described(const Struct& options) {
  return describe(const_cast<Struct&>(options));
}

/// The value that a word stands for, in any letter case.
template <class Value>
Value choose(const Choices<Value>& choices, std::string word, const std::string& option) {
  std::string words;
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const auto& choice : choices) {
    if (choice.first == word) return choice.second;
    words += (words.empty() ? "" : ", ") + choice.first;
  }
  throw InputError("‹" + option + "› " + word + " is unknown; use one of " + words);
}

/// Such as `walk|exact`.
template <class Value>
std::string form_of(const Choices<Value>& choices) {
  std::string form;
  for (const auto& choice : choices) form += (form.empty() ? "" : "|") + choice.first;
  return form;
}

template <class Value>
Option& Options::add(std::string name, Value& field, std::string help) {
  using Word = Option::Word;
  if constexpr (std::is_enum_v<Value>) {
    const auto get = [&field] { return name_of(field).empty() ? Word() : name_of(field); };
    const auto set = [&field, name](const Word& word) {
      field = word ? choose(choices_of(field), *word, name) : Value{};
    };
    return add(name, Access<Word>{get, set}, form_of(choices_of(field)), std::move(help));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    const auto set = [&field](const Word& word) { field = word.value_or(""); };
    return add(name, Access<Word>{[&field] { return field; }, set}, "TEXT", std::move(help));
  } else if constexpr (std::is_constructible_v<Option::Field, Access<Value>>) {
    const Access<Value> access{[&field] { return field; }, [&field](const Value& value) { field = value; }};
    return add(name, access, std::is_integral_v<Value> ? "N" : "NUMBER", std::move(help));
  } else {
    const auto set = [&field, name](std::int64_t value) { field = narrowed<Value>(name, value); };
    return add(name, Access<std::int64_t>{[&field] { return field; }, set}, "N", std::move(help));
  }
}

template <class Count>
Option& Options::add_count_or_auto(std::string name, Count& field, std::string help) {
  using Value = Option::CountOrWord;
  const auto get = [&field] { return field == 0 ? Value("auto") : Value(std::int64_t{field}); };
  const auto set = [&field, name](const Value& value) {
    field = narrowed<Count>(name, count_or_zero(name, value));
  };
  return add(name, Access<Value>{get, set}, "auto|N", std::move(help));
}

}  // namespace stratawalk
