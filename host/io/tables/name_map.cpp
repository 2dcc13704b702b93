#include "host/io/tables/name_map.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/tables/map_file.hpp"
#include "host/io/text/byte_source.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::reading {
namespace {

struct Outcome {
  bool is_target = false;
  bool ambiguous = false;
};

Outcome follow(std::string& name, const std::vector<MapFile>& maps, std::vector<bool>& useful) {
  Outcome outcome;
  std::vector<bool> used(maps.size());
  for (std::size_t next = 0; next < maps.size();) {
    const std::size_t m = next++;
    if (used[m]) continue;
    const std::string key = identifier_key(name);
    const auto entry = maps[m].target_of.find(key);
    const bool is_source = entry != maps[m].target_of.end();
    if (!is_source && !maps[m].targets.contains(key)) continue;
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

void apply_maps(const std::vector<std::string>& paths, std::vector<std::string>& names, ReadReport& report) {
  KeySet known;
  for (const std::string& name : names) known.insert(identifier_key(name));
  std::vector<MapFile> maps;
  for (const std::string& path : paths) {
    maps.push_back(read_map_file(path, known));
    if (maps.back().reversed) {
      report.warnings.push_back(
          fmt::format("{}: only its second column has the network's names, so it was read "
                      "from right to left",
                      display_name(path)));
    }
    known.insert(maps.back().targets.begin(), maps.back().targets.end());
  }

  const std::vector<std::string> originals = names;
  std::vector<bool> useful(maps.size());
  MapReport& counts = report.map.emplace();
  for (std::string& name : names) {
    const Outcome outcome = follow(name, maps, useful);
    if (outcome.is_target) continue;
    ++counts.unmapped;
    counts.ambiguous += outcome.ambiguous ? 1 : 0;
    counts.unmapped_examples.push_back(name);
  }
  for (std::size_t m = 0; m < maps.size(); ++m) {
    if (useful[m]) continue;
    throw InputError(
        fmt::format("the map {} has none of the network's names: it has {} where the network has {}; "
                    "use a map for this kind of identifier and this organism",
                    display_name(paths[m]), shown(maps[m].example), shown(std::ranges::min(originals))));
  }
  join_versions(names);
  for (std::size_t i = 0; i < names.size(); ++i) counts.renamed += names[i] != originals[i] ? 1 : 0;
  constexpr std::size_t kExamples = 3;
  std::ranges::sort(counts.unmapped_examples);
  counts.unmapped_examples.resize(std::min(counts.unmapped_examples.size(), kExamples));
}

}  // namespace stratawalk::reading
