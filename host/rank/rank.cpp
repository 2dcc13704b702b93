#include "stratawalk/rank.hpp"

#include <fmt/format.h>

#include "host/core/false_discovery.hpp"
#include "host/core/first_names.hpp"
#include "host/core/words.hpp"
#include "host/rank/canary.hpp"
#include "host/rank/closeness.hpp"
#include "host/rank/reasons.hpp"
#include "host/rank/significance.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace {

using namespace ranking;

constexpr double kSignificantQ = 0.05;
/// Sets that share one count of the nodes near each, times the network's nodes. It bounds the memory.
constexpr std::size_t kMostPairsInBatch = 4'000'000;

/// Calls `work(index)` on all threads, a few at a time, and `after(first, end)` for each few on the caller's.
template <class Work, class After>
void in_rounds(int threads, std::size_t count, const Work& work, const After& after) {
  constexpr std::size_t kSetsPerThread = 8;
  for (std::size_t first = 0; first < count;) {
    const std::size_t end = std::min(count, first + kSetsPerThread * threads);
    parallel_for(threads, end - first, 1, [&](std::size_t at, int) { work(first + at); });
    after(std::exchange(first, end), end);
  }
}

class Ranker {
 public:
  Ranker(const Network& network, const RankOptions& options, const RunOptions& run)
      : options_(options),
        run_(run),
        threads_(thread_count(run.threads)),
        graph_(network, options.layer_weights, threads_, options.type_restart),
        steps_(graph_, threads_),
        bins_(graph_.network),
        result_{&network, options.layer_weights, {}, {}, {}} {}

  RankResult run(std::span<const SeedSet> given) {
    choose_sets(given);
    choose_candidates();
    const NearnessGraph rounded = nearness_graph(graph_, bins_);
    JobDevice device(run_, cpu_seconds(graph_) * static_cast<double>(nodes_.size()) / graph_.connected_nodes,
                     rank_canary());
    FallingBack<Engine> engine = make_engine(rounded, device);
    result_.sets.resize(sets_.size());
    const std::size_t batch = std::max<std::size_t>(1, kMostPairsInBatch / graph_.node_count());
    for (std::size_t first = 0; first < sets_.size(); first += batch)
      rank_batch(engine, first, std::min(batch, sets_.size() - first));
    result_.device = device.name();
    return std::move(result_);
  }

 private:
  const std::string& name_of(NodeId node) const { return graph_.network.node_names.at(node); }

  void choose_sets(std::span<const SeedSet> given) {
    const auto leads_on = [&](NodeId seed) {
      double strength = 0;
      graph_.for_each_state(seed, [&](u32 state) { strength += graph_.strength_out[state]; });
      return strength > 0;
    };
    const bool is_directed = graph_.network.is_directed();
    const std::string_view edge = is_directed ? "an edge that leads out of it" : "an edge";
    std::vector<std::string_view> skipped;
    for (const SeedSet& set : given) {
      if (std::ranges::none_of(sets_.emplace_back(graph_.usable(set)).nodes, leads_on)) {
        sets_.pop_back();
        skipped.emplace_back(set.name);
      }
    }
    if (sets_.empty()) {
      throw InputError(fmt::format("no seed has {} in the layers that are used, so nothing can be ranked{}",
                                   edge, is_directed ? "; ‹reverse› turns the edges round" : ""));
    }
    if (!skipped.empty()) {
      result_.warnings.push_back(fmt::format("left out {} of {} sets, such as {}: no seed of theirs has {}",
                                             skipped.size(), given.size(), skipped[0], edge));
    }
  }

