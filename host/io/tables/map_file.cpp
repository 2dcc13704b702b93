#include "host/io/tables/map_file.hpp"

#include <fmt/format.h>

#include "host/io/text/column_choice.hpp"
#include "host/io/text/rows.hpp"

namespace stratawalk::reading {
namespace {

/// The rank of an alias that is no gene symbol: after all that are.
constexpr std::size_t kNoSymbol = 100;

void check_target(const TextInput& input, std::string_view target, std::uint64_t line) {
  if (const char* problem = name_problem(target)) {
    input.fail(line, fmt::format("the name {} {}", shown(target), problem));
  }
}

// How good a source of STRING's aliases is at giving the gene's symbol; lower is better.
std::size_t symbol_rank(std::string_view source) {
  std::size_t rank = 0;
  for (const std::string_view best :
       {"Ensembl_HGNC_symbol", "BioMart_HUGO", "Ensembl_HGNC", "Ensembl_MGI", "Ensembl_RGD",
        "UniProt_GN_Name", "Ensembl_UniProt_GN", "Ensembl_EntrezGene"}) {
    ++rank;
    for (std::size_t at = source.find(best); at != std::string_view::npos; at = source.find(best, at + 1)) {
      if (at + best.size() == source.size() || source[at + best.size()] == ' ') return rank;
    }
  }
  return kNoSymbol;
}

// Each protein takes its gene's symbol, or else the one alias that the network knows. Its other aliases
// follow it, but for synonyms, which are often another gene's name.
MapFile read_string_aliases(TextInput& input, const KeySet& known) {
  struct Protein {
    std::string symbol;
    std::size_t rank = kNoSymbol;
    KeySet known_aliases;
  };
  std::unordered_map<std::string, Protein> proteins;
  std::string last_id;
  Protein* protein = nullptr;
  for_each_row(input, {'\t', false}, [&](Fields fields, std::uint64_t) {
    const std::string_view alias = field_at(fields, 1);
    if (name_problem(alias) != nullptr || name_problem(fields[0]) != nullptr) return;
    if (fields[0] != last_id) protein = &proteins[last_id = fields[0]];
    const std::string_view source = field_at(fields, 2);
    const std::size_t rank = parse_count(alias) ? kNoSymbol : symbol_rank(source);
    if (rank < protein->rank || (rank == protein->rank && alias < protein->symbol)) {
      protein->symbol = alias;
      protein->rank = rank;
    }
    if (!known.contains(identifier_key(alias)) || identifier_key(alias) == identifier_key(last_id)) return;
    const std::string kind = lowered(source);
    const bool synonym = contains(kind, "synonym") || contains(kind, "alias") || contains(kind, "prev");
    if (!synonym || rank < kNoSymbol) protein->known_aliases.emplace(alias);
  });

  MapFile map;
  for (auto& entry : proteins) {
    Protein& found = entry.second;
    if (found.symbol.empty())
      found.symbol = found.known_aliases.size() == 1 ? *found.known_aliases.begin() : entry.first;
    map.add(entry.first, found.symbol);
  }
  for (const auto& entry : proteins) {
    for (const std::string& alias : entry.second.known_aliases) {
      if (!map.targets.contains(identifier_key(alias))) map.add(alias, entry.second.symbol);
    }
  }
  return map;
}

std::optional<std::size_t> first_column(const SavedRow& header,
                                        std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (const std::optional<std::size_t> column = find_column(header.fields, name)) return column;
  }
  return std::nullopt;
}

// Not descriptions, positions or lengths, whose numbers would pass for Entrez ids.
bool holds_identifiers(std::string_view heading) {
  const std::string word = plain_word(heading);
  if (contains(word, "synonym") || contains(word, "alias") || contains(word, "tax") || word.starts_with("go"))
    return false;
  return word.ends_with("id") || word.ends_with("idversion") ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"ensembl", "entrez", "uniprot", "refseq",
                                                                     "accession", "symbol"},
                             [&](std::string_view part) { return contains(word, part); }) ||
         is_one_of(word, {"entry", "from", "orf", "genename"});
}

struct Columns {
  std::vector<std::size_t> sources = {0};
  std::size_t target = 1;
  std::uint64_t header_line = 0;
  bool by_heading = false;
};

