// Tables that give genes other names.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/input.hpp"

namespace stratawalk {

namespace reading {
struct MapFile;
}

/// Counts of distinct names.
struct MapReport {
  std::uint64_t renamed = 0;
  std::uint64_t merged = 0;     ///< Names that became one with another of the same file.
  std::uint64_t unmapped = 0;   ///< Neither a source nor a target of any map; they keep their names.
  std::uint64_t ambiguous = 0;  ///< Of the unmapped, those with several targets.
  std::vector<std::string> unmapped_examples;
};

/// Maps chain, in any order, each at most once a name. Copies share their tables.
class NameMap {
 public:
  NameMap() = default;
  /// `names` are those that it is chiefly for. They tell which columns to read, and which way.
  NameMap(const std::vector<std::string>& paths, const ColumnRoles& columns,
          std::span<const std::string> names = {});
  /// From `entries()`.
  explicit NameMap(const std::map<std::string, std::string>& entries);

  bool empty() const { return files_.empty(); }
  /// Its new name, or its own where it has none or several.
  std::string operator()(std::string name) const;
  /// Renames distinct names, and refuses a map that has none of them. Leaves `merged` to the caller.
  MapReport rename_all(std::vector<std::string>& names, std::vector<std::string>& warnings) const;
  /// Every name that changes, with what it becomes.
  std::map<std::string, std::string> entries() const;
  /// For people: how the first file was read.
  std::string describe() const;

 private:
  std::vector<std::shared_ptr<const reading::MapFile>> files_;
};

}  // namespace stratawalk
