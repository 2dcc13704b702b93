// The GPU's schedule: a team for each query, one launch for each step of a batch, and only members
// copied back. It names no CUDA type, so the tests run it on the host too.
//
// Its `Device` is an executor with these members besides:
//   free_bytes()                        what may still be allocated
//   wait()                              ends when all work has, and throws if any failed
//   trim()                              gives back the memory of arrays that are gone
//   drives_display()                    whether a long launch would freeze a screen, and be killed
//   fast_words()                        the most shared memory that a team can have
//   resident_teams<Work>(fast_words)    how many teams run at once
//   run_teams(work, teams, items, fast_words)    work(team, team's number, item, fast memory) for each item
//   product(model, in, input, output, width)     an object whose run() multiplies by those arcs' chances
#pragma once

#include <bit>

#include "kernels/cuda/module.hpp"
#include "kernels/local/cut/refine.hpp"
#include "kernels/local/exact/iteration.hpp"
#include "kernels/local/prepared_engine.hpp"
#include "kernels/local/walk/team_walk.hpp"

namespace stratawalk {

constexpr u32 kCounterWords = sizeof(TeamCounters) / sizeof(u32);

/// The steps that a team makes in one launch. It makes a few hundred million a second, since each of its
/// threads waits for about two loads from memory in a step.
constexpr u32 kStepsInLaunch = 1U << 24;
/// One query cannot be split among launches, and a display's watchdog may end a launch after two seconds.
constexpr u32 kMostStepsBesideDisplay = 1U << 27;

template <Counting kCounting>
struct WalkWork {
  static constexpr u32 kThreads = 512;
  static constexpr bool kIsGlobal = kCounting == Counting::global_by_node;
  WalkJob job;
  u32 table_words;
  WalkScratch layout;
  RankingView ranking;
  u32 first_query = 0;
  u64* scratch = nullptr;
  u32* residual = nullptr;
  u32* global_tables = nullptr;

  u32 fast_words() const { return kCounterWords + (kIsGlobal ? 0 : table_words); }
  u64 global_table_words() const { return kIsGlobal ? table_words : 0; }

  template <class Team>
  SW_HD void operator()(const Team& team, u32 number, u32 item, u32* fast) const {
    u32* table = kIsGlobal ? global_tables + u64{number} * table_words : fast + kCounterWords;
    walk_and_select<kCounting != Counting::shared_hashed>(
        team, job, first_query + item, table, table_words, *reinterpret_cast<TeamCounters*>(fast), layout,
        scratch + number * layout.words(), residual + number * layout.push.residual_words(), ranking);
  }
};

/// Selects from columns of exact scores.
struct ScoreWork {
  static constexpr u32 kThreads = 512;
  BatchView batch;
  u32 first_query;
  u32 nodes;
  std::size_t width;
  const float* scores;
  u64* scratch;
  RankingView ranking;

  template <class Team>
  SW_HD void operator()(const Team& team, u32 number, u32 column, u32* fast) const {
    SelectionCounters& counters = *reinterpret_cast<SelectionCounters*>(fast);
    const Query query = batch.queries[first_query + column];
    u64* offered = scratch + u64{number} * 2 * nodes;
    const Candidates candidates = open_candidates(team, batch, query, kExactMass, offered, counters);
    const u64 squares = team.sum(
        nodes, [&](u32 node) { return candidates.offer_score(team, node, scores[node * width + column]); });
    ranking.store(team, first_query + column, query, {squares, kExactMass, 0}, offered, offered + nodes,
                  counters);
  }
};

struct RefineWork {
  static constexpr u32 kThreads = 256;
  TieView ties;
  Scales scales;
  Level* levels;
  BatchView batch;
  RankingView ranking;
  u32 most_keys;
  Candidate* candidates = nullptr;
  float* changes = nullptr;
  u32* tables = nullptr;

  SW_HD u64 table_words() const { return 2 * u64{HashedTies::slots_for(most_keys)}; }

