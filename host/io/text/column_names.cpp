#include "host/io/text/column_names.hpp"

#include "host/core/words.hpp"

namespace stratawalk::reading {
namespace {

// Beyond these, a table is a matrix, whose further headings are data.
constexpr std::size_t kMostSearched = 200;

constexpr std::pair<std::string_view, std::string_view> kEnds[] = {{"source", "target"},
                                                                   {"from", "to"},
                                                                   {"bait", "prey"},
                                                                   {"src", "dst"},
                                                                   {"1", "2"},
                                                                   {"a", "b"},
                                                                   {"tf", "target"},
                                                                   {"regulator", "target"},
                                                                   {"regulatory", "target"},
                                                                   {"ligand", "receptor"},
                                                                   {"enzyme", "substrate"},
                                                                   {"kinase", "substrate"},
                                                                   {"sender", "receiver"},
                                                                   {"head", "tail"},
                                                                   {"row", "column"},
                                                                   {"row", "col"},
                                                                   {"left", "right"},
                                                                   {"first", "second"}};

// A word stands before any that it starts with.
constexpr std::string_view kNodeWords =
    "node|gene|protein|name|interactor|partner|participant|entity|vertex|actor|item|orf|symbol|official|"
    "preferred|identifier|ids|id|uniprot|entrez|ensembl|ncbi|string|accession|locus|drug|disease|mirna|"
    "lncrna|mrna";

bool has_only_node_words(std::string_view text) {
  static const std::vector<std::string_view> kWords = split(kNodeWords, '|');
  while (!text.empty()) {
    const auto word =
        std::ranges::find_if(kWords, [&](std::string_view one) { return text.starts_with(one); });
    if (word == kWords.end()) return false;
    text.remove_prefix(word->size());
  }
  return true;
}

enum class Likelihood { symbols, named_ends, nodes, made_up, twins, none };

// `stem` is what two headings share, and `end` is what the first has beside it.
Likelihood likelihood_of(const std::string& stem, std::string_view end) {
  if (stem.empty() && end.size() == 1) return Likelihood::none;
  if (end == "1" && matches("v|x|var|col|column", stem)) return Likelihood::made_up;
  if (!has_only_node_words(stem)) return Likelihood::twins;
  // Gene symbols come before identifiers, since symbols are what other layers and seed lists use.
  if (contains(stem, "symbol") || (end.size() == 1 && matches("preferredname|genename", stem)))
    return Likelihood::symbols;
  return matches("source|from|bait|src", end) ? Likelihood::named_ends : Likelihood::nodes;
}

}  // namespace

std::vector<std::string> plain_words(Header header) {
  std::vector<std::string> words(std::min(header.size(), kMostSearched));
  std::ranges::transform(header.first(words.size()), words.begin(), plain_word);
  return words;
}

Columns find_headings(Header header, std::string_view patterns) {
  const std::vector<std::string> words = plain_words(header);
  Columns found;
  for (const std::string_view pattern : split(patterns, '|')) {
    if (const std::optional<std::uint64_t> number = parse_count(pattern)) {
      found.push_back(*number - 1);
      continue;
    }
    for (std::size_t column = 0; column < words.size(); ++column) {
      if (matches(pattern, words[column]) && std::ranges::count(found, column) == 0) found.push_back(column);
    }
  }
  return found;
}

std::optional<ColumnPair> node_columns(Header header, bool any_twins) {
  const std::vector<std::string> words = plain_words(header);
  std::optional<ColumnPair> best;
  std::pair least(any_twins ? Likelihood::none : Likelihood::twins, false);
  for (std::size_t column = 0; column < words.size(); ++column) {
    for (const auto& ends : kEnds) {
      const std::string& word = words[column];
      for (std::size_t at = 0; (at = word.find(ends.first, at)) != std::string::npos; ++at) {
        const std::string stem = std::string(word).erase(at, ends.first.size());
        const auto other =
            std::ranges::find(words, std::string(word).replace(at, ends.first.size(), ends.second));
        if (other == words.end()) continue;
        // Of pairs that are as likely, one that says no more than its ends' words or `node` comes first.
        const std::pair rank(likelihood_of(stem, ends.first), !stem.empty() && stem != "node");
        if (rank < least) best = {column, other - words.begin()};
        least = std::min(least, rank);
      }
    }
  }
  // Single letters are node names too often to count anywhere but first.
  const std::size_t first = words.size() > 2 && words[0].empty() ? 1 : 0;
  if (!best && words.size() > 1 && matches("a b|u v|i j", words[first] + ' ' + words[first + 1]))
    return ColumnPair(first, first + 1);
  return best;
}

bool implies_direction(Header header, std::size_t source, std::size_t target) {
  // `source` and `from` are no evidence, since most programs head undirected edges so too.
  constexpr std::string_view kActs =
      "tf|tfs|tfname|tfgene|tfsymbol|tfid|*transcriptionfactor*|*regulator*|*ligand*|*kinase*|*enzyme*|*"
      "sender*|"
      "upstream*";
  constexpr std::string_view kIsActedOn = "*target*|*receptor*|*substrate*|*receiver*|downstream*|gene*";
  if (std::max(source, target) >= header.size()) return false;
  return (matches(kActs, plain_word(header[source])) && matches(kIsActedOn, plain_word(header[target]))) ||
         !find_headings(header, "isdirected|consensusdirection").empty();
}

bool names_nodes(std::string_view heading) {
  std::string word = plain_word(heading);
  for (const std::string_view end : split("source|target|bait|prey|regulator|ligand|receptor|query|array|hit|"
                                          "hub|upstream|downstream|regulated|transcriptionfactor",
                                          '|')) {
    if (word.starts_with(end)) return has_only_node_words(word.substr(end.size()));
  }
  return word == "tf" || (word.size() > 2 && has_only_node_words(word));
}

// By letter case and punctuation, since `thyroid` and `LIPID` are no identifiers.
bool names_identifiers(std::string_view heading) {
  return matches("*[a-z_. ]I[Dd]|*[a-z_. ]I[Dd]s|*[_. ]id|*[_. ]ids|*[a-z_. ]ID[_. ]*", heading) ||
         matches("id|ids|*geneid*|*entrez*|*locuslink*|*pubmed*|pmid*|*taxid*|taxon*|omim*|mim|*accession*",
                 plain_word(heading));
}

bool names_positions(std::string_view heading) {
  return matches(
      "*chr|chrom|chromosome*|seqnames|*start|end|geneend|txend|chromend|stop|*startbp|*endbp|*position|pos|"
      "tss|"
      "strand|width|*length|gc|gccontent",
      plain_word(heading));
}

bool names_statistic(std::string_view heading) {
  return matches(
      "p|q|*pval*|*padj*|adjp*|*qval*|fdr|*fdrp|bonferroni|evalue|*logfc|*log2fc|*foldchange*|lfcse|stat|"
      "statistic|basemean*|aveexpr|logcpm|*mean|*avg|*average|*median|fc|sum|total|sd|*stdev|variance|rank|*"
      "distance|"
      "dist",
      plain_word(heading));
}

bool is_annotation(std::string_view heading) {
  return names_identifiers(heading) || names_positions(heading) || names_statistic(heading) ||
         matches("[Ii]s[_. A-Z]*|[Hh]as[_. A-Z]*|in[_.]*", heading) ||
         matches(
             "*name|label|note|notes|comment*|remark*|description|annotation|reference*|publication*|author*|"
             "doi|url|*direction*|*directed|selected|color|colour|date|year|time*|key|*flag|sign|mor|sig|"
             "significant|validated|organism|species|*biotype|genetype",
             plain_word(heading));
}

}  // namespace stratawalk::reading
