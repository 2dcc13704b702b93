#include "host/coexpress/gene_names.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/tables/map_file.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/name_map.hpp"

namespace stratawalk::coexpression {
namespace {

using namespace reading;

// One date can stand for two genes, so such rows are nobody's.
void forget_dates(std::vector<std::string>& names, CoexpressResult& result) {
  const auto first = std::ranges::find_if(names, is_date);
  if (first == names.end()) return;
  result.warnings.push_back(
      fmt::format("left out {} that a spreadsheet turned into dates, such as {}; restore the gene symbols",
                  counted(std::ranges::count_if(names, is_date), "name"), shown(*first)));
  std::ranges::replace_if(names, is_date, "");
}

void drop_versions(std::vector<std::string>& names, CoexpressResult& result) {
  std::size_t versioned = 0;
  for (std::string& name : names) {
    if (!name.starts_with("ENS") || name.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.") <
                                        std::min(name.size(), name.find("_PAR_Y")))
      continue;
    std::string key = identifier_key(name);
    versioned += key != name ? 1 : 0;
    name = std::move(key);
  }
  if (versioned > 0)
    result.notes.push_back(
        fmt::format("dropped the version of {}", counted(versioned, "Ensembl identifier")));
}

void map_names(std::vector<std::string>& names, const CoexpressOptions& options, CoexpressResult& result) {
  std::vector<std::string> distinct = names;
  std::erase(distinct, "");
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  if (distinct.empty()) return;
  std::vector<std::string> mapped = distinct;
  const MapReport counts =
      NameMap(options.maps, options.map_columns, distinct).rename_all(mapped, result.warnings);
  for (std::string& name : names) {
    if (!name.empty()) name = mapped[std::ranges::lower_bound(distinct, name) - distinct.begin()];
  }
  result.notes.push_back(
      fmt::format("renamed {}", counted(counts.renamed, "gene")) +
      (counts.unmapped == 0
           ? ""
           : fmt::format("; {} that the map lacks or gives several names keep theirs, such as {}",
                         counts.unmapped, shown(counts.unmapped_examples[0]))));
}

}  // namespace

void rename_genes(std::vector<std::string>& names, const CoexpressOptions& options, CoexpressResult& result) {
  for (const std::string& name : names) {
    const char* problem = name.empty() ? nullptr : name_problem(name);
    if (problem != nullptr) throw InputError(fmt::format("the gene name {} {}", shown(name), problem));
  }
  drop_versions(names, result);
  if (!options.maps.empty()) map_names(names, options, result);
  forget_dates(names, result);
}

}  // namespace stratawalk::coexpression
