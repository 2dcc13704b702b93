// Candidates for a list of genes: every other node, by how much it is linked as the seeds are to each other.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/run.hpp"
#include "stratawalk/seeds.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

using LayerWeights = std::map<std::string, double>;

struct RankOptions {
  static constexpr std::uint32_t kUsualTop = 100, kAll = ~std::uint32_t{0};

  std::uint32_t top =
      0;  ///< Rows for each set and type. 0: all of `candidates` if there are any, or else `kUsualTop`.
  /// By name. 0 leaves a layer out. Any other weight stops the learning of layers, and the rest then weigh 1.
  LayerWeights layer_weights = {};
  std::vector<NodeId> candidates = {};  ///< Only these are ranked, and q is over them. Empty: all nodes.
  std::vector<NodeId> explained = {};   ///< Nodes whose scores are taken apart, wherever they rank.
  std::string type = {};                ///< Only nodes of this type are ranked. Empty: each type on its own.
  TypeShares type_restart = {};
  bool each = false;  ///< Whether every seed is a set of its own.

  void check() const;
};

/// Without the lists of nodes.
Options describe(RankOptions& options);

/// The genes of a list or a table that the reader's network has. It warns of the others.
std::vector<NodeId> read_candidates(const SetReader& reader, SetSource source);
/// Each must be in the reader's network.
std::vector<NodeId> nodes_to_explain(const SetReader& reader, const std::vector<std::string>& names);

struct Candidate {
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  NodeId node;
  float score;  ///< The natural log of how much likelier it is to belong to the set than its type's average.
  double p;     ///< The chance that random seeds of the same degrees are as near to it.
  double q;     ///< Benjamini and Hochberg's, over the set's candidates of its type.
  NodeId best_seed;        ///< The seed that gave most; `kNone` if none is within four steps.
  LayerId best_layer;      ///< The layer that gave most, or `kNone`.
  bool is_linked = false;  ///< Whether an edge joins it to a seed.

  bool operator==(const Candidate&) const = default;
};

/// Where the score that a node has from seeds within two steps, or of other types, comes from. Lists are by
/// falling share.
struct Explanation {
  struct Part {
    std::uint32_t source;  ///< A node or a layer.
    double share;
  };
  struct Path {
    NodeId seed;
    std::optional<NodeId> via;
    LayerId layer;
    double share;
    bool is_chain = false;  ///< More nodes lie between the seed and `via`, as they may between types.
  };

  std::vector<Part> seeds, layers;  ///< All that gave anything. Each list sums to 1.
  std::vector<Path> paths;          ///< The heaviest few.
};

struct ExplainedCandidate {
  std::uint32_t rank;
  Candidate candidate;
  Explanation explanation;
};

struct SetRanking {
  SeedSet seeds;                      ///< Those with an edge, in order.
  std::optional<double> set_p;        ///< See `closeness_p`.
  std::vector<double> layer_weights;  ///< What each layer earned, or was given. They sum to 1.
  std::uint32_t tested = 0;           ///< Candidates, whether listed or not,
  std::uint32_t significant = 0;      ///< and those with q up to 0.05.
  std::vector<Candidate> candidates;  ///< By type, falling score and name. No seed is among them.
  std::vector<ExplainedCandidate> explained;
};

struct RankResult {
  const Network* network = nullptr;
  LayerWeights given_weights;
  std::vector<SetRanking> sets;  ///< Those with a seed that has an edge.
  std::vector<std::string> warnings;
  std::string device;

  /// For people: whether the seeds are close, which layers earned most, and how many candidates stand out.
  std::string verdict() const;
};

/// A plain list of seeds is one set, unless some `stands_alone`. A set's result does not depend on the
/// others. The network must outlive the result.
RankResult rank(const Network& network, std::span<const SeedSet> sets, const RankOptions& options = {},
                const RunOptions& run = {});

/// For each set of a result, its first `count` candidates of each type, with their explanations.
std::vector<std::vector<ExplainedCandidate>> explain_first(const RankResult& result, std::size_t count,
                                                           const RunOptions& run = {});

/// Only the scores: calls `sink(set's position, score of each node)` in order. Each set needs a seed with an
/// edge. Nodes without an edge have minus infinity, and scores compare only within a type.
void score_nodes(const Network& network, std::span<const SeedSet> sets, const LayerWeights& layer_weights,
                 const RunOptions& run, const std::function<void(std::size_t, std::span<const float>)>& sink,
                 const TypeShares& type_shares = {});

/// The chance that random genes of the same degrees are as close to each other as these seeds, from up to 999
/// draws, and so at least 0.001. It needs two seeds with an edge.
std::optional<double> closeness_p(const Network& network, const SeedSet& seeds,
                                  const LayerWeights& layer_weights = {}, const RunOptions& run = {});
/// That, for people.
std::string describe_closeness(double p);

/// A row for each candidate of `sets`, which are the result's or some of them.
ResultTable rank_table(const RankResult& result, std::span<const SetRanking> sets);
/// A row for each seed, layer and path of each explained node. Its annexes are the `sets` and their `layers`.
ResultTable explanation_table(const RankResult& result);

/// Writes the candidates. The caller commits the file.
void write_ranking(OutputFile& file, Format format, const RankResult& result, const RunRecord& record = {},
                   int threads = 0);

}  // namespace stratawalk