  template <class Team>
  SW_HD void operator()(const Team& team, u32 number, u32 index, u32*) const {
    const Query query = batch.queries[index];
    const u32 count = ranking.end[index] - query.first_key;
    const u32 slots = HashedTies::slots_for(count);
    u32* table = tables + number * table_words();
    Candidate* own = candidates + u64{number} * most_keys;
    u64* keys = ranking.keys + query.first_key;
    const HashedTies among{ties, keys, table, table + slots, slots};
    const u32 size =
        Refiner<const HashedTies>{ties, scales, among,      own, changes + 2 * u64{number} * most_keys,
                                  keys, count,  query.seeds}
            .run(team, scales.report_all ? levels + index * scales.count : nullptr);
    team.once([&] { ranking.end[index] = query.first_key + size; });
  }
};

template <class Device>
class TeamEngine final : public PreparedEngine<Device> {
 public:
  using PreparedEngine<Device>::PreparedEngine;

  BatchLimits prepare(const Plan& plan) override {
    this->build_for(plan);
    if (plan.exact && !in_) in_ = this->in_arcs();
    device().wait();  // A launch fails late, and a GPU that then gets no batch would never tell.
    // A key is held twice to sort it. That takes a quarter of the memory, and leaves the rest for scratch.
    const u64 room = device().free_bytes() / 8 / sizeof(u64);
    const auto keys = static_cast<u32>(std::min<u64>(kUsualKeys, room));
    const u32 queries =
        std::clamp(keys / kKeysPerQuery, 1U, u32{plan.exact ? kMostExactQueries : kMostWalks});
    if (plan.exact) return {queries, keys};
    return {queries, keys, device().template resident_teams<WalkWork<Counting::shared_hashed>>(kCounterWords),
            static_cast<u32>(std::min<u64>(kMostKeys, room))};
  }

  void finish() override {
    residual_ = {};
    device().trim();
  }

  Answers answer(const Plan& plan, const Batch& batch) override {
    const auto size = static_cast<u32>(batch.queries.size());
    const auto queries = device().share(batch.queries);
    const auto starts = device().share(batch.starts);
    const auto seeds = device().share(batch.seeds);
    const BatchView view{size, queries.data(), starts.data(), seeds.data(), this->node_classes()};
    std::vector<u32> first_keys;
    first_keys.reserve(size);
    for (const Query& query : batch.queries) first_keys.push_back(query.first_key);
    const auto begins = device().share(first_keys);
    auto keys = device().template allocate<u64>(batch.keys);
    const auto ends = device().template allocate<u32>(size);
    const auto totals = device().template allocate<Totals>(size);

    RankingView ranking{keys.data(), ends.data(), totals.data()};
    if (plan.exact) {
      iterate(plan, view, ranking);
    } else {
      walk_all(plan, batch, view, ranking);
    }
    device().sort_segments(keys, begins.data(), ends.data(), size);
    ranking.keys = keys.data();
    const auto levels = device().template allocate<Level>(plan.nested ? size * plan.scales : 0);
    if (plan.scales > 0) refine(plan, view, batch.most_keys, ranking, levels.data());
    Answers answers = collect(view, ranking);
    answers.levels = device().download(levels.data(), levels.size());
    return answers;
  }

  // The steps are public only because nvcc refuses device lambdas in private members.

  void walk_all(const Plan& plan, const Batch& batch, const BatchView& view, const RankingView& ranking) {
    if (batch.most_steps > kMostStepsBesideDisplay && device().drives_display()) {
      throw GpuError("a walk this long would freeze the display that the GPU drives",
                     "lower ‹walkers› or ‹cascades›, or use ‹device› cpu");
    }
    const WalkJob job{this->walk(), view, plan.chances};
    const u32 nodes = this->model().nodes;
    const WalkScratch by_node{
        {this->model().states, batch.most_visits}, std::min(nodes, batch.most_visits), 0};
    const u32 room = device().fast_words() - kCounterWords;
    Counting counting = plan.counting;
    if (counting == Counting::best) {
      counting = nodes <= room                                       ? Counting::shared_by_node
                 : batch.most_visits <= std::max(nodes, kLongestLog) ? Counting::shared_hashed
                                                                     : Counting::global_by_node;
    }
    if (counting == Counting::shared_by_node) {
      run_walks(WalkWork<Counting::shared_by_node>{job, nodes, by_node, ranking}, batch);
    } else if (counting == Counting::global_by_node) {
      run_walks(WalkWork<Counting::global_by_node>{job, nodes, by_node, ranking}, batch);
    } else {
      const WalkScratch with_log{by_node.push, by_node.reached, batch.most_visits};
      const u32 words = std::min({room, nodes, kMostHashedWords});
      run_walks(WalkWork<Counting::shared_hashed>{job, words, with_log, ranking}, batch);
    }
  }

