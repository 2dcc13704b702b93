// MultiXrank's jobs as they stand: its configuration, its model, and its files of results.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "stratawalk/run.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

/// How the scores of a node's copies, one in each layer, become one. `nomean` keeps them apart.
enum class Aggregation { gmean, hmean, mean, sum, nomean };

inline Choices<Aggregation> choices_of(Aggregation) {
  return {{"gmean", Aggregation::gmean},
          {"hmean", Aggregation::hmean},
          {"mean", Aggregation::mean},
          {"sum", Aggregation::sum},
          {"nomean", Aggregation::nomean}};
}

/// Whether the SIF file's first nodes are those of each multiplex, or of all together.
enum class TopType { layered, all };

inline Choices<TopType> choices_of(TopType) {
  return {{"layered", TopType::layered}, {"all", TopType::all}};
}

/// What is written of a run.
struct MultixrankOptions {
  std::uint32_t top = 0;  ///< Rows for each multiplex. 0: all.
  Aggregation aggregation = Aggregation::gmean;
  bool degree = false;        ///< A row for each layer, with the node's degree there.
  std::uint32_t sif_top = 0;  ///< The nodes whose edges go into the SIF file. 0: `top`, or else 10.
  TopType top_type = TopType::layered;
};

Options describe(MultixrankOptions& options);

struct MultixrankJob {
  std::filesystem::path config;
  /// Where the configuration's paths start. Empty: its own folder, or else the current one.
  std::filesystem::path wdir = {};
  /// In place of the seeds, a weight for each node: by multiplex as they are listed, and then by name.
  std::vector<double> restart_weights = {};
};

class MultixrankResult {
 public:
  /// Reads the job's files and sums its walk, on the CPU.
  explicit MultixrankResult(const MultixrankJob& job, const RunOptions& run = {});

  /// One line for people on what was read.
  std::string summary() const;
  /// Where the result differs from MultiXrank's, or the configuration has something that is not used.
  std::vector<std::string> warnings() const;

  // The tables must not outlive the result.

  /// `multiplex`, `node`, `layer` and `score`, for every copy of every node.
  ResultTable copies() const;
  /// The rows of all `multiplex_NAME.tsv` files.
  ResultTable ranking(const MultixrankOptions& options = {}) const;

  /// Writes `multiplex_NAME.tsv` for each multiplex, and `top.sif`, and makes the folder if need be. No file
  /// is replaced until all are complete.
  void write(const std::filesystem::path& folder, const MultixrankOptions& options = {},
             int threads = 0) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace stratawalk
