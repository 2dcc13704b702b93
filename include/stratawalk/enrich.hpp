// Over-representation of gene sets in communities.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/sets.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct EnrichOptions {
  double max_q = 0.05;        ///< 1 keeps every set that shares a gene with the community.
  std::int64_t top = 0;       ///< The most sets to keep for a community. 0: no limit.
  std::int64_t min_size = 1;  ///< Only sets with this many genes in the background are tested,
  std::int64_t max_size = 0;  ///< and with at most this many. 0: no limit.

  /// Throws InputError for a value out of range.
  void check() const;
};

Options describe(EnrichOptions& options);

/// One set in one community. Sizes count only what is in the background.
struct Enrichment {
  std::uint32_t community = 0;  ///< A position in `EnrichResult::communities`.
  std::uint32_t set = 0;        ///< A position in `EnrichResult::sets`.
  std::uint32_t overlap = 0;
  std::uint32_t community_size = 0;
  std::uint32_t set_size = 0;
  std::uint64_t first_gene = 0;  ///< Where its genes start in `EnrichResult::shared_genes`.
  double log_p = 0;  ///< The natural logarithm of the hypergeometric tail, which cannot underflow.
  double log_q = 0;  ///< After Benjamini-Hochberg, over all sets tested in this community.

  double p() const { return std::exp(log_p); }
  double q() const { return std::exp(log_q); }
};

struct EnrichResult {
  std::vector<Enrichment> rows;             ///< By community, then by rising p, then by the set's name.
  std::vector<std::string> communities;     ///< The names of all that were given.
  std::vector<std::string> sets;            ///< The names of those that were tested, in byte order.
  std::vector<std::string> background;      ///< In byte order.
  std::vector<std::uint32_t> shared_genes;  ///< Positions in `background`.
  std::vector<std::string> warnings;

  std::span<const std::uint32_t> genes_of(const Enrichment& row) const {
    return std::span(shared_genes).subspan(row.first_gene, row.overlap);
  }
  /// The overlap over what chance would give.
  double fold(const Enrichment& row) const {
    return static_cast<double>(row.overlap) * static_cast<double>(background.size()) / row.community_size /
           row.set_size;
  }
};

/// The nodes with an edge: those that a community could have held. Where nodes have types, only those
/// of the types that `sets` are made of, since drugs in the background would flatter any set of genes.
std::vector<std::string> background_of(const Network& network, std::span<const NamedSet> sets = {});

/// Tests every community against every set. Names outside the background count for neither.
///
/// An empty `background` stands for the members of the communities where these are a scan of a whole
/// network, and otherwise, with a warning, for every name in the communities or the sets.
EnrichResult enrich(std::span<const NamedSet> communities, std::span<const NamedSet> sets,
                    std::vector<std::string> background, const EnrichOptions& options = {},
                    const RunOptions& run = {});

/// For `RunRecord::annotate`: gives each set of a table the columns `best_set` and `best_q`, if any of `sets`
/// is enriched in it at the default q.
std::function<void(ResultTable&)> best_sets_of(std::vector<NamedSet> sets,
                                               std::vector<std::string> background);

/// The result must outlive it.
ResultTable enrichment_table(const EnrichResult& result);

/// The caller commits the file.
inline void write_enrichment(OutputFile& file, Format format, const EnrichResult& result,
                             const RunRecord& record, int threads = 0) {
  write_table(file, format, enrichment_table(result), record, threads);
}

}  // namespace stratawalk
