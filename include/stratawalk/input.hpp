// What every kind of table is read from.
#pragma once

#include <concepts>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/choices.hpp"

namespace stratawalk {

/// A file, standard input (`-`), or a table that a program holds.
struct Input {
  template <std::convertible_to<std::filesystem::path> Path>
  Input(const Path& file) : path(std::filesystem::path(file).string()) {}
  /// `table` has tabs between its fields and a header in its first line. Messages call it `name`.
  Input(std::string name, std::string table) : path(std::move(name)), text(std::move(table)) {}

  std::string path;
  std::optional<std::string> text;
};

/// A setting for the files that `file` names (see `names_file`), or for all where it is empty.
/// One for a file overrides one for all.
template <class Value>
struct ForFile {
  std::string file;
  Value value;
};

/// Whether `name` is the path, its last part, or that without extensions.
bool names_file(std::string_view name, std::string_view path);

/// Roles by position (`source,target,-,layer`), or by a column's heading or number (`gene=symbol,set=3`).
/// Roles for all files go to those of the kind that has such roles.
using ColumnRoles = std::vector<ForFile<std::string>>;

/// What a table lists. `automatic` stands for whatever `kind_of` finds.
enum class TableKind { automatic, network, sets, map, matrix, samples };

inline Choices<TableKind> choices_of(TableKind) {
  return {{"auto", TableKind::automatic},
          {"network", TableKind::network},
          {"sets", TableKind::sets},
          {"map", TableKind::map},
          {"matrix", TableKind::matrix}};
}

/// Refuses roles that are for none of a run's files, which are given by their kind.
void check_roles(const ColumnRoles& roles, const std::map<TableKind, std::vector<std::string>>& paths);

}  // namespace stratawalk
