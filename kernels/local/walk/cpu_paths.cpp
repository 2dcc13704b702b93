#include "kernels/local/walk/cpu_paths.hpp"

#include <bit>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/local/walk/cpu_paths.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

HWY_FLATTEN u32 replay_paths(const KeptPaths& paths, const Query& query, Crowds& crowds, Tally& counts) {
  constexpr u32 kCrowds = 64, kVisits = 2048;
  struct Run {
    u32 begin, walkers;
  };
  const hn::CappedTag<u32, kSpareWords> tag;
  constexpr u32 kLanes = hn::MaxLanes(decltype(tag)());
  const u32* kept = paths.visits.data();
  const auto node_mask = hn::Set(tag, ~(~0U << paths.node_bits));
  Tally tally = counts;
  const Crowds all = crowds;
  crowds.count = crowds.settled = crowds.walkers = 0;
  const bool lists_later = tally.nodes / 8 < all.walkers;
  Run runs[kCrowds];
  // Paths are short, so they are strung together first: a loop over each would mispredict its end.
  u32 visits[kVisits + kLanes];
  u32 strung = 0, moves = 0;
  const auto count_strung = [&, mass = 1U << query.visit_bits] {
    if (lists_later) {
#pragma GCC unroll 4
      for (std::size_t at = 0; at < strung; ++at) tally.visits[visits[at]] += mass;
    } else {
      for (std::size_t at = 0; at < strung; ++at) tally.add(visits[at], mass);
    }
    moves += std::exchange(strung, 0);
  };
  for (u32 crowd = 0; crowd < all.count;) {
    u32 taken = 0;
    for (; taken < kCrowds && crowd < all.count; ++crowd) {
      const Crowd own = all.all[crowd];
      const u32 walkers = all.begin[crowd + 1] - all.begin[crowd];
      const Stage stage = crowd < all.settled ? kSettled : kArrived;
      const KeptPaths::Shelf shelf = paths.shelves[2 * own.state + stage];
      runs[taken] = {shelf.begin, std::min(walkers, shelf.walkers)};
      taken += walkers > 0 ? 1 : 0;
      if (walkers <= shelf.walkers) continue;
      crowds.all[crowds.count] = {own.state, own.first_key + shelf.walkers * kKeyStep};
      crowds.begin[crowds.count++] = crowds.walkers;
      crowds.walkers += walkers - shelf.walkers;
      crowds.settled += stage == kSettled ? 1 : 0;
    }
    for (const Run run : std::span(runs, taken)) {
      for (const u32 lines : {0U, 1U, 2U, 3U, 4U})
        __builtin_prefetch(kept + run.begin + std::min(lines * 16, 2 * run.walkers + 2));
    }
    for (const Run run : std::span(runs, taken)) {
      const auto limit = hn::Set(tag, run.walkers << paths.node_bits);
      for (u32 at = run.begin, copied = kLanes; copied == kLanes; at += kLanes) {
        const auto words = hn::Load(tag, kept + at);
        hn::StoreU(hn::And(words, node_mask), tag, visits + strung);
        strung += copied = hn::CountTrue(tag, hn::Lt(words, limit));
        if (strung >= kVisits) count_strung();
      }
    }
  }
  count_strung();
  crowds.begin[crowds.count] = crowds.walkers;
  counts = tally;
  if (lists_later) counts.list_reached();
  return moves;
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {
namespace {

constexpr double kMostBytes = 1 << 30;

constexpr u32 kMostNodes = 1U << 24;  // Leaves bits to number 255 walkers.

HWY_EXPORT(replay_paths);

struct Recording {
  Walker walker;
  Draw draw;
  u32 label;  ///< The high bits of its visits.
  u32 at;     ///< Where the next goes.
};

/// Moves the walkers side by side, so that each one's records are fetched while the others' are read.
void record(const WalkView walk, Chances chances, std::span<Recording> recordings, u32* visits) {
  while (!recordings.empty()) {
    for (const Recording& one : recordings)
      __builtin_prefetch(walk.model.changes(one.walker.row.node, one.walker.state).cumulative);
    for (Recording& one : recordings)
      __builtin_prefetch(walk.slots + (one.draw = one.walker.choose(walk)).slot);
    for (Recording& one : recordings)
      __builtin_prefetch(walk.rows + (one.walker.state = arrive(walk.slots, one.draw)));
    std::size_t alive = 0;
    for (Recording one : recordings) {
      const bool goes_on = one.walker.land(walk, chances);
      visits[one.at++] = one.label | one.walker.row.node;
      __builtin_prefetch(walk.model.node_layers + one.walker.row.node);
      recordings[alive] = one;
      alive += goes_on ? 1 : 0;
    }
    recordings = recordings.first(alive);
  }
}

}  // namespace

// A move costs about five times as much to record as to walk.
bool KeptPaths::would_repay(const Transitions& model, Chances chances, u64 moves) {
  const double walkers = 2 * (model.arcs + static_cast<double>(model.states) * kPushOverhead);
  const double visits = walkers / (1 - chances.survival * 0x1p-32);
  return model.nodes < kMostNodes && visits * sizeof(u32) <= kMostBytes &&
         static_cast<double>(moves) > 6 * visits;
}

KeptPaths::KeptPaths(const WalkView& walk, Chances chances, const CpuExecutor& executor)
    : node_bits(std::bit_width(walk.model.nodes)), shelves(2 * std::size_t{walk.model.states}) {
  const auto for_each_walker = [&](std::size_t shelf, const auto& body) {
    const auto state = static_cast<u32>(shelf / 2);
    const auto stage = static_cast<Stage>(shelf % 2);
    u32 key = first_key(chances, state, stage);
    for (u32 number = 0; number < shelves[shelf].walkers; ++number, key += kKeyStep)
      body(number, Walker::start(walk, chances, state, stage, key));
  };
  std::vector<u32> limits;
  for (Hop hop = Hop::first(chances); limits.empty() || limits.back() > 0; hop = hop.next(chances.survival))
    limits.push_back(hop.limit);
  const auto length_of = [&](const Walker& walker) {
    return 1 + static_cast<u32>(std::ranges::find_if(limits, [&](u32 limit) { return walker.key >= limit; }) -
                                limits.begin());
  };
  const HostArray<u32> begins(shelves.size() + 1);
  executor.for_each(shelves.size(), [&](std::size_t shelf) {
    shelves[shelf].walkers = std::min(walk.rows[shelf / 2].degree + kPushOverhead, ~0U >> node_bits);
    u32 words = 1;
    for_each_walker(shelf, [&](u32, const Walker& walker) { words += length_of(walker); });
    begins[shelf] = divide_up(words, kSpareWords) * kSpareWords;
  });
  visits = HostArray<u32>(executor.counts_to_offsets(begins.data(), shelves.size()));
  constexpr std::size_t kShelves = 8;
  parallel_for(executor.threads(), divide_up(shelves.size(), kShelves), 16, [&](std::size_t group, int) {
    std::vector<Recording> recordings;
    for (std::size_t shelf = group * kShelves; shelf < std::min(shelves.size(), (group + 1) * kShelves);
         ++shelf) {
      u32 at = shelves[shelf].begin = begins[shelf];
      for_each_walker(shelf, [&](u32 number, const Walker& walker) {
        recordings.push_back({walker, {}, number << node_bits, at});
        at += length_of(walker);
      });
      std::fill(visits.data() + at, visits.data() + begins[shelf + 1], ~0U);
    }
    record(walk, chances, recordings, visits.data());
  });
}

u32 KeptPaths::replay(const Query& query, Crowds& crowds, Tally& tally) const {
  return HWY_DYNAMIC_DISPATCH(replay_paths)(*this, query, crowds, tally);
}

}  // namespace stratawalk
#endif
