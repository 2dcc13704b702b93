#include "stratawalk/options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/core/require.hpp"
#include "host/core/words.hpp"

namespace stratawalk {
namespace {

using Counts = std::vector<std::int64_t>;
using Texts = std::vector<std::string>;
using Weights = std::map<std::string, double>;

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

/// Calls `visit` with the option's value.
template <class Visit>
auto visit_value(const Option& option, const Visit& visit) {
  return std::visit([&](const auto& access) { return visit(access.get()); }, option.field);
}

/// Turns what was typed for an option into each type of value.
struct Parser {
  const Option& option;
  const Texts& texts;

  [[noreturn]] void refuse(std::string_view text, std::string_view wanted) const {
    throw InputError(fmt::format("‹{}› takes {}, not {}", option.flag, wanted, shown(text)));
  }

  template <class Number>
  Number number(std::string_view text) const {
    if (const std::optional<Number> value = parse_decimal<Number>(trimmed(text))) return *value;
    refuse(text, std::is_floating_point_v<Number> ? "a number such as 0.5"
                 : std::is_signed_v<Number>       ? "a whole number"
                                                  : "a whole number from 0");
  }

  template <class Number>
  requires std::is_arithmetic_v<Number>
  void operator()(const Access<Number>& field) const {
    if constexpr (!std::is_same_v<Number, bool>) field.set(number<Number>(texts[0]));
  }
  void operator()(const Access<std::optional<double>>& field) const { field.set(number<double>(texts[0])); }
  void operator()(const Access<Option::Word>& field) const { field.set(texts[0]); }
  void operator()(const Access<Option::CountsOrWord>& field) const { field.set(texts[0]); }
  void operator()(const Access<Texts>& field) const { field.set(texts); }

  void operator()(const Access<Option::CountOrWord>& field) const {
    const std::optional<std::int64_t> count = parse_decimal<std::int64_t>(texts[0]);
    field.set(count ? Option::CountOrWord(*count) : texts[0]);
  }

  void operator()(const Access<Counts>& field) const {
    Counts counts;
    for (const std::string& text : texts) {
      for (const std::string_view part : split(text, ',')) counts.push_back(number<std::int64_t>(part));
    }
    field.set(counts);
  }

  void operator()(const Access<Weights>& field) const {
    Weights weights;
    for (const std::string& text : texts) {
      const std::size_t equals = text.rfind('=');
      const std::optional<double> weight = parse_decimal<double>(text.substr(equals + 1));
      if (equals == std::string::npos || !weight) refuse(text, "NAME=WEIGHT, as in ppi=2");
      weights[text.substr(0, equals)] = *weight;
    }
    field.set(weights);
  }

