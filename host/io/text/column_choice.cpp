#include "host/io/text/column_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/core/words.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::reading {
namespace {

struct RoleName {
  TableKind kind;
  std::string_view words;
  Role role;
};

using enum TableKind;
constexpr RoleName kRoleNames[] = {{network, "source", Role::source},
                                   {network, "target", Role::target},
                                   {network, "weight", Role::weight},
                                   {network, "layer", Role::layer},
                                   {sets, "set", Role::set},
                                   {sets, "gene|member|node|seed", Role::gene},
                                   {sets, "sets", Role::sets},
                                   {sets, "genes|members|nodes|seeds", Role::genes},
                                   {sets, "level", Role::level},
                                   {map, "from", Role::from},
                                   {map, "to", Role::to},
                                   {map, "alias", Role::alias},
                                   {matrix, "gene", Role::gene},
                                   {matrix, "samples|sample", Role::samples},
                                   {matrix, "skip", Role::skip}};

constexpr std::string_view kUnused = "|-|_|skip|ignore";

std::string role_word(std::string_view item) {
  return lowered(trimmed(item.substr(0, item.find('='))));
}

std::optional<Role> role_named(std::string_view word, TableKind kind) {
  for (const RoleName& name : kRoleNames) {
    if (name.kind == kind && matches(name.words, word)) return name.role;
  }
  return std::nullopt;
}

std::string_view examples_for(TableKind kind) {
  if (kind == sets) return "gene and set (gene=symbol,set=3), genes (set,-,genes) or sets";
  if (kind == map) return "from, to and alias (from=2,to=symbol)";
  if (kind == matrix) return "gene, samples and skip (gene=symbol,samples=4)";
  return "source, target, weight and layer (source,target,-,weight or source=bait,target=prey,weight=cor)";
}

}  // namespace

bool has_role_of(std::string_view text, TableKind kind) {
  return std::ranges::any_of(
      split(text, ','), [&](std::string_view item) { return role_named(role_word(item), kind).has_value(); });
}

ColumnChoice ColumnChoice::parse(std::string_view text, TableKind kind) {
  const auto refuse = [&](std::string_view cause) {
    return InputError(
        fmt::format("‹columns› {}: {}; give roles in order, with - for an unused column, or by a column's "
                    "heading or number. This file's roles are {}",
                    shown(text), cause, examples_for(kind)));
  };
  ColumnChoice choice;
  choice.complete = !contains(text, "=");
  std::size_t number = 0;
  for (const std::string_view item : split(text, ',')) {
    ++number;
    const std::string word = role_word(item);
    if (choice.complete ? matches(kUnused, word) : item.empty()) continue;
    const std::optional<Role> role = role_named(word, kind);
    if (!role) throw refuse(shown(word) + " is not a role");
    const bool repeats = role == Role::from || role >= Role::alias;
    if (choice[*role] && !repeats) throw refuse(shown(word) + " is given twice");
    const std::string_view column = contains(item, "=") ? trimmed(item.substr(item.find('=') + 1)) : "";
    if (!choice.complete && column.empty()) throw refuse(shown(word) + " has no column");
    choice.columns.emplace(*role, choice.complete ? std::to_string(number) : std::string(column));
  }
  const bool has_source = choice[Role::source].has_value();
  if (has_source != choice[Role::target].has_value() || (kind == network && choice.complete && !has_source))
    throw refuse("an edge needs both a source and a target");
  return choice;
}

ColumnChoice ColumnChoice::of(const ColumnRoles& roles, std::string_view path, TableKind kind) {
  ColumnRoles own = roles;
  std::erase_if(own, [&](const ForFile<std::string>& given) {
    return given.file.empty() && !has_role_of(given.value, kind);
  });
  const ForFile<std::string>* given = setting_for(own, path);
  if (given == nullptr) return {};
  ColumnChoice choice = parse(given->value, kind);
  choice.for_all = given->file.empty();
  return choice;
}

std::optional<std::string> ColumnChoice::operator[](Role role) const {
  return columns.contains(role) ? std::optional(columns.lower_bound(role)->second) : std::nullopt;
}

void check_file(const std::string& file, const std::vector<std::string>& paths, std::string_view flag) {
  if (file.empty() ||
      std::ranges::any_of(paths, [&](const std::string& path) { return names_file(file, path); }))
    return;
  throw InputError(
      fmt::format("{} is for the file {}, but the files are {}", flag, shown(file), fmt::join(paths, ", ")));
}

std::string stem_of(std::string_view path) {
  if (path == "-") return "stdin";
  const std::filesystem::path name = std::filesystem::path(path).filename();
  return (lowered(name.extension().string()) == ".gz" ? name.stem().stem() : name.stem()).string();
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

void stratawalk::check_roles(const ColumnRoles& roles,
                             const std::map<TableKind, std::vector<std::string>>& paths) {
  for (const ForFile<std::string>& given : roles) {
    std::vector<std::string> all;
    std::vector<TableKind> kinds;
    for (const auto& entry : paths) {
      all.insert(all.end(), entry.second.begin(), entry.second.end());
      if (!entry.second.empty()) kinds.push_back(entry.first);
    }
    reading::check_file(given.file, all, "‹columns›");
    const auto is_meant = [&](TableKind kind) { return reading::has_role_of(given.value, kind); };
    if (given.file.empty() && !kinds.empty() && std::ranges::none_of(kinds, is_meant))
      reading::ColumnChoice::parse(given.value, kinds[0]);
  }
}

bool stratawalk::names_file(std::string_view name, std::string_view path) {
  const std::filesystem::path whole(path);
  return !name.empty() && (name == whole.filename().string() || name == reading::stem_of(path) ||
                           std::filesystem::path(name).lexically_normal() == whole.lexically_normal());
}