Columns plan_columns(const TextInput& input, Dialect dialect) {
  constexpr std::size_t kSampleRows = 100;
  const std::vector<SavedRow> rows = first_rows(input.head(), dialect, kSampleRows);
  const std::size_t width = usual_width(rows);
  if (width < 2) input.fail("a map needs two columns: a name, and what to call it instead");
  for (const SavedRow& row : std::span(rows).first(std::min<std::size_t>(rows.size(), 10))) {
    if (row.fields.size() < width) continue;
    Columns columns;
    const std::optional<std::size_t> symbol =
        first_column(row, {"preferred_name", "Gene name", "external_gene_name", "HGNC symbol", "MGI symbol",
                           "Approved symbol", "gene_symbol", "symbol", "Gene Names (primary)"});
    const std::optional<std::size_t> gene = first_column(row, {"Gene stable ID", "ensembl_gene_id"});
    if (symbol || gene) {
      columns = {{}, symbol ? *symbol : *gene, row.line, true};
      const std::size_t first = row.at(0).empty() ? 1 : 0;
      for (std::size_t column = first; column < row.fields.size(); ++column) {
        if (column != columns.target &&
            (row.fields.size() == first + 2 || holds_identifiers(row.at(column)))) {
          columns.sources.push_back(column);
        }
      }
      if (!columns.sources.empty()) return columns;
    }
    if (width == 3 && row.at(0).empty()) return {{1}, 2, row.line};
  }
  if (width > 2) {
    input.fail(rows[0].line,
               fmt::format("cannot tell which of {} columns to map; keep two (a name, and what to "
                           "call it instead), or head the new names \"symbol\"",
                           width));
  }
  return {};
}

}  // namespace

std::string identifier_key(std::string_view name) {
  std::string_view key = name;
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos) return std::string(name);
  if (parse_count(key.substr(0, dot))) key.remove_prefix(dot + 1);
  const bool ensembl = key.starts_with("ENS") && key.size() > 10 && is_digit(key[10]);
  const bool refseq =
      key.size() > 3 && is_one_of(key.substr(0, 3), {"NM_", "NP_", "NR_", "XM_", "XP_", "XR_"});
  return std::string(ensembl || refseq ? key.substr(0, key.find('.')) : name);
}

void MapFile::add(std::string_view source, std::string_view target) {
  if (example.empty()) example = source;
  std::string target_key = identifier_key(target);
  const auto entry = target_of.try_emplace(identifier_key(source), target);
  std::string& known = entry.first->second;
  if (!entry.second && known != target) known = identifier_key(known) == target_key ? target_key : "";
  targets.insert(std::move(target_key));
}

MapFile read_map_file(const std::string& path, const KeySet& known) {
  TextInput input(path);
  std::string_view top = input.head().text();
  const std::string heading = plain_word(take_line(top));
  if (heading.starts_with("stringproteinidalias")) return read_string_aliases(input, known);

  // STRING's header starts with #, and its annotations hold stray quotes.
  const bool string_info = heading.starts_with("stringproteinidpreferredname");
  const Dialect dialect{detect_separator(input.head()), !string_info, !string_info};
  const Columns columns = plan_columns(input, dialect);
  MapFile map;
  MapFile reverse;
  bool source_known = false;
  bool target_known = false;
  for_each_row(input, dialect, [&](Fields fields, std::uint64_t line) {
    const std::string_view target = field_at(fields, columns.target);
    if (line <= columns.header_line || is_missing(target)) return;
    check_target(input, target, line);
    if (!columns.by_heading && fields.size() > columns.target + 1 && !map.example.empty()) {
      input.fail(line, "more than two fields; quote a name that holds the separator");
    }
    for (const std::size_t column : columns.sources) {
      const std::string_view source = field_at(fields, column);
      if (is_missing(source)) continue;
      map.add(source, target);
      if (columns.by_heading || source_known) continue;
      source_known = known.contains(identifier_key(source));
      target_known |= known.contains(identifier_key(target));
      if (name_problem(source) == nullptr) reverse.add(target, source);
    }
  });
  // Names are not turned into accession numbers unasked.
  const auto is_accession = [](const auto& entry) {
    return entry.first.starts_with("ENS") || parse_count(entry.first);
  };
  reverse.reversed =
      !source_known && target_known &&
      2 * static_cast<std::size_t>(std::ranges::count_if(map.target_of, is_accession)) < map.target_of.size();
  return reverse.reversed ? std::move(reverse) : std::move(map);
}

}  // namespace stratawalk::reading