  void operator()(const Access<Option::PairLists>& field) const {
    Option::PairLists lists;
    for (const std::string& text : texts) {
      lists.emplace_back();
      for (const std::string_view pair : split(text, ',')) {
        const std::vector<std::string_view> parts = split(pair, ':');
        if (parts.size() != 2) refuse(text, option.form);
        lists.back().emplace_back(number<std::uint32_t>(parts[0]), number<double>(parts[1]));
      }
    }
    field.set(lists);
  }
};

std::string text_of(const Option::PairLists& lists) {
  std::string text;
  for (const auto& list : lists) {
    for (const auto& pair : list)
      text += fmt::format("{}{}:{}",
                          text.empty()           ? ""
                          : &pair == list.data() ? " "
                                                 : ",",
                          pair.first, pair.second);
  }
  return text;
}

}  // namespace

std::string spell_options(std::string_view message, Spelling spelling) {
  constexpr std::string_view kOpen = "‹", kClose = "›";
  std::string spelled;
  for (std::size_t open; (open = message.find(kOpen)) != std::string_view::npos;) {
    spelled += message.substr(0, open);
    message.remove_prefix(open + kOpen.size());
    std::string name(message.substr(0, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz_")));
    if (name.empty() || !message.substr(name.size()).starts_with(kClose)) {
      spelled += kOpen;
      continue;
    }
    message.remove_prefix(name.size() + kClose.size());
    if (spelling == Spelling::flag) std::ranges::replace(name.insert(0, 2, '-'), '_', '-');
    spelled += name;
  }
  return spelled.append(message);
}

Option& Option::within(double from, double to) {
  least = from;
  most = to;
  return *this;
}

Option& Option::typed_as(std::string how) {
  form = std::move(how);
  return *this;
}

Option& Option::flagged(std::string as) {
  flag = std::move(as);
  return *this;
}

Option& Option::also(std::string second_flag) {
  alias = std::move(second_flag);
  return *this;
}

bool Option::repeats() const {
  return field.index() >= Field(Access<Counts>()).index();
}

void Option::parse(const Texts& texts) const {
  std::visit(Parser{*this, texts}, field);
}

std::string Option::text() const {
  return visit_value(
      *this,
      Overloaded{[](const std::optional<double>& number) { return number ? fmt::to_string(*number) : ""; },
                 [](const Word& word) { return word.value_or(""); },
                 [](const CountOrWord& value) {
                   return std::visit([](const auto& one) { return fmt::to_string(one); }, value);
                 },
                 [](const Counts& counts) { return fmt::to_string(fmt::join(counts, ",")); },
                 [](const Texts& texts) { return fmt::to_string(fmt::join(texts, "; ")); },
                 [](const PairLists& lists) { return text_of(lists); },
                 []<class Other>(const Other& other) {
                   if constexpr (std::is_arithmetic_v<Other>) return fmt::to_string(other);
                   return std::string();
                 }});
}

Option& Options::add(std::string name, Option::Field field, std::string form, std::string help) {
  return all_.emplace_back(
      Option{std::move(name), std::move(field), std::move(help), group_, std::move(form)});
}

std::int64_t Options::count_or_zero(const std::string& name, const Option::CountOrWord& value) {
  const auto* count = std::get_if<std::int64_t>(&value);
  if (count != nullptr ? *count >= 1 : lowered(std::get<std::string>(value)) == "auto")
    return count != nullptr ? *count : 0;
  throw InputError(fmt::format("‹{}› takes auto or a whole number from 1", name));
}

void Options::check() const {
  for (const Option& option : all_) {
    const auto check = [&](double number, const std::string& whose = "") {
      require_within("‹" + option.name + "›" + whose, number, option.least, option.most);
    };
    visit_value(option, Overloaded{[&](const std::optional<double>& number) {
                                     if (number) check(*number);
                                   },
                                   [&](const Option::CountOrWord& value) {
                                     if (value.index() == 0) check(std::get<std::int64_t>(value));
                                   },
                                   [&](const Counts& counts) { std::ranges::for_each(counts, check); },
                                   [&](const Weights& weights) {
                                     for (const auto& [name, weight] : weights) check(weight, " " + name);
                                   },
                                   [&]<class Other>(const Other& other) {
                                     if constexpr (std::is_arithmetic_v<Other>) check(other);
                                   }});
  }
}

void Options::record(RunRecord& record) const {
  for (const Option& option : all_) {
    const auto note = [&](RunRecord::Value value) {
      record.parameters.emplace_back(option.flag, std::move(value));
    };
    visit_value(option, Overloaded{[&](const std::optional<double>& number) {
                                     if (number) note(*number);
                                   },
                                   [&](const Option::CountOrWord& value) {
                                     if (value.index() == 1) return note(option.text());
                                     note(static_cast<std::uint64_t>(std::get<std::int64_t>(value)));
                                   },
                                   [&](const Weights& weights) {
                                     for (const auto& [name, weight] : weights)
                                       record.parameters.emplace_back(option.flag + ":" + name, weight);
                                   },
                                   [&]<class Other>(const Other& other) {
                                     if constexpr (std::is_same_v<Other, std::int64_t>) {
                                       note(static_cast<std::uint64_t>(other));
                                     } else if constexpr (std::is_arithmetic_v<Other>) {
                                       note(other);
                                     } else {
                                       note(option.text());
                                     }
                                   }});
  }
}

}  // namespace stratawalk
