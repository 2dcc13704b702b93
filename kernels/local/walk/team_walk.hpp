// A query walked by a whole team, as a GPU block does it. Visits are counted in shared memory: by node
// where all nodes fit, and otherwise in a hash table whose overflow is logged and counted in later rounds.
// A walk so long that its log would be huge counts by node in global memory.
#pragma once

#include "kernels/local/cut/select.hpp"
#include "kernels/local/walk/push.hpp"

namespace stratawalk {

struct WalkJob {
  WalkView walk;
  BatchView batch;
  Chances chances;
};

/// Memory that a team shares, at the start of its fast memory.
struct TeamCounters {
  SelectionCounters selection;
  PushCounters push;
  u32 drawn_moves, logged;
};

/// Walks one thread's run of the walkers. It takes the next as soon as one ends, so that the threads of a
/// warp stay in step. Returns its moves.
template <class Visit>
SW_HD u32 walk_run(const WalkJob& job, const Query& query, const Crowds& crowds, u32 next, u32 end,
                   const Visit& visit) {
  if (next == end) return 0;
  u32 moves = 0;
  u32 crowd = first_at_least(crowds.begin, 0, crowds.count, next + 1) - 1;
  Walker walker{};
  for (bool alive = false; alive || next < end; ++moves) {
    if (!alive) {
      while (crowds.begin[crowd + 1] <= next) ++crowd;
      const Crowd own = crowds.all[crowd];
      walker = Walker::start(job.walk, job.chances, own.state, crowd < crowds.settled ? kSettled : kArrived,
                             own.first_key + (next++ - crowds.begin[crowd]) * kKeyStep);
    }
    walker.state = arrive(job.walk.slots, walker.choose(job.walk));
    alive = walker.land(job.walk, job.chances);
    visit(walker.row.node, 1U << query.visit_bits);
  }
  return moves;
}

/// Calls `visit(node, mass)` for all of a query's visits. The push goes first, so that the nodes with the
/// most visits find room in a hash table.
template <class Team, class Visit>
SW_HD Totals walk_query(const Team& team, const WalkJob& job, const Query& query, const PushMemory& memory,
                        TeamCounters& counters, const Visit& visit) {
  team.once([&] { counters.drawn_moves = counters.logged = 0; });
  const Crowds crowds =
      Push{job.walk, query, job.chances, memory, counters.push}.run(team, job.batch.starts, visit);
  team.each_thread([&](u32 thread, u32 threads) {
    const auto first_of = [&](u64 whose) { return static_cast<u32>(whose * crowds.walkers / threads); };
    team.add(&counters.drawn_moves,
             walk_run(job, query, crowds, first_of(thread), first_of(thread + 1), visit));
  });
  const u32 moves = team.read(counters.drawn_moves);
  return {0, crowds.visited + (moves << query.visit_bits), moves};
}

/// Slots are never freed within a round, so a node is either counted here in full or always turned away.
struct VisitTable {
  static constexpr u32 kVacant = ~0U;
  u32* words;  ///< All the slots' nodes, then all their counts.
  u32 slots;

  template <class Team>
  SW_HD void clear(const Team& team) const {
    team.each(slots, [&](u32 slot) {
      words[slot] = kVacant;
      words[slots + slot] = 0;
    });
  }

  /// Within a phase. What finds no room is appended to `log`.
  template <class Team>
  SW_HD void count(const Team& team, u32 node, u32 visits, u64* log, u32* logged) const {
    u32 hash = node;
    for (int probe = 0; probe < 2; ++probe) {
      hash = (hash ^ hash >> 15) * kGolden;
      const auto slot = static_cast<u32>(u64{hash} * slots >> 32);
      const u32 held = team.claim(words + slot, kVacant, node);
      if (held == kVacant || held == node) {
        team.add(words + slots + slot, visits);
        return;
      }
    }
    log[team.add(logged, 1U)] = u64{visits} << 32 | node;
  }

