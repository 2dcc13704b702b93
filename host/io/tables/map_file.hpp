// The kinds of table that --map reads.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "stratawalk/input.hpp"

namespace stratawalk::reading {

using KeySet = std::unordered_set<std::string>;

/// The form in which identifiers are compared: Ensembl's and RefSeq's lose their version, and STRING's
/// taxon before them. A number loses the `.0` that pandas gives it in a column with gaps.
std::string identifier_key(std::string_view name);

struct MapFile {
  /// By `identifier_key`. A source with several targets has an empty one.
  std::unordered_map<std::string, std::string> target_of;
  KeySet targets;
  std::string name;     ///< Of the file, for messages.
  std::string how;      ///< It was read.
  std::string example;  ///< A source, for messages.
  bool reversed = false;

  void add(std::string_view source, std::string_view target);
};

/// `known` holds the keys of the names that the map may meet.
MapFile read_map_file(const std::string& path, const ColumnRoles& roles, const KeySet& known);

}  // namespace stratawalk::reading
