#include "host/io/tables/map_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/io/text/table_head.hpp"

namespace stratawalk::reading {
namespace {

/// The rank of an alias that is no gene symbol: after all that are.
constexpr std::size_t kNoSymbol = 100;

constexpr std::string_view kSymbolHeadings =
    "preferredname|genename|externalgenename|hgncsymbol|mgisymbol|approvedsymbol|genesymbol|symbol|"
    "genenamesprimary";
constexpr std::string_view kGeneIdHeadings = "genestableid|ensemblgeneid";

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

// Each protein takes its gene's symbol, or else the one alias that the network knows. The aliases that the
// network or a seed list may use follow it, but for synonyms, which are often another gene's name.
MapFile read_string_aliases(TextInput& input, const KeySet& known) {
  struct Protein {
    std::string symbol;
    std::size_t rank = kNoSymbol;
    KeySet known_aliases;
    std::vector<std::string> identifiers;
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
    if (is_one_of(source, {"Ensembl_gene", "Ensembl_HGNC_entrez_id", "UniProt_AC"}))
      protein->identifiers.emplace_back(alias);
    if (!known.contains(identifier_key(alias)) || identifier_key(alias) == identifier_key(last_id)) return;
    const std::string kind = lowered(source);
    const bool synonym = contains(kind, "synonym") || contains(kind, "alias") || contains(kind, "prev");
    if (!synonym || rank < kNoSymbol) protein->known_aliases.emplace(alias);
  });

