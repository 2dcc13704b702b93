// One HirHide run, and many side by side.
#pragma once

#include <functional>

#include "host/hidden/detector.hpp"

namespace stratawalk::hidden {

/// A stratum's communities of three nodes or more, by level and parent, then largest first.
struct Forest {
  std::vector<Members> communities;
  std::vector<u32> parents;             ///< Positions above, or kNone.
  std::vector<double> reproducibility;  ///< Empty until it is compared with other runs.
};

struct FoundStratum {
  Cover roots;            ///< With those too small to report.
  double modularity = 0;  ///< Of the roots, on the original graph.
  Forest forest;          ///< Empty until subdivided.
};

/// Runs HirHide on its own engine, any number of times. A result depends on the graph, the options and
/// the key alone. For one thread at a time.
class HirHide {
 public:
  /// The graph and the options must outlive it. `on_detection` is called before each, and may throw.
  HirHide(
      const Graph& graph, const HiddenOptions& options, const Placement& placement,
      std::function<void()> on_detection = [] {});

  /// Detects and refines `count` strata, and returns them strongest first.
  std::vector<FoundStratum> find_strata(int count, u64 key);
  /// Grows the forests that `find_strata` had no need of.
  void subdivide(std::vector<FoundStratum>& strata, u64 key);
  /// The graph that each stratum is subdivided on, one at a time.
  void for_each_graph(const std::vector<FoundStratum>& strata, u64 key,
                      const std::function<void(std::size_t, const Graph&)>& visit);
  /// Each community's term of the modularity, on the original graph.
  std::vector<double> modularity_terms(const Cover& cover);

 private:
  struct Candidate;

  Candidate find_stratum(const std::vector<Candidate>& strata, std::size_t index, u64 key);
  Candidate assess(FoundStratum stratum);
  /// Calls `work(index, key)` with the working graph weakened for subdividing each stratum.
  void weaken_for_each(const std::vector<FoundStratum>& strata, u64 key,
                       const std::function<void(u32, u64)>& work);
  void weaken_for_splitting(const std::vector<Candidate>& strata, std::size_t index, const Cover& roots,
                            u64 key);
  void weaken_where(const std::vector<Candidate>& strata, u64 key,
                    const std::function<bool(std::size_t)>& is_chosen);
  std::vector<u32> weakening_factors(const Cover& cover, const CoverWeights& weights) const;
  std::vector<double> modularity_terms(const CoverWeights& weights) const;
  Forest grow_forest(const Cover& roots, u64 key);

  const HiddenOptions& options_;
  u32 nodes_;
  u32 connected_nodes_ = 0;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Detector> detector_;
  std::function<void()> on_detection_;
};

/// A key for one of the things that `key` governs.
u64 derive_key(u64 key, u32 a, u32 b = 0);

/// Calls `job(hirhide, index)` for each index below `jobs`, on as many engines at once as pays.
/// The job's `on_progress` hears of the detections made so far, out of `most_detections`.
void run_side_by_side(const Graph& graph, const HiddenOptions& options, JobDevice& device, std::size_t jobs,
                      u64 most_detections, const std::function<void(HirHide&, std::size_t)>& job);

}  // namespace stratawalk::hidden
