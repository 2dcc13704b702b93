// An engine holds the model on one device and answers batches of queries.
#pragma once

#include <memory>
#include <string>

#include <vector>

#include "kernels/local/batch.hpp"
#include "kernels/local/build/model.hpp"
#include "stratawalk/network.hpp"

namespace stratawalk {

/// A batch ends with the query that reaches `queries` or `keys`. But while it has too few queries to keep
/// all teams at work, it may grow to `keys_for_teams`.
struct BatchLimits {
  u32 queries;
  u32 keys;
  u32 teams = 1;  ///< How many queries are walked at once.
  u32 keys_for_teams = 0;
};

class Engine {
 public:
  virtual ~Engine() = default;
  /// Builds the tables that the plan needs and lacks.
  virtual BatchLimits prepare(const Plan& plan) = 0;
  virtual Answers answer(const Plan& plan, const Batch& batch) = 0;
  /// Ends a scan, and gives back the scratch memory that was kept from batch to batch.
  virtual void finish() {}
  /// How cascades start among a node's states, on the host. It lasts as long as the engine.
  virtual std::span<const float> state_weights() = 0;
  /// TieView::volume, on the host, once a plan with the refined cut has been prepared.
  virtual std::vector<u64> tie_volumes() = 0;
  /// The whole model, on the host.
  virtual Arrays tables() = 0;
};

/// The network must outlive the engine.
std::unique_ptr<Engine> make_cpu_engine(const Network& network, const ModelSettings& settings, int threads);

/// A matrix of ones, in compressed rows.
struct Pattern {
  u32 columns = 0;
  std::vector<u32> begin{0};
  std::vector<u32> column;

  u32 rows() const { return static_cast<u32>(begin.size() - 1); }
};

struct TimedCounts {
  std::vector<u32> counts;
  double seconds = 0;  ///< On the device, without transfers.
};

struct GpuLocalTable {
  static constexpr const char* kSymbol = "stratawalk_gpu_local";
  std::unique_ptr<Engine> (*make_engine)(const Network& network, const ModelSettings& settings, u64 memory);
  /// (A·A) ∘ A by the model's kernel.
  TimedCounts (*masked_square)(const Pattern& matrix, u64 memory);
  /// left·right at the entries of `mask`, by cuSPARSE's SpGEMM: the cross-check and the baseline.
  TimedCounts (*library_product)(const Pattern& left, const Pattern& right, const Pattern& mask, u64 memory);
};

}  // namespace stratawalk
