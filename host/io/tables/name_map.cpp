#include "stratawalk/name_map.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/tables/map_file.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

using namespace reading;

struct Outcome {
  bool is_target = false;
  bool ambiguous = false;
};

Outcome follow(std::string& name, const std::vector<std::shared_ptr<const MapFile>>& maps,
               std::vector<bool>& useful) {
  Outcome outcome;
  std::vector<bool> used(maps.size());
  for (std::size_t next = 0; next < maps.size();) {
    const std::size_t m = next++;
    if (used[m]) continue;
    const std::string key = identifier_key(name);
    const auto entry = maps[m]->target_of.find(key);
    const bool is_source = entry != maps[m]->target_of.end();
    if (!is_source && !maps[m]->targets.contains(key)) continue;
    useful[m] = true;
    if (is_source && entry->second.empty()) {
      outcome.ambiguous = true;
      continue;
    }
    outcome.is_target = true;
    if (!is_source) continue;
    name = entry->second;
    used[m] = true;
    next = 0;  // An earlier map may know the new name.
  }
  return outcome;
}

// ENSG00000141510.18 and ENSG00000141510 are one gene. A version that differs from no other name's stays.
void join_versions(std::vector<std::string>& names) {
  std::unordered_map<std::string, std::string> spelling;
  for (const std::string& name : names) {
    const auto entry = spelling.try_emplace(identifier_key(name), name);
    if (entry.first->second != name) entry.first->second = entry.first->first;
  }
  for (std::string& name : names) name = spelling[identifier_key(name)];
}

}  // namespace

NameMap::NameMap(const std::vector<std::string>& paths, const ColumnRoles& columns,
                 std::span<const std::string> names) {
  KeySet known;
  for (const std::string& name : names) known.insert(identifier_key(name));
  for (const std::string& path : paths) {
    files_.push_back(std::make_shared<MapFile>(read_map_file(path, columns, known)));
    if (&path != &paths.back()) known.insert(files_.back()->targets.begin(), files_.back()->targets.end());
  }
}

NameMap::NameMap(const std::map<std::string, std::string>& entries) {
  const auto file = std::make_shared<MapFile>();
  file->target_of.insert(entries.begin(), entries.end());
  if (!entries.empty()) files_.push_back(file);
}

std::string NameMap::operator()(std::string name) const {
  std::vector<bool> useful(files_.size());
  follow(name, files_, useful);
  return name;
}

std::map<std::string, std::string> NameMap::entries() const {
  std::map<std::string, std::string> all;
  for (const auto& file : files_) {
    for (const auto& entry : file->target_of) {
      if (!entry.second.empty()) all[entry.first] = (*this)(entry.first);
    }
  }
  return all;
}

std::string NameMap::describe() const {
  const MapFile& file = *files_.at(0);
  const auto ambiguous =
      std::ranges::count_if(file.target_of, [](const auto& entry) { return entry.second.empty(); });
  return fmt::format("a map of {} to {} ({}); {} with several targets",
                     counted(file.target_of.size(), "name"), file.targets.size(), file.how, ambiguous);
}

MapReport NameMap::rename_all(std::vector<std::string>& names, std::vector<std::string>& warnings) const {
  const std::vector<std::string> originals = names;
  std::vector<bool> useful(files_.size());
  MapReport counts;
  for (std::string& name : names) {
    const Outcome outcome = follow(name, files_, useful);
    if (outcome.is_target) continue;
    ++counts.unmapped;
    counts.ambiguous += outcome.ambiguous ? 1 : 0;
    counts.unmapped_examples.push_back(name);
  }
  for (std::size_t m = 0; m < files_.size() && !names.empty(); ++m) {
    if (files_[m]->reversed)
      warnings.push_back(
          files_[m]->name +
          ": only its second column has the network's names, so it was read from right to left");
    if (useful[m]) continue;
    throw InputError(
        fmt::format("the map {} has none of the network's names: it has {} where the network has {}; "
                    "use a map for this kind of identifier and this organism",
                    files_[m]->name, shown(files_[m]->example), shown(std::ranges::min(originals))));
  }
  join_versions(names);
  for (std::size_t i = 0; i < names.size(); ++i) counts.renamed += names[i] != originals[i] ? 1 : 0;
  constexpr std::size_t kExamples = 3;
  std::ranges::sort(counts.unmapped_examples);
  counts.unmapped_examples.resize(std::min(counts.unmapped_examples.size(), kExamples));
  return counts;
}

}  // namespace stratawalk
