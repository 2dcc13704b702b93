#include "host/io/text/column_choice.hpp"

#include <fmt/format.h>

#include <vector>

#include "host/core/words.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::reading {
namespace {

std::optional<std::string>* role_in(ColumnChoice& choice, std::string_view word) {
  const std::string role = lowered(trimmed(word));
  if (role == "source") return &choice.source;
  if (role == "target") return &choice.target;
  if (role == "weight") return &choice.weight;
  return role == "layer" ? &choice.layer : nullptr;
}

}  // namespace

ColumnChoice ColumnChoice::parse(std::string_view text) {
  const auto refuse = [text](std::string_view cause) {
    throw InputError(
        fmt::format("‹columns› {}: {}; give the roles source, target, weight and layer in order, "
                    "with - for an unused column (source,target,-,weight), or by column name "
                    "(source=bait,target=prey,weight=cor)",
                    shown(text), cause));
  };
  ColumnChoice choice;
  choice.complete = !contains(text, "=");
  std::string_view rest = text;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view item = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(rest.size(), item.size() + 1));
    if (choice.complete && is_one_of(lowered(trimmed(item)), {"", "-", "_", "skip", "ignore"})) continue;
    const std::string_view word = item.substr(0, item.find('='));
    std::optional<std::string>* const role = role_in(choice, word);
    if (role == nullptr) refuse(shown(word) + " is not a role");
    if (*role) refuse(shown(word) + " is given twice");
    if (!choice.complete && word.size() + 1 >= item.size()) refuse(shown(word) + " has no column");
    *role = choice.complete ? std::to_string(number) : std::string(trimmed(item.substr(word.size() + 1)));
  }
  if (choice.source.has_value() != choice.target.has_value() || (choice.complete && !choice.source)) {
    refuse("an edge needs both a source and a target");
  }
  return choice;
}

std::optional<std::size_t> find_column(std::span<const std::string> header, std::string_view name) {
  if (const std::optional<std::uint64_t> number = parse_count(name); number && *number > 0)
    return *number - 1;
  if (const auto exact = std::ranges::find(header, name); exact != header.end())
    return exact - header.begin();
  const std::string wanted = plain_word(name);
  for (std::size_t column = 0; column < header.size() && !wanted.empty(); ++column) {
    if (plain_word(header[column]) == wanted) return column;
  }
  return std::nullopt;
}

}  // namespace stratawalk::reading