  MapFile map;
  for (auto& entry : proteins) {
    Protein& found = entry.second;
    if (found.symbol.empty() && found.known_aliases.size() == 1) found.symbol = *found.known_aliases.begin();
    if (found.symbol.empty() && !found.known_aliases.empty()) found.symbol = entry.first;
    if (!found.symbol.empty()) map.add(entry.first, found.symbol);
  }
  for (auto& entry : proteins) {
    Protein& found = entry.second;
    found.known_aliases.insert(found.identifiers.begin(), found.identifiers.end());
    for (const std::string& alias : found.known_aliases) {
      if (!found.symbol.empty() && !map.targets.contains(identifier_key(alias))) map.add(alias, found.symbol);
    }
  }
  return map;
}

Headings names_map_columns(std::span<const SavedRow> rows, std::size_t width) {
  const Header names = rows[0].fields;
  const bool named = !find_headings(names, fmt::format("{}|{}", kSymbolHeadings, kGeneIdHeadings)).empty();
  const bool from_to = find_headings(names, "from|to") == Columns{0, 1};
  return (named || from_to) && names.size() + 1 >= width ? Headings::surely : Headings::no;
}

struct MapLayout {
  Columns sources = {0};
  std::size_t target = 1;
  Columns aliases = {};
  bool has_symbols = false;  ///< The target's heading says so. Cells may then list several names.
  bool may_turn = false;     ///< Nothing says which way it goes.
};

// Descriptions and positions are no names. Of bare numbers only NCBI's are, since any others would pass for
// those.
Columns identifier_columns(const TableHead& head, const MapLayout& layout, const KeySet& known) {
  Columns columns;
  for (std::size_t at = head.row_names && counts_rows(head.data, 0) ? 1 : 0; at < head.column_count(); ++at) {
    if (at != layout.target && std::ranges::count(layout.aliases, at) == 0) columns.push_back(at);
  }
  if (columns.size() == 1) return columns;
  std::erase_if(columns, [&](std::size_t at) {
    const std::string word = plain_word(head.header.at(at));
    const ColumnValues values(head.data, at);
    if (values.usual_look >= Look::whole && values.usual_look != Look::missing)
      return !matches("*entrez*|ncbigene*|geneid|egid", word);
    if (matches("go*|*tax*|*group*|*family*|*pubmed*|*omim*|enzyme*|*homolog*|*ortholog*", word)) return true;
    const auto is_known = [&](std::string_view cell) { return known.contains(identifier_key(cell)); };
    return !matches(
               "*id|*ids|*idversion|*ensembl*|*entrez*|*uniprot*|*refseq*|*accession*|*symbol*|entry|from|"
               "orf|genename|*probe*|locustag",
               word) &&
           std::ranges::none_of(values.distinct, is_known);
  });
  return columns;
}

[[noreturn]] void ask_for_columns(const TableHead& head, const KeySet& known) {
  constexpr std::size_t kMostOffered = 8;
  const std::size_t count = std::min(head.column_count(), kMostOffered);
  std::vector<Reading> all, likely;
  for (std::size_t from = 0; from < count; ++from) {
    const ColumnValues values(head.data, from);
    const bool has_known = std::ranges::any_of(
        values.distinct, [&](std::string_view cell) { return known.contains(identifier_key(cell)); });
    for (std::size_t to = 0; to < count; ++to) {
      if (to == from) continue;
      all.push_back({fmt::format("from={},to={}", from + 1, to + 1),
                     fmt::format("{} to {}", head.name_of(from), head.name_of(to))});
      if (has_known) likely.push_back(all.back());
    }
  }
  head.ask("cannot tell which column has the old names and which the new", likely.empty() ? all : likely);
}

MapLayout lay_out_map(const TableHead& head, const KeySet& known) {
  if (head.width < 2) head.input.fail("a map needs two columns: a name, and what to call it instead");
  MapLayout layout{head.columns(Role::from), 0, head.columns(Role::alias)};
  Columns symbols =
      find_headings(head.header.fields, head.format() == "UniProt" ? "genenames*" : kSymbolHeadings);
  // To Bioconductor, a `GENENAME` is a description.
  if (head.dialect == nullptr)
    std::erase_if(symbols,
                  [&](std::size_t at) { return ColumnValues(head.data, at).usual_look == Look::phrase; });
  // Beside `symbol`, another column of symbols has the new ones, unless it says that it has the old.
  const bool has_new_symbols = head.column_count() == 2 && symbols == Columns{0} &&
                               find_headings(head.header.fields, kAliasHeadings).empty() &&
                               matches("new*|human*|current*|updated*|*ortholog*|*homolog*|*genename|*symbol",
                                       plain_word(head.header.at(1))) &&
                               !matches("old*|prev*", plain_word(head.header.at(1)));
  Columns targets = head.columns(Role::to);
  if (targets.empty() && (has_new_symbols || find_headings(head.header.fields, "from|to") == Columns{0, 1}))
    return {.may_turn = head.column_count() == 2};
  if (targets.empty())
    targets = symbols.empty() ? find_headings(head.header.fields, kGeneIdHeadings) : symbols;
  if (!targets.empty()) {
    layout.target = targets[0];
    layout.has_symbols = std::ranges::count(symbols, layout.target) > 0;
    if (!layout.sources.empty()) return layout;
    if (layout.aliases.empty()) layout.aliases = find_headings(head.header.fields, kAliasHeadings);
    layout.sources = identifier_columns(head, layout, known);
    if (!layout.sources.empty() || !layout.aliases.empty()) return layout;
  }
  const std::size_t first = head.row_names && head.column_count() > 2 ? 1 : 0;
  if (head.column_count() > first + 2) ask_for_columns(head, known);
  return {.sources = {first}, .target = first + 1, .may_turn = true};
}

// NCBI writes `Ensembl:ENSG00000141510|HGNC:HGNC:11998`, and HGNC lists with bars or commas.
template <class Visit>
void for_each_name(std::string_view cell, const KeySet& known, const Visit& visit) {
  if (is_missing(cell)) return;
  if (cell.find_first_of("|;,:") == std::string_view::npos || known.contains(std::string(cell)))
    return visit(cell);
  for (std::string_view name : split(cell, contains(cell, "|") ? '|' : contains(cell, ";") ? ';' : ',')) {
    name = trimmed(name);
    if (name.starts_with("Ensembl:") || name.starts_with("HGNC:HGNC:") || name.starts_with("MGI:MGI:"))
      name.remove_prefix(name.find(':') + 1);
    if (!is_missing(name)) visit(name);
  }
}

MapFile read_columns(TextInput& input, const TableHead& head, const KeySet& known) {
  const MapLayout layout = lay_out_map(head, known);
  const bool has_spaced_lists = head.dialect != nullptr && head.dialect->list == ' ';
  MapFile map, aliases, reverse;
  bool source_known = false, target_known = false;
  for_each_row(input, head.syntax, [&](Fields fields, std::uint64_t line) {
    std::string_view target = field_at(fields, layout.target);
    // UniProt lists a gene's names with spaces, its symbol first.
    if (has_spaced_lists) target = target.substr(0, target.find_first_of(" ;"));
    if (line < head.data[0].line || head.leaves_out(fields) || is_missing(target) ||
        target.ends_with("~withdrawn"))
      return;
    if (const char* problem = name_problem(target))
      input.fail(line, fmt::format("the name {} {}", shown(target), problem));
    if (layout.may_turn && fields.size() > layout.target + 1 && !map.example.empty())
      input.fail(line, "more than two fields; quote a name that holds the separator");
    if (layout.has_symbols) map.targets.insert(identifier_key(target));
    for (const std::size_t column : layout.aliases) {
      for_each_name(field_at(fields, column), known, [&](std::string_view alias) {
        for (const std::string_view one : has_spaced_lists ? split(alias, ' ') : std::vector{alias}) {
          if (!parse_count(one)) aliases.add(one, target);
        }
      });
    }
    for (const std::size_t column : layout.sources) {
      const std::string_view source = field_at(fields, column);
      if (!layout.may_turn)
        for_each_name(source, known, [&](std::string_view name) { map.add(name, target); });
      if (!layout.may_turn || is_missing(source)) continue;
      map.add(source, target);
      if (source_known) continue;
      source_known = known.contains(identifier_key(source));
      target_known |= known.contains(identifier_key(target));
      if (name_problem(source) == nullptr) reverse.add(target, source);
    }
  });
  // An identifier outranks an alias, and a current symbol is never another gene's old name.
  map.target_of.merge(aliases.target_of);
  map.targets.merge(aliases.targets);
  if (map.example.empty()) map.example = aliases.example;
  if (layout.has_symbols || !layout.aliases.empty())
    std::erase_if(map.target_of, [&](const auto& entry) { return map.targets.contains(entry.first); });
  // Names are not turned into accession numbers unasked.
  const auto is_accession = [](const auto& entry) {
    return entry.first.starts_with("ENS") || parse_count(entry.first);
  };
  reverse.reversed =
      !source_known && target_known &&
      2 * static_cast<std::size_t>(std::ranges::count_if(map.target_of, is_accession)) < map.target_of.size();
  std::vector<std::string> from;
  for (const Columns* columns : {&layout.sources, &layout.aliases}) {
    for (const std::size_t column : *columns) from.push_back(head.name_of(column));
  }
  map.how = fmt::format(", from {} to {}", fmt::join(from, " and "), head.name_of(layout.target));
  return reverse.reversed ? std::move(reverse) : std::move(map);
}

}  // namespace

std::string identifier_key(std::string_view name) {
  std::string_view key = name;
  const std::size_t dot = key.find('.');
  if (dot == std::string_view::npos) return std::string(name);
  if (parse_count(key.substr(0, dot))) key.remove_prefix(dot + 1);
  if (key == "0") return std::string(name.substr(0, dot));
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

MapFile read_map_file(const std::string& path, const ColumnRoles& roles, const KeySet& known) {
  TextInput input(path);
  const TableHead head(input,
                       {TableKind::map, names_map_columns, ColumnChoice::of(roles, path, TableKind::map)});
  if (head.data.empty()) input.fail("the map has no rows; check the step that wrote it");
  const bool of_string = head.format() == "STRING's aliases" && head.clues.choice.columns.empty();
  MapFile map = of_string ? read_string_aliases(input, known) : read_columns(input, head, known);
  map.name = display_name(path);
  map.how.insert(0, head.format());
  return map;
}

}  // namespace stratawalk::reading
