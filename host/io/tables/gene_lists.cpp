// Sets from several files, and plain lists of genes.
#include <filesystem>
#include <set>

#include "host/core/words.hpp"
#include "host/io/tables/tool_output.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {

std::vector<NamedSet> read_set_files(
    const std::vector<std::string>& paths, const Network* network,
    const std::function<void(const std::string&, const std::vector<NamedSet>&)>& on_file) {
  std::vector<NamedSet> all;
  for (const std::string& path : paths) {
    std::vector<NamedSet> sets = network != nullptr ? read_sets(path, *network) : read_sets(path);
    if (on_file) on_file(path, sets);
    for (NamedSet& set : sets) {
      if (paths.size() > 1) set.name = std::filesystem::path(path).stem().string() + ":" + set.name;
      all.push_back(std::move(set));
    }
  }
  return all;
}

std::vector<std::string> read_gene_list(const std::string& path, const std::vector<NamedSet>& sets) {
  std::set<std::string> known;
  for (const NamedSet& set : sets) known.insert(set.members.begin(), set.members.end());
  std::set<std::string> names;
  for (const NamedSet& set : read_seeds(path, make_network({known.begin(), known.end()}, {}))) {
    names.insert(set.members.begin(), set.members.end());
  }
  return {names.begin(), names.end()};
}

std::vector<NamedSet> read_communities(const std::string& path, const Network* network) {
  std::vector<NamedSet> found = reading::read_every_level(path, network);
  const auto is_one_name = [](const NamedSet& set) {
    return set.members.size() == 1 && set.name.starts_with("line ");
  };
  if (!std::ranges::all_of(found, is_one_name)) return found;
  NamedSet list{std::filesystem::path(path).stem(), {}};
  for (const NamedSet& set : found) list.members.push_back(set.members[0]);
  const std::set<std::string> headings{"gene", "genes", "symbol", "gene_symbol", "node", "name", "id", "x"};
  const bool is_node = network != nullptr && network->find_node(list.members[0]);
  if (!is_node && headings.contains(lowered(list.members[0]))) list.members.erase(list.members.begin());
  return {list};
}

}  // namespace stratawalk