  template <class Work>
  void run_walks(Work work, const Batch& batch) {
    const u32 queries = work.job.batch.size;
    const u64 residual_words = work.layout.push.residual_words();
    const u64 bytes_each =
        work.layout.words() * sizeof(u64) + (residual_words + work.global_table_words()) * sizeof(u32);
    const u32 teams = teams_for<Work>(queries, work.fast_words(), bytes_each, residual_.size() * sizeof(u32));
    const u64 wanted = teams * residual_words;
    // What an earlier batch left is reused, unless its unwanted part takes room that this one may need.
    if (residual_.size() < wanted || (residual_.size() - wanted) * sizeof(u32) > device().free_bytes() / 2) {
      residual_ = {};
      residual_ = device().template zeros<u32>(wanted);
    }
    const auto scratch = device().template allocate<u64>(teams * work.layout.words());
    const auto tables = device().template allocate<u32>(teams * work.global_table_words());
    work.scratch = scratch.data();
    work.residual = residual_.data();
    work.global_tables = tables.data();
    const u64 in_launch = u64{teams} * std::max(1U, kStepsInLaunch / batch.most_steps);
    for (u64 first = 0; first < queries; first += in_launch) {
      const auto items = static_cast<u32>(std::min<u64>(in_launch, queries - first));
      work.first_query = static_cast<u32>(first);
      device().run_teams(work, std::min(teams, items), items, work.fast_words());
    }
  }

  void iterate(const Plan& plan, const BatchView& batch, const RankingView& ranking) {
    const Transitions model = this->model();
    const u64 column_bytes =
        (2 * u64{model.states} + model.nodes) * sizeof(float) + 2 * u64{model.nodes} * sizeof(u64);
    std::size_t width = std::min(kMostColumns, std::bit_ceil(batch.size));
    while (width > 1 && width * column_bytes > device().free_bytes() / 2) width /= 2;
    const auto leaving_array = device().template allocate<float>(model.states * width);
    const auto arrived_array = device().template allocate<float>(model.states * width);
    const auto score_array = device().template allocate<float>(model.nodes * width);
    const auto scratch = device().template allocate<u64>(2 * width * model.nodes);
    float* leaving = leaving_array.data();
    float* arrived = arrived_array.data();
    float* scores = score_array.data();
    const auto product = device().product(model, in_->view, leaving, arrived, static_cast<u32>(width));
    const float seed_weight = plan.seed_weight;
    const auto survival = static_cast<float>(plan.chances.survival * 0x1p-32);

    for (u32 first = 0; first < batch.size; first += width) {
      const u32 columns = std::min<u32>(width, batch.size - first);
      device().for_each(model.states * width, [=] SW_HD(std::size_t cell) { leaving[cell] = 0; });
      device().for_each(model.nodes * width, [=] SW_HD(std::size_t cell) { scores[cell] = 0; });
      device().for_each(columns, [=] SW_HD(std::size_t column) {
        place_starts(model, batch, batch.queries[first + column], seed_weight, width, leaving + column,
                     scores + column);
      });
      for (u32 pass = 1; pass <= plan.passes; ++pass) {
        // The last pass stands in for all after it.
        const float weight = pass < plan.passes ? seed_weight : 1 - seed_weight;
        product.run();
        device().for_each(model.nodes * width, [=] SW_HD(std::size_t cell) {
          const auto node = static_cast<u32>(cell / width);
          const std::size_t own = model.node_layers[node].first_state * width + cell % width;
          settle_node(model, node, survival, weight, width, arrived + own, leaving + own, scores[cell]);
        });
      }
      device().run_teams(ScoreWork{batch, first, model.nodes, width, scores, scratch.data(), ranking},
                         columns, columns, kCounterWords);
    }
  }

