// The roles that the user, or a dialect, gives to a table's columns.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "stratawalk/input.hpp"

namespace stratawalk::reading {

/// `genes` and `samples` stand for a column and all to its right, and `sets` for a set in every column.
enum class Role {
  source,
  target,
  weight,
  layer,
  set,
  gene,
  genes,
  sets,
  level,
  from,
  to,
  alias,
  samples,
  skip
};

inline constexpr std::string_view kNoColumn = "-";

struct ColumnChoice {
  /// Each is a column's heading, its number from 1, or `kNoColumn`.
  std::multimap<Role, std::string> columns;
  /// Columns without a role are unused. Otherwise, the roles left out are found as usual.
  bool complete = false;
  /// It was given for all files, and so may not have been meant for this one.
  bool for_all = false;

  static ColumnChoice parse(std::string_view text, TableKind kind);
  /// The one among `roles` that applies to this file.
  static ColumnChoice of(const ColumnRoles& roles, std::string_view path, TableKind kind);
  std::optional<std::string> operator[](Role role) const;
};

/// Whether a value of --columns names a role that this kind of table has.
bool has_role_of(std::string_view text, TableKind kind);

/// The last setting for this very file, or else the last for all.
template <class Value>
const ForFile<Value>* setting_for(const std::vector<ForFile<Value>>& settings, std::string_view path) {
  const ForFile<Value>* found = nullptr;
  for (const ForFile<Value>& setting : settings) {
    if (setting.file.empty() ? found == nullptr || found->file.empty() : names_file(setting.file, path))
      found = &setting;
  }
  return found;
}

/// Refuses a setting for a file that is not among `paths`.
void check_file(const std::string& file, const std::vector<std::string>& paths, std::string_view flag);

/// A file's name without its folder and extensions.
std::string stem_of(std::string_view path);

/// The column that `name` stands for: by its heading, in any letter case and punctuation, or by its number.
std::optional<std::size_t> find_column(std::span<const std::string> header, std::string_view name);

}  // namespace stratawalk::reading
