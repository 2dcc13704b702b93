#include "host/io/text/column_names.hpp"

#include <vector>

#include "host/core/words.hpp"

namespace stratawalk::reading {
namespace {

using Words = std::vector<std::string>;

Words plain_words(Header header) {
  constexpr std::size_t kMostSearched = 200;
  Words words;
  for (const std::string& name : header.first(std::min(header.size(), kMostSearched))) {
    words.push_back(plain_word(name));
  }
  return words;
}

std::optional<std::size_t> first_of(const Words& words, std::initializer_list<std::string_view> wanted) {
  for (const std::string_view word : wanted) {
    if (const auto found = std::ranges::find(words, word); found != words.end()) return found - words.begin();
  }
  return std::nullopt;
}

std::optional<ColumnPair> pair_named(const Words& words, std::string_view source, std::string_view target) {
  const std::optional<std::size_t> first = first_of(words, {source});
  const std::optional<std::size_t> second = first ? first_of(words, {target}) : std::nullopt;
  return second ? std::optional(ColumnPair(*first, *second)) : std::nullopt;
}

std::optional<ColumnPair> twins(const Words& words, const std::string& stem, const std::string& tail = "") {
  const std::optional<ColumnPair> numbered = pair_named(words, stem + '1' + tail, stem + '2' + tail);
  return numbered ? numbered : pair_named(words, stem + 'a' + tail, stem + 'b' + tail);
}

}  // namespace

std::optional<ColumnPair> node_columns(Header header) {
  const Words words = plain_words(header);
  // Gene symbols come before identifiers, since symbols are what other layers and seed lists use.
  for (const char* stem : {"officialsymbolinteractor", "preferredname", "genesymbol", "symbol", "genename"}) {
    if (const auto pair = twins(words, stem)) return pair;
  }
  for (const char* tail : {"genesymbol", "symbol", "", "node", "gene", "name", "protein", "id", "nodeid"}) {
    for (const auto& ends :
         {std::pair("source", "target"), {"from", "to"}, {"bait", "prey"}, {"src", "dst"}}) {
      if (const auto pair =
              pair_named(words, std::string(ends.first) + tail, std::string(ends.second) + tail)) {
        return pair;
      }
    }
  }
  for (const std::string stem :
       {"node", "gene", "protein", "name", "interactor", "vertex", "actor", "item", "orf", "id",
        "idinteractor", "idsinteractor", "uniprot", "entrez", "stringid"}) {
    for (const char* tail : {"", "symbol", "name", "id"}) {
      if (const auto pair = twins(words, stem, tail)) return pair;
      if (const auto pair = twins(words, stem + tail)) return pair;
    }
  }
  for (const auto& ends : {std::pair("tf", "target"),
                           {"regulator", "target"},
                           {"regulatorygene", "targetgene"},
                           {"ligand", "receptor"},
                           {"participanta", "participantb"},
                           {"sender", "receiver"},
                           {"head", "tail"},
                           {"row", "column"},
                           {"row", "col"},
                           {"var1", "var2"},
                           {"col1", "col2"},
                           {"column1", "column2"},
                           {"v1", "v2"},
                           {"x1", "x2"}}) {
    if (const auto pair = pair_named(words, ends.first, ends.second)) return pair;
  }
  // Single letters are node names too often to count anywhere but first.
  const std::size_t first = words.size() > 2 && words[0].empty() ? 1 : 0;
  if (words.size() > 1 && words[first].size() == 1 &&
      is_one_of(words[first] + words[first + 1], {"ab", "uv", "ij"})) {
    return ColumnPair(first, first + 1);
  }
  return std::nullopt;
}

std::optional<ColumnPair> twin_columns(Header header) {
  const Words words = plain_words(header);
  for (const std::string& word : words) {
    if (word.size() < 2) continue;
    if (const auto pair = twins(words, word.substr(0, word.size() - 1))) return pair;
  }
  return std::nullopt;
}

std::optional<std::size_t> weight_column(Header header) {
  return first_of(plain_words(header),
                  {"weight",     "weights",         "edgeweight",  "combinedscore", "stringdbscore", "score",
                   "confidence", "confidencescore", "correlation", "cor",           "corr",          "pcc",
                   "rho",        "similarity",      "strength",    "probability",   "importance",    "value",
                   "count",      "frequency",       "freq"});
}

std::optional<std::size_t> layer_column(Header header) {
  return first_of(plain_words(header),
                  {"layer", "layers", "layername", "layerid", "network", "interactiontype", "edgetype",
                   "interaction", "relation", "relationship", "type", "tissue"});
}

bool is_annotation(std::string_view name) {
  const std::string word = plain_word(name);
  return word.ends_with("id") || word.ends_with("ids") || word.ends_with("name") || contains(word, "pval") ||
         is_one_of(word, {"label",    "note",        "notes",      "comment",   "comments",   "remark",
                          "remarks",  "description", "annotation", "reference", "references", "publication",
                          "pubmed",   "doi",         "url",        "direction", "directed",   "selected",
                          "color",    "colour",      "date",       "time",      "timestamp",  "timeset",
                          "p",        "padj",        "q",          "qvalue",    "fdr",        "evalue",
                          "distance", "rank",        "key"});
}

}  // namespace stratawalk::reading