  void refine(const Plan& plan, const BatchView& batch, u32 most_keys, const RankingView& ranking,
              Level* levels) {
    const auto size_factor = device().share(plan.size_factor);
    RefineWork work{this->ties(), Scales::of(plan, size_factor.data()), levels, batch, ranking, most_keys};
    const u32 teams = teams_for<RefineWork>(
        batch.size, 0,
        most_keys * (sizeof(Candidate) + 2 * sizeof(float)) + work.table_words() * sizeof(u32));
    const auto candidates = device().template allocate<Candidate>(u64{teams} * most_keys);
    const auto tables = device().template allocate<u32>(teams * work.table_words());
    const auto changes = device().template allocate<float>(2 * u64{teams} * most_keys);
    work.changes = changes.data();
    work.candidates = candidates.data();
    work.tables = tables.data();
    device().run_teams(work, teams, batch.size, 0);
  }

  /// Packs the members of all queries together, and copies them to the host.
  Answers collect(const BatchView& batch, const RankingView& ranking) {
    const auto offset_array = device().template allocate<u32>(batch.size + 1);
    u32* offsets = offset_array.data();
    device().for_each(batch.size, [=] SW_HD(std::size_t index) {
      offsets[index] = ranking.end[index] - batch.queries[index].first_key;
    });
    const u32 members = device().counts_to_offsets(offsets, batch.size);
    const auto packed_array = device().template allocate<u64>(members);
    u64* packed = packed_array.data();
    device().for_each_row(batch.size, [=] SW_HD(u32 index, typename Device::Lane lane) {
      for (u32 at = lane.index; at < offsets[index + 1] - offsets[index]; at += lane.count) {
        packed[offsets[index] + at] = ranking.keys[batch.queries[index].first_key + at];
      }
    });
    return {device().download(packed, members),
            device().download(offsets, batch.size),
            device().download(offsets + 1, batch.size),
            device().download(ranking.totals, batch.size),
            {}};
  }

 private:
  /// A query's other arrays are small beside so many keys.
  static constexpr u32 kKeysPerQuery = 64;
  /// Enough to fill any GPU several times over, and few enough for progress to show.
  static constexpr u32 kMostWalks = 8192, kMostExactQueries = 1024;
  static constexpr u32 kUsualKeys = 1U << 22;
  static constexpr u32 kMostKeys = 1U << 27;
  /// A logged visit takes 16 bytes of a team's memory. A walk of the default length makes under half as many.
  static constexpr u32 kLongestLog = 1U << 20;
  /// A larger table would take the cache that the walk's own loads need.
  static constexpr u32 kMostHashedWords = 12000;
  /// The queries whose exact scores are summed at once.
  static constexpr u32 kMostColumns = 128;

  const Device& device() const { return this->executor_; }

  /// As many teams as run at once and have room for their scratch memory, some of which may be `held_bytes`
  /// already. A third is left for the keys and the allocator.
  template <class Work>
  u32 teams_for(u32 items, u32 fast_words, u64 bytes_each, u64 held_bytes = 0) const {
    const u64 affordable = (device().free_bytes() + held_bytes) / 3 * 2 / bytes_each;
    return static_cast<u32>(
        std::clamp<u64>(affordable, 1, std::min(items, device().template resident_teams<Work>(fast_words))));
  }

  std::optional<Owned<Device, InArcs>> in_;
  /// The push's mass by team and state. Each query leaves its part zero, so a scan zeroes it only once.
  typename Device::template Array<u32> residual_;
};

}  // namespace stratawalk
