#include "host/coexpress/gene_names.hpp"

#include <fmt/format.h>

#include "host/core/words.hpp"
#include "host/io/tables/map_file.hpp"
#include "host/io/tables/name_map.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::coexpression {
namespace {

using namespace reading;

// As Excel rewrites SEPT7 and MARCH1: 7-Sep, Mar-01.
bool is_date(std::string_view name) {
  const std::size_t dash = name.find('-');
  if (dash == std::string_view::npos || name.size() > 6) return false;
  const auto is_month_and_day = [](std::string_view month, std::string_view day) {
    return is_one_of(month, {"Feb", "Mar", "Apr", "Sep", "Oct", "Nov", "Dec"}) && parse_count(day);
  };
  return is_month_and_day(name.substr(0, dash), name.substr(dash + 1)) ||
         is_month_and_day(name.substr(dash + 1), name.substr(0, dash));
}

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

void map_names(std::vector<std::string>& names, const std::vector<std::string>& maps,
               CoexpressResult& result) {
  std::vector<std::string> distinct = names;
  std::erase(distinct, "");
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  if (distinct.empty()) return;
  std::vector<std::string> mapped = distinct;
  ReadReport report;
  apply_maps(maps, mapped, report);
  for (std::string& name : names) {
    if (!name.empty()) name = mapped[std::ranges::lower_bound(distinct, name) - distinct.begin()];
  }
  const MapReport& counts = *report.map;
  result.notes.push_back(
      fmt::format("renamed {}", counted(counts.renamed, "gene")) +
      (counts.unmapped == 0
           ? ""
           : fmt::format("; {} that the map lacks or gives several names keep theirs, such as {}",
                         counts.unmapped, shown(counts.unmapped_examples[0]))));
  result.warnings.insert(result.warnings.end(), report.warnings.begin(), report.warnings.end());
}

}  // namespace

void rename_genes(std::vector<std::string>& names, const std::vector<std::string>& maps,
                  CoexpressResult& result) {
  for (const std::string& name : names) {
    const char* problem = name.empty() ? nullptr : name_problem(name);
    if (problem != nullptr) throw InputError(fmt::format("the gene name {} {}", shown(name), problem));
  }
  drop_versions(names, result);
  if (!maps.empty()) map_names(names, maps, result);
  forget_dates(names, result);
}

}  // namespace stratawalk::coexpression
