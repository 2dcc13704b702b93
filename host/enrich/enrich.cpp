// Only sets that share a gene with a community are looked at; the others count as tests with p = 1.
#include "stratawalk/enrich.hpp"

#include <fmt/format.h>

#include <unordered_map>
#include <unordered_set>

#include "host/core/false_discovery.hpp"
#include "host/core/words.hpp"
#include "host/enrich/hypergeometric.hpp"
#include "kernels/common/parallel.hpp"
#include "kernels/common/portable.hpp"

namespace stratawalk {
namespace {

// In a scan of a whole network, every member is some community's seed. A level is named SEED/LEVEL.
bool is_whole_scan(std::span<const NamedSet> communities) {
  std::unordered_set<std::string_view> seeds;
  for (const NamedSet& community : communities) {
    const std::string_view name = community.name;
    for (const std::string_view seed : {name, name.substr(0, name.rfind('/'))}) {
      if (std::ranges::count(community.members, seed) > 0) seeds.insert(seed);
    }
  }
  return communities.size() > 1 && std::ranges::all_of(communities, [&](const NamedSet& community) {
           return std::ranges::all_of(community.members,
                                      [&](const std::string& name) { return seeds.contains(name); });
         });
}

std::vector<std::string> default_background(std::span<const NamedSet> communities,
                                            std::span<const NamedSet> sets,
                                            std::vector<std::string>& warnings) {
  std::unordered_set<std::string_view> names;
  for (const NamedSet& community : communities)
    names.insert(community.members.begin(), community.members.end());
  std::vector<std::string> members(names.begin(), names.end());
  for (const NamedSet& set : sets) names.insert(set.members.begin(), set.members.end());
  // A scan of one module's genes may look whole too, but holds few of the sets' genes.
  if (is_whole_scan(communities) && 4 * members.size() >= names.size()) return members;
  warnings.push_back(
      fmt::format("with no network given, the background is the {} in the sets or the communities; give "
                  "‹network› or ‹background›, since p-values depend on it",
                  counted(names.size(), "name")));
  return {names.begin(), names.end()};
}

class Background {
 public:
  explicit Background(const std::vector<std::string>& names) {
    positions_.reserve(names.size());
    for (const std::string& name : names) positions_.emplace(name, positions_.size());
  }

  /// Ascending and distinct.
  std::vector<u32> genes_of(const NamedSet& set) const {
    std::vector<u32> genes;
    for (const std::string& name : set.members) {
      if (const auto found = positions_.find(name); found != positions_.end()) genes.push_back(found->second);
    }
    std::ranges::sort(genes);
    genes.erase(std::unique(genes.begin(), genes.end()), genes.end());
    return genes;
  }

 private:
  std::unordered_map<std::string_view, u32> positions_;
};

[[noreturn]] void refuse_strangers(std::string_view what, std::span<const NamedSet> sets,
                                   const std::vector<std::string>& others) {
  const auto named = std::ranges::find_if(sets, [](const NamedSet& set) { return !set.members.empty(); });
  if (named == sets.end() || others.empty())
    throw InputError(fmt::format("there is nothing to test: {} are empty", what));
  throw InputError(
      fmt::format("{} name genes like {}, and share none with the rest, which are named like {}; use one "
                  "kind of identifier "
                  "and one organism throughout",
                  what, shown(named->members[0]), shown(others[others.size() / 2])));
}

/// The sets that are tested, by the genes they hold.
struct Library {
  std::vector<std::vector<u32>> holders;
  std::vector<u32> sizes;
};

Library index_sets(std::span<const NamedSet> sets, const Background& background, const EnrichOptions& options,
                   EnrichResult& result) {
  std::vector<const NamedSet*> by_name;
  for (const NamedSet& set : sets) by_name.push_back(&set);
  std::ranges::stable_sort(by_name, {}, &NamedSet::name);
  Library library{std::vector<std::vector<u32>>(result.background.size()), {}};
  i64 largest = 0;
  for (const NamedSet* set : by_name) {
    const std::vector<u32> genes = background.genes_of(*set);
    const i64 size = std::ssize(genes);
    largest = std::max(largest, size);
    if (size < options.min_size || (options.max_size > 0 && size > options.max_size)) continue;
    for (const u32 gene : genes) library.holders[gene].push_back(library.sizes.size());
    library.sizes.push_back(size);
    result.sets.push_back(set->name);
  }
  if (largest == 0) refuse_strangers("the sets", sets, result.background);
  if (result.sets.empty()) throw InputError("no set's size is within ‹min_size› and ‹max_size›; widen them");
  return library;
}

struct Findings {
  std::vector<Enrichment> rows;
  std::vector<u32> genes;
  std::size_t members = 0;  // In the background.
};

/// One thread's.
class alignas(64) Tester {
 public:
  Tester(const Library& library, const Hypergeometric& law, const EnrichOptions& options)
      : library_(library), law_(law), options_(options), tally_(library.sizes.size()) {}

  Findings test(u32 community, const std::vector<u32>& genes) {
    Findings findings{significant(community, genes), {}, genes.size()};
    // The tally now says where a kept set's next gene goes, plus 1.
    u32 listed = 0;
    for (Enrichment& row : findings.rows) {
      row.first_gene = listed;
      tally_[row.set] = listed + 1;
      listed += row.overlap;
    }
    findings.genes.resize(listed);
    for (const u32 gene : genes) {
      for (const u32 set : library_.holders[gene]) {
        if (tally_[set] != 0) findings.genes[tally_[set]++ - 1] = gene;
      }
    }
    for (const Enrichment& row : findings.rows) tally_[row.set] = 0;
    return findings;
  }

