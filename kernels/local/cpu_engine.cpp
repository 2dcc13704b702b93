// The CPU's schedule: each thread takes whole queries, from walk to cut, in memory of its own.
#include "kernels/local/cut/cpu_cutter.hpp"
#include "kernels/local/exact/cpu_power.hpp"
#include "kernels/local/exact/cpu_push.hpp"
#include "kernels/local/prepared_engine.hpp"
#include "kernels/local/walk/cpu_walker.hpp"

namespace stratawalk {
namespace {

constexpr Totals kExactTotals{0, kExactMass, 0};

struct Walking {
  explicit Walking(const WalkView& tables) : walker(tables), tally(tables.model.nodes) {}

  CpuWalker walker;
  CpuTally tally;
};

struct alignas(64) Worker {
  Worker(const TieView& ties, u32 nodes) : cutter(ties, nodes) {}

  CpuCutter cutter;
  std::optional<Walking> walking;  ///< Exact scores need none of it.
  LocalPush push;
  PowerIteration power;
};

class CpuEngine final : public PreparedEngine<CpuExecutor> {
 public:
  CpuEngine(const Network& network, const ModelSettings& settings, int threads)
      : PreparedEngine(network, settings, threads), workers_(threads) {}

  BatchLimits prepare(const Plan& plan) override {
    build_for(plan);
    // A batch gives each thread several turns, so that threads end it at about the same time.
    constexpr u32 kTurns = 4, kWalksInTurn = 64;
    constexpr u32 kLeastKeys = 1U << 19, kMostKeys = 1U << 24;
    const auto teams = static_cast<u32>(threads());
    if (!plan.exact) return {kTurns * kWalksInTurn * teams, kLeastKeys, teams};
    // Exact scores come a vector's width at a time: for each thread, or on a large network for all together.
    const u32 vectors = PowerIteration::sweeps_in_place(model()) ? kTurns * teams : 1;
    const u64 keys_without_cut = u64{PowerIteration::kWidth} * model().nodes * teams;
    return {vectors * PowerIteration::kWidth,
            static_cast<u32>(std::clamp<u64>(keys_without_cut, kLeastKeys, kMostKeys)), teams};
  }

  Answers answer(const Plan& plan, const Batch& batch) override {
    const auto size = static_cast<u32>(batch.queries.size());
    const BatchView view{size, batch.queries.data(), batch.starts.data(), batch.seeds.data(), node_classes()};
    Answers answers{std::vector<u64>(batch.keys), std::vector<u32>(size), std::vector<u32>(size),
                    std::vector<Totals>(size), std::vector<Level>(plan.nested ? size * plan.scales : 0)};
    if (plan.exact) {
      iterate(plan, view, push(plan, view, answers), answers);
    } else {
      consider_paths(plan, batch);
      walk_all(plan, view, answers);
    }
    return answers;
  }

 private:
  int threads() const { return executor_.threads(); }

  Worker& worker(int index) {
    if (!workers_[index]) workers_[index] = std::make_unique<Worker>(ties(), model().nodes);
    return *workers_[index];
  }

  /// Keeps paths if this scan will repay them, or if earlier ones would have.
  void consider_paths(const Plan& plan, const Batch& batch) {
    if (plan.chances != chances_) {
      chances_ = plan.chances;
      paths_.reset();
      moves_ = queries_ = 0;
    }
    // Before any query has been walked, this is a low guess at the moves that the push leaves to be drawn.
    constexpr u32 kVisitsPerDrawnMove = 16;
    const u64 each = queries_ == 0 ? batch.most_visits / kVisitsPerDrawnMove : moves_ / queries_;
    const u64 coming = each * (batch.queries.size() + batch.following);
    if (!paths_ && KeptPaths::would_repay(model(), chances_, std::max(moves_, coming)))
      paths_.emplace(walk(), chances_, executor_);
  }

  void walk_all(const Plan& plan, const BatchView& batch, Answers& answers) {
    const WalkView& tables = walk();
    parallel_for(threads(), batch.size, 1, [&](std::size_t index, int thread) {
      Worker& own = worker(thread);
      Walking& walking = own.walking ? *own.walking : own.walking.emplace(tables);
      const Query& query = batch.queries[index];
      const Totals totals =
          walking.walker.walk(batch, query, chances_, paths_ ? &*paths_ : nullptr, walking.tally.view());
      own.cutter.cut(plan, batch, index, totals, answers, [&](const Candidates& candidates) {
        return walking.tally.drain(candidates, query.most_keys);
      });
    });
    for (const Totals& totals : answers.totals) moves_ += totals.drawn_moves;
    queries_ += batch.size;
  }

  /// Answers the queries for which local push is cheaper, and returns the others.
  std::vector<u32> push(const Plan& plan, const BatchView& batch, Answers& answers) {
    if (!weighed_) weighed_ = transitions();
    std::vector<u8> pushed(batch.size);
    parallel_for(threads(), batch.size, 1, [&](std::size_t index, int thread) {
      Worker& own = worker(thread);
      if (!own.push.run(weighed_->view, plan, batch, batch.queries[index])) return;
      pushed[index] = 1;
      own.cutter.cut(plan, batch, index, kExactTotals, answers, [&](const Candidates& candidates) {
        u64 squares = 0;
        for (const u32 node : own.push.reached())
          squares += candidates.offer_score(SerialTeam{}, node, own.push.score(node));
        return squares;
      });
    });
    std::vector<u32> rest;
    for (u32 index = 0; index < batch.size; ++index) {
      if (pushed[index] == 0) rest.push_back(index);
    }
    return rest;
  }

  void iterate(const Plan& plan, const BatchView& batch, std::span<const u32> queries, Answers& answers) {
    if (!matrix_ && !queries.empty()) {
      std::vector<u32> order = neighbourly_order(tied_nodes(), ties().begin, ties().target);
      if (model().nodes > tied_nodes()) order.push_back(tied_nodes());
      in_ = in_arcs();
      matrix_.emplace(model(), in_.view, std::move(order), threads());
      in_.values = {};  // The matrix goes on reading only where the rows begin.
    }
    constexpr std::size_t kWidth = PowerIteration::kWidth;
    const std::size_t groups = divide_up(queries.size(), kWidth);
    const bool apart = PowerIteration::sweeps_in_place(model());
    const int inner_threads = apart ? 1 : threads();
    parallel_for(apart ? threads() : 1, groups, 1, [&](std::size_t group, int thread) {
      const auto members = queries.subspan(group * kWidth, std::min(kWidth, queries.size() - group * kWidth));
      PowerIteration& power = worker(thread).power;
      power.run(*matrix_, plan, batch, members, inner_threads);
      parallel_for(inner_threads, members.size(), 1, [&](std::size_t lane, int inner) {
        worker(thread + inner)
            .cutter.cut(plan, batch, members[lane], kExactTotals, answers, [&](const Candidates& candidates) {
              const float* scores = power.scores(lane);
              return SerialTeam{}.sum(model().nodes, [&](u32 node) {
                return candidates.offer_score(SerialTeam{}, node, scores[node]);
              });
            });
      });
    });
  }

  std::vector<std::unique_ptr<Worker>> workers_;
  std::optional<Owned<CpuExecutor, Transitions>> weighed_;
  Owned<CpuExecutor, InArcs> in_{};
  std::optional<OrderedMatrix> matrix_;
  Chances chances_;
  u64 moves_ = 0, queries_ = 0;  ///< So far, with those chances.
  std::optional<KeptPaths> paths_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(const Network& network, const ModelSettings& settings, int threads) {
  return std::make_unique<CpuEngine>(network, settings, threads);
}

}  // namespace stratawalk