  void choose_candidates() {
    nodes_ = options_.candidates;
    for (NodeId node = 0; options_.candidates.empty() && node < graph_.node_count(); ++node)
      nodes_.push_back(node);
    nodes_ = with_edges(graph_.network, {"candidates", nodes_}).nodes;
    if (nodes_.empty()) throw InputError("no candidate has an edge in the layers that are used");
    if (!options_.type.empty()) {
      const TypeId type = graph_.network.type_named(options_.type, "type");
      std::erase_if(nodes_, [&](NodeId node) { return !graph_.is_of(node, type); });
      if (nodes_.empty())
        throw InputError(fmt::format("no candidate with an edge is of the type {}", options_.type));
    }
    places_by_type_.resize(graph_.network.type_count());
    for (u32 at = 0; at < nodes_.size(); ++at)
      places_by_type_[graph_.network.type_of(nodes_[at])].push_back(at);
    // Among a patient's variants, a known gene of the disease is the last thing to drop in silence.
    const auto is_seed = [&](NodeId node) {
      return sets_.size() == 1 && std::ranges::binary_search(sets_[0].nodes, node);
    };
    warn_of_candidates("are seeds themselves", is_seed);
    warn_of_candidates("have no edge", [&](NodeId node) { return !graph_.network.has_edge(node); });
    for (const NodeId node : options_.explained) {
      if (is_seed(node))
        throw InputError(fmt::format(
            "‹explain› {}: it is a seed; take it out of the seeds to see how it would rank", name_of(node)));
      if (!std::ranges::binary_search(nodes_, node))
        throw InputError(
            fmt::format("‹explain› {}: it has no edge, or is not among the candidates", name_of(node)));
    }
  }

  template <class Test>
  void warn_of_candidates(std::string_view reason, const Test& test) {
    constexpr std::size_t kMostListed = 20;
    std::vector<std::string_view> names;
    for (const NodeId node : options_.candidates) {
      if (test(node)) names.emplace_back(name_of(node));
    }
    if (names.empty()) return;
    result_.warnings.push_back(
        fmt::format("not ranked, as they {}: {}", reason, first_names(names, kMostListed)));
  }

  /// Half of a batch's progress is its p-values, and half its scores.
  void rank_batch(FallingBack<Engine>& engine, std::size_t first, std::size_t count) {
    const auto tell = [&](double share) {
      const double done = static_cast<double>(first) + share * static_cast<double>(count);
      if (run_.on_progress)
        run_.on_progress({"candidates", static_cast<u64>(done * static_cast<double>(nodes_.size())),
                          sets_.size() * nodes_.size()});
    };
    tell(0);
    const std::span<const SeedSet> sets = std::span(sets_).subspan(first, count);
    const auto p = p_values(engine, bins_, sets, nodes_, threads_, [&](double share) { tell(share / 2); });
    in_rounds(
        threads_, count, [&](std::size_t at) { result_.sets[first + at] = rank_set(sets[at], p[at]); },
        [&](std::size_t begin, std::size_t end) {
          for (std::size_t at = begin; at < end; ++at) {
            result_.sets[first + at].set_p = closeness_p(graph_, bins_, sets[at], run_.random_seed, threads_);
            tell(0.5 + static_cast<double>(at + 1) / static_cast<double>(2 * count));
          }
        });
  }

  SetRanking rank_set(const SeedSet& seeds, const std::vector<double>& p) const {
    SetRanking ranking;
    ranking.seeds = seeds;
    ranking.layer_weights.resize(graph_.layer_count());
    for (std::size_t type = 0; type < places_by_type_.size(); ++type) {
      if (!places_by_type_[type].empty()) add_type(static_cast<TypeId>(type), p, ranking);
    }
    if (!graph_.network.has_types()) return ranking;
    const double total = std::accumulate(ranking.layer_weights.begin(), ranking.layer_weights.end(), 0.0);
    for (double& weight : ranking.layer_weights) weight /= total;
    return ranking;
  }

  /// Those of one type that are no seeds, in no order, with their q but without their reasons.
  std::vector<Candidate> test_candidates(TypeId type, const SeedSet& seeds, const TypeScores& scores,
                                         const std::vector<double>& p) const {
    std::vector<Candidate> near, far;
    for (const u32 at : places_by_type_[type]) {
      if (std::ranges::binary_search(seeds.nodes, nodes_[at])) continue;
      (p[at] < 1 ? near : far)
          .push_back({nodes_[at], scores.score[nodes_[at]], p[at], 1, Candidate::kNone, Candidate::kNone});
    }
    std::ranges::sort(near, {}, &Candidate::p);
    adjust_for_discoveries(near, near.size() + far.size(), &Candidate::p, &Candidate::q, 1,
                           std::multiplies<>());
    near.insert(near.end(), far.begin(), far.end());
    return near;
  }