 private:
  std::vector<Enrichment> significant(u32 community, const std::vector<u32>& genes) {
    met_.clear();
    for (const u32 gene : genes) {
      for (const u32 set : library_.holders[gene]) {
        if (tally_[set]++ == 0) met_.push_back(set);
      }
    }
    // A q is at least its p, so a p above the limit neither passes nor lets another pass.
    const double limit = std::log(options_.max_q);
    const auto size = static_cast<u32>(genes.size());
    rows_.clear();
    for (const u32 set : met_) {
      const u32 overlap = std::exchange(tally_[set], 0);
      if (law_.log_chance(overlap, size, library_.sizes[set]) > limit + 1e-9) continue;
      const double log_p = law_.log_tail(overlap, size, library_.sizes[set]);
      if (log_p <= limit) rows_.push_back({community, set, overlap, size, library_.sizes[set], 0, log_p});
    }
    std::ranges::sort(rows_, {}, [](const Enrichment& row) { return std::pair(row.log_p, row.set); });
    adjust_for_discoveries(rows_, tally_.size(), &Enrichment::log_p, &Enrichment::log_q, 0,
                           [](double log_p, double factor) { return log_p + std::log(factor); });
    const i64 passed =
        std::ranges::count_if(rows_, [&](const Enrichment& row) { return row.log_q <= limit; });
    return {rows_.begin(), rows_.begin() + (options_.top > 0 ? std::min(passed, options_.top) : passed)};
  }

  const Library& library_;
  const Hypergeometric& law_;
  const EnrichOptions& options_;
  std::vector<u32> tally_;  // By set; zeros between calls.
  std::vector<u32> met_;
  std::vector<Enrichment> rows_;
};

void warn_of_strangers(std::span<const NamedSet> communities, std::size_t inside, EnrichResult& result) {
  if (inside == 0 && !communities.empty())
    refuse_strangers("the communities", communities, result.background);
  std::size_t members = 0;
  for (const NamedSet& community : communities) members += community.members.size();
  if (members == inside) return;
  result.warnings.push_back(
      fmt::format("{} of the communities' {} members are not in the background, and are left out",
                  members - inside, members));
}

// A background made of both sides would hide that they name genes differently.
void require_shared_name(std::span<const NamedSet> communities, std::span<const NamedSet> sets) {
  std::unordered_set<std::string_view> names;
  for (const NamedSet& community : communities)
    names.insert(community.members.begin(), community.members.end());
  for (const NamedSet& set : sets) {
    if (std::ranges::any_of(set.members, [&](const std::string& name) { return names.contains(name); }))
      return;
  }
  if (!names.empty()) refuse_strangers("the sets", sets, {std::string(*std::ranges::min_element(names))});
}

}  // namespace

std::vector<std::string> background_of(const Network& network, std::span<const NamedSet> sets) {
  // A few of the sets' names may belong to another type by chance.
  constexpr std::size_t kMostTimesRarer = 10;
  std::vector<std::size_t> members(network.type_count());
  for (const NamedSet& set : sets.first(network.has_types() ? sets.size() : 0)) {
    for (const std::string& name : set.members) {
      for (std::size_t node = network.find_node(name).value_or(kMostNodes);
           node < network.node_names.size() && network.node_names[node] == name; ++node)
        ++members[network.node_type[node]];
    }
  }
  const std::size_t most = std::ranges::max(members);
  std::vector<std::string> names;
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    if (network.has_edge(node) && members[network.type_of(node)] * kMostTimesRarer >= most)
      names.push_back(network.node_names[node]);
  }
  return names;
}

EnrichResult enrich(std::span<const NamedSet> communities, std::span<const NamedSet> sets,
                    std::vector<std::string> background, const EnrichOptions& options,
                    const RunOptions& run) {
  options.check();
  EnrichResult result;
  if (background.empty()) {
    require_shared_name(communities, sets);
    background = default_background(communities, sets, result.warnings);
  }
  std::ranges::sort(background);
  background.erase(std::unique(background.begin(), background.end()), background.end());
  result.background = std::move(background);
  const Background positions(result.background);
  const Library library = index_sets(sets, positions, options, result);
  const Hypergeometric law(result.background.size());

  const int threads = thread_count(run.threads);
  std::vector<Tester> testers(threads, Tester(library, law, options));
  constexpr std::size_t kBatch = 2048;
  std::size_t inside = 0;
  for (std::size_t first = 0; first < communities.size(); first += kBatch) {
    if (run.on_progress) run.on_progress({"communities", first, communities.size()});
    std::vector<Findings> batch(std::min(kBatch, communities.size() - first));
    parallel_for(threads, batch.size(), 16, [&](std::size_t at, int worker) {
      batch[at] = testers[worker].test(first + at, positions.genes_of(communities[first + at]));
    });
    for (Findings& findings : batch) {
      for (Enrichment& row : findings.rows) row.first_gene += result.shared_genes.size();
      result.rows.insert(result.rows.end(), findings.rows.begin(), findings.rows.end());
      result.shared_genes.insert(result.shared_genes.end(), findings.genes.begin(), findings.genes.end());
      inside += findings.members;
    }
  }
  for (const NamedSet& community : communities) result.communities.push_back(community.name);
  warn_of_strangers(communities, inside, result);
  return result;
}

}  // namespace stratawalk
