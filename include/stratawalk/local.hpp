// Local communities (PLCDM): the nodes that walks from some seeds visit most.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/seeds.hpp"

namespace stratawalk {

/// How an edge gains from being in several layers.
enum class EdgeWeighting { overlap, entropy };

inline Choices<EdgeWeighting> choices_of(EdgeWeighting) {
  return {{"overlap", EdgeWeighting::overlap}, {"entropy", EdgeWeighting::entropy}};
}

/// `plcdm` is the paper's, where each of a node's layers counts the same. In `refined`, a layer counts by how
/// much the node has there, so that one stray edge does not take a whole layer's share of the walk. `rwr` is
/// the classic walk with restart, whose moves go by the edges' weights alone.
enum class WalkModel { refined, plcdm, rwr };

inline Choices<WalkModel> choices_of(WalkModel) {
  return {{"refined", WalkModel::refined}, {"plcdm", WalkModel::plcdm}, {"rwr", WalkModel::rwr}};
}

struct ModelOptions {
  double layer_change = 0.5;  ///< The chance of drawing the layer anew after a move.
  EdgeWeighting edge_weighting = EdgeWeighting::overlap;
  std::map<std::string, double> layer_weights = {};  ///< By name. Others weigh 1; 0 leaves a layer out.
  WalkModel model = WalkModel::refined;
  double type_jump = 0.5;  ///< The chance that a move goes to another type, from a node that has both ways.
  TypeShares type_restart = {};

  void check() const;
};

Options describe(ModelOptions& options);

/// `automatic` is exact for one community, and walks for a scan.
enum class Method { automatic, walk, exact };

inline Choices<Method> choices_of(Method) {
  return {{"walk", Method::walk}, {"exact", Method::exact}};
}

struct Cut {
  enum class Kind { refined, zscore, top, none };
  Kind kind = Kind::refined;
  std::uint32_t count = 0;  ///< For `top`: how many besides the seeds.

  /// From `refined`, `zscore`, `top:N` or `none`.
  static Cut parse(std::string_view text);
  std::string name() const;
};

/// What the refined cut reports. A `core` is the tight group at the top of the ranking, such as a protein
/// complex. A `module` is the broader set around it. `automatic` goes by a survey of the network, whatever
/// the seeds.
enum class Scale { automatic, core, module };

inline Choices<Scale> choices_of(Scale) {
  return {{"auto", Scale::automatic}, {"core", Scale::core}, {"module", Scale::module}};
}

struct LocalOptions {
  double restart = 0.5;
  Method method = Method::automatic;
  std::uint32_t walkers = 2048;
  std::uint32_t cascades = 64;  ///< Per walker.
  double tolerance = 1e-6;      ///< Of exact scores, in total variation.
  Cut cut;
  /// Asks the refined cut for modules, with this penalty on size; higher gives smaller ones.
  std::optional<double> resolution;
  /// Whether a scan gives every level of the refined cut around each set, from the broadest inwards.
  bool nested = false;
  Scale scale = Scale::automatic;

  void check() const;
};

Options describe(LocalOptions& options);
/// Only those that decide the scores, and not the cut's.
Options describe_walk(LocalOptions& options);

/// Adds to a record the options that decide the scores.
void record_walk(const ModelOptions& model, LocalOptions options, RunRecord& record);
/// Adds those, and the cut's.
void record_search(const ModelOptions& model, LocalOptions options, RunRecord& record);

struct Member {
  NodeId node;
  bool is_seed;
  float score;  ///< Its share of all visits.
  float z;      ///< The score's standard score among all nodes of its type with an edge.

  bool operator==(const Member&) const = default;
};

struct Community {
  std::string name;
  std::vector<Member> members;  ///< By falling score, then by name. Includes every seed.
  int level = 0;                ///< From 1 in a nested scan, and otherwise 0.
  /// Of a level: the least share of its ties that a member has inside, less the most that an outsider has.
  float sharpness = 0;

  bool operator==(const Community&) const = default;
};

struct ScanReport {
  std::string device;
  std::uint64_t communities = 0;
  std::uint64_t members = 0;
  std::uint64_t drawn_moves = 0;  ///< Without the moves that the push shared out exactly.
  double model_seconds = 0;       ///< Starting the device and building tables; 0 once they are kept.
  double search_seconds = 0;      ///< Scoring and cutting, on the busiest device.
  std::uint64_t searched = 0;     ///< Sets that were answered now,
  std::uint64_t resumed = 0;      ///< and sets whose communities came from a checkpoint.
};

/// A network prepared for queries. Its tables are built on a device when that is first used, and kept.
/// The network must outlive it. One thread at a time may call it.
class LocalModel {
 public:
  using Sink = std::function<void(std::span<const Community>)>;

  explicit LocalModel(const Network& network, const ModelOptions& options = {}, RunOptions run = {});
  LocalModel(Network&&, const ModelOptions& = {}, RunOptions = {}) = delete;
  ~LocalModel();

  /// With `nested`, the broadest level.
  Community local(const SeedSet& seeds, LocalOptions options = {}, ScanReport* report = nullptr);

  /// Gives `sink` the community of each set, or its levels, in order, a batch at a time.
  ScanReport scan(std::span<const SeedSet> sets, const LocalOptions& options, const Sink& sink);

  /// For people, after a scan of these sets: the scale that the survey chose, the sizes at the others, and
  /// how to get them. Empty unless it chose.
  std::string describe_scale(std::span<const SeedSet> sets, const LocalOptions& options);

  const Network& network() const;
  const ModelOptions& options() const;
  const RunOptions& run() const;
  /// For later queries. Tables are built anew only on a device whose own settings changed.
  void set_run(RunOptions run);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stratawalk