  void add_type(TypeId type, const std::vector<double>& p, SetRanking& ranking) const {
    const TypeScores scores(graph_, steps_, ranking.seeds, type);
    const std::vector<float>& weights = scores.within ? scores.within->layer_weight : graph_.layer_share;
    std::ranges::transform(ranking.layer_weights, weights, ranking.layer_weights.begin(), std::plus<>());
    std::vector<Candidate> all = test_candidates(type, ranking.seeds, scores, p);
    ranking.tested += static_cast<u32>(all.size());
    ranking.significant +=
        std::ranges::count_if(all, [](const Candidate& one) { return one.q <= kSignificantQ; });

    // A node to be explained may stand anywhere, and its rank is wanted.
    const u32 usual = options_.candidates.empty() ? RankOptions::kUsualTop : RankOptions::kAll;
    const std::size_t listed = std::min<std::size_t>(all.size(), options_.top == 0 ? usual : options_.top);
    const auto comes_first = [](const Candidate& one, const Candidate& other) {
      return one.score != other.score ? one.score > other.score : one.node < other.node;
    };
    if (options_.explained.empty()) {
      std::ranges::nth_element(all, all.begin() + listed, comes_first);
      all.resize(listed);
    }
    std::ranges::sort(all, comes_first);
    const Reasons reasons(graph_, scores);
    reasons.name_best_sources(all);
    mark_linked(ranking.seeds, all);
    for (const NodeId node : options_.explained) {
      const auto found = std::ranges::find(all, node, &Candidate::node);
      if (found != all.end())
        ranking.explained.push_back(
            {static_cast<u32>(found - all.begin() + 1), *found, reasons.explain(node)});
    }
    ranking.candidates.insert(ranking.candidates.end(), all.begin(), all.begin() + listed);
  }

  void mark_linked(const SeedSet& seeds, std::span<Candidate> candidates) const {
    std::vector<bool> is_linked(graph_.node_count());
    for (const NodeId seed : seeds.nodes) {
      graph_.for_each_state(seed, [&](u32 state) {
        graph_.for_each_partner(state, [&](u32 other, float) { is_linked[graph_.state_node[other]] = true; });
      });
    }
    for (Candidate& candidate : candidates) candidate.is_linked = is_linked[candidate.node];
  }

  const RankOptions& options_;
  const RunOptions& run_;
  int threads_;
  StepGraph graph_;
  CrossingSteps steps_;
  DegreeBins bins_;
  std::vector<SeedSet> sets_;
  std::vector<NodeId> nodes_;                     // The candidates of any set, in order.
  std::vector<std::vector<u32>> places_by_type_;  // In `nodes_`.
  RankResult result_;
};

std::vector<SeedSet> sets_to_rank(const Network& network, std::span<const SeedSet> sets, bool each) {
  if (!each) {
    return std::ranges::any_of(sets, &SeedSet::stands_alone) ? std::vector(sets.begin(), sets.end())
                                                             : list_as_one_set(network, sets);
  }
  std::vector<SeedSet> singles;
  std::vector<bool> is_taken(network.node_names.size());
  for (const SeedSet& set : sets) {
    for (const NodeId node : set.nodes) {
      if (is_taken.at(node)) continue;
      is_taken[node] = true;
      singles.push_back({network.distinct_name(node), {node}});
    }
  }
  return singles;
}

}  // namespace

RankResult rank(const Network& network, std::span<const SeedSet> sets, const RankOptions& options,
                const RunOptions& run) {
  options.check();
  return Ranker(network, options, run).run(sets_to_rank(network, sets, options.each));
}

