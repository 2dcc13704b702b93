#include "host/hidden/detector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "host/hidden/link_communities.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::hidden {
namespace {

/// For the tries at a split, in turn. The first is the plain algorithm.
constexpr std::array kResolutions = {1.0F, 0.8F, 0.5F, 0.9F, 0.7F, 0.85F, 0.8F, 0.75F};

/// Small graphs are noisy, and more tries cost them little.
int split_tries(const Graph& graph, const HiddenOptions& options) {
  if (options.split_tries != 0) return options.split_tries;
  if (options.base == Base::infomap) return 1;
  constexpr std::size_t kMostArcsOfSmallGraph = 200'000, kTriesOnLargeGraph = 3;
  return graph.arc_target.size() <= kMostArcsOfSmallGraph ? kResolutions.size() : kTriesOnLargeGraph;
}

double x_log_x(u64 count) {
  const auto x = static_cast<double>(count);
  return count == 0 ? 0 : x * std::log(x);
}

/// Louvain, Leiden or Infomap. All parents are split in one batch, on the engine's device.
class OptimiserDetector final : public Detector {
 public:
  OptimiserDetector(Engine& engine, u32 nodes, Objective objective, int tries)
      : engine_(engine), nodes_(nodes), objective_(objective), tries_(tries) {}

  Cover detect(u64 key) override {
    Cover cover = engine_.cluster(objective_, 1, key);
    if (objective_ != Objective::map_equation || merits(cover, std::vector<u32>(cover.count()), 1)[0] >= 0)
      return cover;
    // Greedy merging can stop short of one module even where that has the shortest code.
    for (u32& label : cover.labels) label = label == kNone ? kNone : 0;
    cover.sizes = {std::accumulate(cover.sizes.begin(), cover.sizes.end(), 0U)};
    return cover;
  }

  std::vector<std::vector<Members>> split(std::span<const Members> parents, u64 key) override {
    const Cover parts = make_cover(nodes_, parents);
    engine_.confine(parts);
    std::vector<std::vector<Members>> children(parents.size());
    std::vector<double> best(parents.size(), -HUGE_VAL);
    for (int attempt = 0; attempt < tries_; ++attempt) {
      const Cover cover =
          engine_.cluster(objective_, kResolutions[attempt % kResolutions.size()], key + attempt);
      std::vector<Members> found = members_of(cover);
      std::vector<u32> part_of(found.size());
      for (std::size_t label = 0; label < found.size(); ++label)
        part_of[label] = parts.labels[found[label][0]];
      const std::vector<double> merit = merits(cover, part_of, parts.count());
      for (u32 part = 0; part < parts.count(); ++part) {
        if (merit[part] > best[part]) children[part].clear();
      }
      for (std::size_t label = 0; label < found.size(); ++label) {
        const u32 part = part_of[label];
        if (merit[part] > best[part]) children[part].push_back(std::move(found[label]));
      }
      for (u32 part = 0; part < parts.count(); ++part) best[part] = std::max(best[part], merit[part]);
    }
    return children;
  }

 private:
  /// How much better each part is for being split as in `cover`, than for staying whole. Modularity Q
  /// always gains a little from cutting noise, so it counts as Q^3 / M^2, where M is the most that
  /// communities of those volumes could have: of two splits that are nearly as good, the coarser wins.
  std::vector<double> merits(const Cover& cover, const std::vector<u32>& part_of, u32 parts) {
    struct Sums {
      u64 cut = 0;
      u64 volume = 0;
      u64 squares = 0;
      double code = 0;
    };
    const bool by_code = objective_ == Objective::map_equation;
    const CoverWeights weights = engine_.measure(cover);
    std::vector<Sums> sums(parts);
    for (u32 label = 0; label < cover.count(); ++label) {
      Sums& sum = sums[part_of[label]];
      const u64 volume = weights.volume[label];
      const u64 cut = volume - weights.inner[label];
      sum.cut += cut;
      sum.volume += volume;
      sum.squares += volume * volume;
      if (by_code) sum.code += x_log_x(cut + volume) - 2 * x_log_x(cut);
    }
    std::vector<double> merit(parts);
    for (u32 part = 0; part < parts; ++part) {
      const Sums& sum = sums[part];
      if (sum.squares == sum.volume * sum.volume) continue;
      const auto volume = static_cast<double>(sum.volume);
      const double most = 1 - static_cast<double>(sum.squares) / (volume * volume);
      const double modularity = most - static_cast<double>(sum.cut) / volume;
      merit[part] = by_code ? x_log_x(sum.volume) - sum.code - x_log_x(sum.cut)
                            : modularity * modularity * modularity / (most * most);
    }
    return merit;
  }