  template <class Team>
  SW_HD u64 offer_all(const Team& team, const Candidates& candidates) const {
    return team.sum(slots, [&](u32 slot) {
      return words[slot] == kVacant ? 0 : candidates.offer_visits(team, words[slot], words[slots + slot]);
    });
  }
};

/// A team's global memory, in words of 64 bits.
struct WalkScratch {
  PushLayout push;
  u32 reached;  ///< The most nodes that a query reaches.
  u32 logged;   ///< The most visits that it logs.

  SW_HD u64 words() const { return 2 * (u64{reached} + logged) + divide_up<u64>(push.list_words(), 2); }
};

/// Offers what `table` holds, then counts the log there or, if it is long, in `large_table`. Returns the
/// summed squares.
template <class Team>
SW_HD u64 offer_hashed(const Team& team, const VisitTable& table, const VisitTable& large_table, u64* log,
                       u64* next_log, u32* logged, const Candidates& candidates) {
  constexpr u32 kMostRounds = 16;
  u64 squares = table.offer_all(team, candidates);
  for (u32 left; (left = team.read(*logged)) > 0;) {
    const auto count_round = [&](const VisitTable& chosen) {
      team.once([&] { *logged = 0; });
      chosen.clear(team);
      team.each(left, [&](u32 index) {
        chosen.count(team, static_cast<u32>(log[index]), static_cast<u32>(log[index] >> 32), next_log,
                     logged);
      });
      squares += chosen.offer_all(team, candidates);
    };
    if (left / kMostRounds > table.slots) {
      count_round({large_table.words, std::min(left, large_table.slots)});
    } else {
      count_round({table.words, std::min(4 * left, table.slots)});
    }
    u64* const used = log;
    log = next_log;
    next_log = used;
  }
  return squares;
}

/// Where a batch's ranking goes.
struct RankingView {
  u64* keys;
  u32* end;
  Totals* totals;

  template <class Team>
  SW_HD void store(const Team& team, u32 index, const Query& query, Totals summed, u64* offered, u64* spare,
                   SelectionCounters& counters) const {
    const u32 count = select_best(team, offered, spare, query.most_keys, keys + query.first_key, counters);
    team.once([&] {
      end[index] = query.first_key + count;
      totals[index] = Candidates::totals_of(query, summed, counters);
    });
  }
};

/// The walk kernel's work on one query. It counts visits in `table_words` words: with `kDense`, one a node.
template <bool kDense, class Team>
SW_HD void walk_and_select(const Team& team, const WalkJob& job, u32 index, u32* counts, u32 table_words,
                           TeamCounters& counters, WalkScratch layout, u64* scratch, u32* residual,
                           const RankingView& ranking) {
  const Query query = job.batch.queries[index];
  u64* spare = scratch + layout.reached;
  u64* log = spare + layout.reached;
  const PushMemory memory{layout.push, residual, reinterpret_cast<u32*>(log + 2 * u64{layout.logged})};
  const VisitTable table{counts, table_words / 2};
  if constexpr (kDense) {
    team.each(table_words, [&](u32 node) { counts[node] = 0; });
  } else {
    table.clear(team);
  }
  Totals totals = walk_query(team, job, query, memory, counters, [&](u32 node, u32 mass) {
    if (kDense) {
      team.add(counts + node, mass);
    } else {
      table.count(team, node, mass, log, &counters.logged);
    }
  });
  const Candidates candidates =
      open_candidates(team, job.batch, query, totals.mass, scratch, counters.selection);
  if constexpr (kDense) {
    totals.squares = team.sum(table_words, [&](u32 node) {
      return counts[node] == 0 ? 0 : candidates.offer_visits(team, node, counts[node]);
    });
  } else {
    totals.squares = offer_hashed(team, table, {reinterpret_cast<u32*>(spare), layout.reached}, log,
                                  log + layout.logged, &counters.logged, candidates);
  }
  ranking.store(team, index, query, totals, scratch, spare, counters.selection);
}

}  // namespace stratawalk