std::vector<std::vector<ExplainedCandidate>> explain_first(const RankResult& result, std::size_t count,
                                                           const RunOptions& run) {
  const int threads = thread_count(run.threads);
  const StepGraph graph(*result.network, result.given_weights, threads);
  const CrossingSteps steps(graph, threads);
  std::vector<std::vector<ExplainedCandidate>> all(result.sets.size());
  parallel_for(threads, all.size(), 1, [&](std::size_t at, int) {
    const SetRanking& set = result.sets[at];
    for (auto first = set.candidates.begin(), end = first; first != set.candidates.end(); first = end) {
      const TypeId type = graph.network.type_of(first->node);
      end = std::find_if(first, set.candidates.end(),
                         [&](const Candidate& one) { return !graph.is_of(one.node, type); });
      const TypeScores scores(graph, steps, set.seeds, type);
      const Reasons reasons(graph, scores);
      for (u32 place = 0; place < std::min<std::size_t>(count, end - first); ++place)
        all[at].push_back({place + 1, first[place], reasons.explain(first[place].node)});
    }
  });
  return all;
}

void score_nodes(const Network& network, std::span<const SeedSet> sets, const LayerWeights& layer_weights,
                 const RunOptions& run, const std::function<void(std::size_t, std::span<const float>)>& sink,
                 const TypeShares& type_shares) {
  const int threads = thread_count(run.threads);
  const StepGraph graph(network, layer_weights, threads, type_shares);
  const CrossingSteps steps(graph, threads);
  std::vector<std::vector<float>> scores(sets.size());
  in_rounds(
      threads, sets.size(),
      [&](std::size_t at) {
        const SeedSet seeds = graph.usable(sets[at]);
        if (seeds.nodes.empty()) throw InputError(fmt::format("no seed of {} has an edge", seeds.name));
        scores[at].assign(graph.node_count(), -INFINITY);
        for (std::size_t type = 0; type < network.type_count(); ++type) {
          if (graph.nodes_by_type[type] == 0) continue;
          std::ranges::transform(scores[at], TypeScores(graph, steps, seeds, static_cast<TypeId>(type)).score,
                                 scores[at].begin(),
                                 [](float one, float other) { return std::max(one, other); });
        }
      },
      [&](std::size_t first, std::size_t end) {
        for (std::size_t at = first; at < end; ++at) sink(at, std::exchange(scores[at], {}));
        if (run.on_progress) run.on_progress({"sets", end, sets.size()});
      });
}

std::string RankResult::verdict() const {
  constexpr std::size_t kLayersNamed = 4;
  constexpr std::string_view kGoByScores = "go by the scores, since one seed seldom makes q small";
  if (sets.size() > 1 &&
      std::ranges::none_of(sets, [](const SetRanking& set) { return set.set_p.has_value(); }))
    return fmt::format("{} rankings of one seed each; {}", sets.size(), kGoByScores);
  if (sets.size() > 1) {
    return fmt::format(
        "of {} sets, {} are closer than random genes of their degrees at p ≤ 0.05, and {} have a candidate "
        "at q ≤ 0.05",
        sets.size(),
        std::ranges::count_if(sets,
                              [](const SetRanking& set) { return set.set_p.value_or(1) <= kSignificantQ; }),
        std::ranges::count_if(sets, &SetRanking::significant));
  }
  const SetRanking& set = sets.at(0);
  if (!set.set_p && set.significant == 0)
    return fmt::format("{} for one seed; {}", counted(set.tested, "candidate"), kGoByScores);
  std::string text = set.set_p ? describe_closeness(*set.set_p) + "; " : "";
  text += fmt::format("{} of {} at q ≤ 0.05", set.significant, counted(set.tested, "candidate"));
  if (set.layer_weights.size() == 1) return text;
  std::vector<LayerId> layers(set.layer_weights.size());
  std::iota(layers.begin(), layers.end(), 0);
  std::ranges::stable_sort(layers, std::greater<>(), [&](LayerId layer) { return set.layer_weights[layer]; });
  text += layers.size() > kLayersNamed ? "\nthe heaviest layers:" : "\nlayers:";
  for (std::size_t at = 0; at < std::min(layers.size(), kLayersNamed); ++at)
    text += fmt::format("{} {} {:.0f}%", at == 0 ? "" : ",", network->layer_names[layers[at]],
                        100 * set.layer_weights[layers[at]]);
  return text;
}

}  // namespace stratawalk