  Engine& engine_;
  u32 nodes_;
  Objective objective_;
  int tries_;
};

/// Numbers the members from 0, in order.
Graph induced_subgraph(const Graph& graph, const Members& members) {
  Graph induced;
  const auto size = static_cast<u32>(members.size());
  const u32* targets = graph.arc_target.data();
  for (const NodeId node : members) {
    // Leaping along both lists never reads all of a hub's.
    const u32 end = graph.node_arcs[node + 1];
    for (u32 arc = graph.node_arcs[node], member = 0; arc < end;) {
      member = first_at_least(members.data(), member, size, targets[arc]);
      if (member == size) break;
      if (members[member] != targets[arc]) {
        arc = first_at_least(targets, arc, end, members[member]);
        continue;
      }
      induced.arc_target.push_back(member);
      if (!graph.arc_weight.empty()) induced.arc_weight.push_back(graph.arc_weight[arc]);
      ++arc;
    }
    induced.node_arcs.push_back(static_cast<u32>(induced.arc_target.size()));
  }
  return induced;
}

/// A base algorithm that takes a graph on the host. Parents are split side by side, on threads.
class FunctionDetector final : public Detector {
 public:
  FunctionDetector(Engine& engine, BaseAlgorithm on_whole, BaseAlgorithm on_part, int threads)
      : engine_(engine), on_whole_(std::move(on_whole)), on_part_(std::move(on_part)), threads_(threads) {}

  Cover detect(u64 key) override {
    const Graph graph = engine_.download();
    return make_cover(graph.node_count(), tidy(on_whole_(graph, key), graph.node_count()));
  }

  std::vector<std::vector<Members>> split(std::span<const Members> parents, u64 key) override {
    const Graph graph = engine_.download();
    std::vector<std::vector<Members>> children(parents.size());
    parallel_for(threads_, parents.size(), 1, [&](std::size_t parent, int) {
      const Graph part = induced_subgraph(graph, parents[parent]);
      children[parent] = tidy(on_part_(part, key + parent), part.node_count());
      for (Members& child : children[parent]) {
        for (NodeId& node : child) node = parents[parent][node];
      }
    });
    return children;
  }

 private:
  static std::vector<Members> tidy(std::vector<Members> communities, u32 nodes) {
    for (Members& members : communities) {
      std::sort(members.begin(), members.end());
      members.erase(std::unique(members.begin(), members.end()), members.end());
      if (!members.empty() && members.back() >= nodes) {
        throw InputError(fmt::format("the base algorithm returned node {} of a graph with {} nodes",
                                     members.back(), nodes));
      }
    }
    std::erase_if(communities, [](const Members& members) { return members.size() < 2; });
    std::sort(communities.begin(), communities.end(), is_larger);
    communities.erase(std::unique(communities.begin(), communities.end()), communities.end());
    return communities;
  }

  Engine& engine_;
  BaseAlgorithm on_whole_;
  BaseAlgorithm on_part_;
  int threads_;
};

/// A lone edge is no community, and is not weakened as one.
BaseAlgorithm link_base(const Placement& placement) {
  return [placement](const Graph& graph, u64) {
    std::vector<Members> communities = link_communities(graph, placement);
    std::erase_if(communities, [](const Members& members) { return members.size() < kLeastMembers; });
    return communities;
  };
}

}  // namespace

std::unique_ptr<Detector> make_detector(Engine& engine, const Graph& graph, const HiddenOptions& options,
                                        const Placement& placement) {
  if (options.custom_base) {
    return std::make_unique<FunctionDetector>(engine, options.custom_base, options.custom_base,
                                              placement.threads);
  }
  if (options.base == Base::link) {
    return std::make_unique<FunctionDetector>(engine, link_base(placement), link_base({}), placement.threads);
  }
  const Objective objective = options.base == Base::louvain  ? Objective::modularity
                              : options.base == Base::leiden ? Objective::connected_modularity
                                                             : Objective::map_equation;
  return std::make_unique<OptimiserDetector>(engine, graph.node_count(), objective,
                                             split_tries(graph, options));
}

}  // namespace stratawalk::hidden
