// A co-expression layer from an expression matrix.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/choices.hpp"
#include "stratawalk/input.hpp"
#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct ExpressionMatrix {
  std::vector<std::string> genes;  ///< May repeat. A gene with an empty name is left out.
  std::vector<std::string> samples;
  std::vector<double> values;           ///< One gene's samples after another's. NaN where missing.
  std::vector<std::string> notes = {};  ///< How its file was read.
};

enum class GenesIn { automatic, rows, columns };

inline Choices<GenesIn> choices_of(GenesIn) {
  return {{"auto", GenesIn::automatic}, {"rows", GenesIn::rows}, {"columns", GenesIn::columns}};
}

struct ExpressionReadOptions {
  GenesIn genes_in = GenesIn::automatic;
  std::string gene_column;  ///< The heading or number of the column of names. By default the first.
  int threads = 0;          ///< 0: every core.
  ColumnRoles columns = {};
};

Options describe(ExpressionReadOptions& options);

/// Gives the names in one column of a table that a program holds, and the values in others.
using TakeColumns =
    std::function<ExpressionMatrix(std::size_t names, const std::vector<std::size_t>& values)>;

/// Reads a table of genes by samples, a GCT file, featureCounts' output or a GEO series matrix. With `take`,
/// `from` need only have the header and the first rows.
ExpressionMatrix read_expression(const Input& from, const ExpressionReadOptions& options = {},
                                 const TakeColumns& take = {});

/// Something known of each sample, in the matrix's order. One of the two lists is empty.
struct Covariate {
  std::string name;
  std::vector<double> numbers = {};      ///< Its straight line is taken out.
  std::vector<std::string> groups = {};  ///< Each group's mean is taken out.
};

/// Reads a table with a row, or a column, for each of `samples`. `chosen` are the headings to use, or all
/// where it is empty. One may end in `:groups` or `:number`, which is otherwise told from its values.
std::vector<Covariate> read_covariates(const Input& from, std::span<const std::string> samples,
                                       std::span<const std::string> chosen = {});

enum class Correlation { pearson, spearman };
/// Counts become log2(counts per million + 1). `automatic` takes values for counts if none is negative
/// and most of the others than 0 are whole.
enum class ExpressionValues { automatic, counts, normalised };
/// Which ends of an edge must have the other among their best.
enum class Partners { both, either };

inline Choices<Correlation> choices_of(Correlation) {
  return {{"pearson", Correlation::pearson}, {"spearman", Correlation::spearman}};
}

inline Choices<ExpressionValues> choices_of(ExpressionValues) {
  return {{"auto", ExpressionValues::automatic},
          {"counts", ExpressionValues::counts},
          {"normalised", ExpressionValues::normalised}};
}

inline Choices<Partners> choices_of(Partners) {
  return {{"both", Partners::both}, {"either", Partners::either}};
}

struct CoexpressOptions {
  ExpressionValues values = ExpressionValues::automatic;
  double max_missing = 0;   ///< The share of samples in which a gene may be missing; its mean fills them.
  double max_zeros = 0.8;   ///< The share of samples in which it may be 0.
  double min_variance = 0;  ///< Its variance must be above this, on the scale that is correlated.
  /// Its least mean, in counts per million for counts. Unset: 1 for counts, and no limit otherwise.
  std::optional<double> min_mean;

  Correlation correlation = Correlation::pearson;
  bool is_signed = false;  ///< Whether only positive correlations join genes.
  double threshold = 0.8;
  std::int64_t top = 50;  ///< How many of a gene's partners are its best, ties by name. 0: all.
  Partners partners = Partners::both;

  std::vector<Covariate> covariates;
  std::vector<std::string> maps;  ///< Files that give genes other names.
  ColumnRoles map_columns;

  /// Throws InputError for a value out of range.
  void check() const;
};

Options describe(CoexpressOptions& options);

inline constexpr std::size_t kMostCoexpressedPairs = 100'000'000;

struct CoexpressedPair {
  std::uint32_t source;  ///< A position in `CoexpressResult::genes`, below `target`.
  std::uint32_t target;
  double correlation;  ///< To 12 decimals.

  bool operator==(const CoexpressedPair&) const = default;
};

/// Genes that were left out, each under the first cause that applies.
struct DroppedGenes {
  std::size_t unnamed = 0;
  std::size_t merged = 0;  ///< Rows that joined another of their name.
  std::size_t missing = 0;
  std::size_t zeros = 0;
  std::size_t flat = 0;
  std::size_t faint = 0;
};

struct CoexpressResult {
  std::vector<std::string> genes;      ///< Those that passed the filters, in byte order.
  std::vector<CoexpressedPair> edges;  ///< By source, then target.
  DroppedGenes dropped;
  bool counts = false;                ///< Whether the values were taken for counts.
  double first_component = 0;         ///< Its share of the standardised variance, from up to 1,000 genes.
  std::vector<std::string> notes;     ///< For people: each step, a line each.
  std::vector<std::string> warnings;  ///< What the user should see even in a quiet run.
  std::string device;
};

/// Works in the matrix's own memory, so move it in. The edges are the same on every device.
CoexpressResult coexpress(ExpressionMatrix matrix, const CoexpressOptions& options = {},
                          const RunOptions& run = {});

/// One layer, weighted by the size of the correlations.
Network coexpression_network(const CoexpressResult& result, std::string layer = "coexpression",
                             int threads = 0);

/// Writes `source`, `target`, `weight` (the size of the correlation) and `sign`. The caller commits the file.
void write_coexpression(OutputFile& file, Format format, const CoexpressResult& result, int threads = 0);
inline void write_coexpression(OutputFile& file, const CoexpressResult& result, char separator = '\t') {
  write_coexpression(file, separator == ',' ? Format::csv : Format::tsv, result);
}

}  // namespace stratawalk
