// A query walked by a whole team, as a GPU block does it. Visits are counted in shared memory: by node
// where all nodes fit, and otherwise in a hash table whose overflow is logged and counted in later rounds.
#pragma once

#include "kernels/local/cut/select.hpp"
#include "kernels/local/walk/step.hpp"

namespace stratawalk {

struct WalkJob {
  WalkView walk;
  BatchView batch;
  u64 random_seed;
  u32 survival;
};

/// Walks one quartet of cascades to their ends, the four interleaved to hide each other's loads.
template <class Visit>
SW_HD void walk_quartet(const WalkJob& job, const Start& start, const StateRow& first_row, Cascades cascades,
                        u32 quartet, const Visit& visit) {
  u32 state[4];
  StateRow row[4];
  for (u32 k = 0; k < 4; ++k)
    state[k] = arrive(job.walk.slots, draw_in(first_row, cascades.first_word(4 * quartet + k)));
  for (u32 k = 0; k < 4; ++k) row[k] = job.walk.rows[state[k]];
  for (u32 alive; (alive = cascades.alive_among(4 * quartet, 4)) > 0; cascades.next_hop()) {
    const RandomWords words = hop_words(job.random_seed, start.state, cascades.hop(), quartet);
    const u32 word[4] = {words.x, words.y, words.z, words.w};
    for (u32 k = 0; k < 4; ++k) {
      if (word[k] < row[k].leave)
        row[k] = job.walk.rows[change_layer(job.walk.model, row[k].node, state[k], word[k])];
    }
    for (u32 k = 0; k < 4; ++k) state[k] = arrive(job.walk.slots, draw_move(row[k], word[k]));
    for (u32 k = 0; k < 4; ++k) row[k] = job.walk.rows[state[k]];
    for (u32 k = 0; k < 4; ++k) {
      if (k < alive) visit(row[k].node, 1U);
    }
  }
}

/// Calls `visit(node, count)` for all of a query's visits. The first hops go first, so that the nodes
/// with the most visits find room in a hash table.
template <class Team, class Visit>
SW_HD void walk_query(const Team& team, const WalkJob& job, const Query& query, const Visit& visit) {
  const Start* starts = job.batch.starts + query.first_start;
  team.each_thread([&](u32 thread, u32 threads) {
    for (const Start* start = starts; start != starts + query.starts; ++start) {
      const StateRow row = job.walk.rows[start->state];
      if (thread == 0) visit(row.node, start->cascades);
      if (thread >= row.degree) continue;
      const u32 offset = Cascades(job.random_seed, job.survival, *start).allotment_offset();
      for (u32 index = thread; index < row.degree; index += threads) {
        allot_first_hop(job.walk, row, *start, offset, index, visit);
      }
    }
    // Each start's quartets are dealt on from where the last start's ended.
    u32 quartet = thread;
    for (const Start* start = starts; start != starts + query.starts; ++start) {
      Cascades cascades(job.random_seed, job.survival, *start);
      cascades.next_hop();
      const u32 quartets = divide_up(cascades.alive(), 4U);
      const StateRow row = job.walk.rows[start->state];
      for (; quartet < quartets; quartet += threads) walk_quartet(job, *start, row, cascades, quartet, visit);
      quartet -= quartets;
    }
  });
}

/// Counts in `counts`, which has a word for every node. Returns the summed squares.
template <class Team>
SW_HD u64 walk_densely(const Team& team, const WalkJob& job, const Query& query, u32* counts,
                       const Candidates& candidates) {
  team.each(job.walk.model.nodes, [&](u32 node) { counts[node] = 0; });
  walk_query(team, job, query, [&](u32 node, u32 count) { team.add(counts + node, count); });
  return team.sum(job.walk.model.nodes, [&](u32 node) {
    return counts[node] == 0 ? 0 : candidates.offer(team, node, static_cast<float>(counts[node]));
  });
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
      return words[slot] == kVacant
                 ? 0
                 : candidates.offer(team, words[slot], static_cast<float>(words[slots + slot]));
    });
  }
};

/// A team's global memory, in words of 64 bits.
struct WalkScratch {
  u32 reached;  ///< The most nodes that a query reaches.
  u32 logged;   ///< The most visits that it logs.

  SW_HD u64 words() const { return 2 * (u64{reached} + logged); }
};

/// Counts in `table` and, for a long log, in `large_table`. Returns the summed squares.
template <class Team>
SW_HD u64 walk_hashed(const Team& team, const WalkJob& job, const Query& query, const VisitTable& table,
                      const VisitTable& large_table, u64* log, u64* next_log, u32* logged,
                      const Candidates& candidates) {
  constexpr u32 kMostRounds = 16;
  team.once([&] { *logged = 0; });
  table.clear(team);
  walk_query(team, job, query, [&](u32 node, u32 count) { table.count(team, node, count, log, logged); });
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
  u64* squares;

  template <class Team>
  SW_HD void store(const Team& team, u32 index, const Query& query, u64 summed_squares, u64* offered,
                   u64* spare, SelectionCounters& counters) const {
    const u32 count = select_best(team, offered, spare, query.most_keys, keys + query.first_key, counters);
    team.once([&] {
      end[index] = query.first_key + count;
      squares[index] = summed_squares;
    });
  }
};

/// The walk kernel's work on one query. `fast` is `fast_words` of shared memory.
template <bool kDense, class Team>
SW_HD void walk_and_select(const Team& team, const WalkJob& job, u32 index, u32* fast, u32 fast_words,
                           SelectionCounters& counters, WalkScratch layout, u64* scratch,
                           const RankingView& ranking) {
  const Query query = job.batch.queries[index];
  u64* spare = scratch + layout.reached;
  const Candidates candidates = open_candidates(team, job.batch, query, scratch, counters);
  u64 squares = 0;
  if constexpr (kDense) {
    squares = walk_densely(team, job, query, fast, candidates);
  } else {
    u64* log = spare + layout.reached;
    squares =
        walk_hashed(team, job, query, {fast, fast_words / 2}, {reinterpret_cast<u32*>(spare), layout.reached},
                    log, log + layout.logged, &counters.kept, candidates);
  }
  ranking.store(team, index, query, squares, scratch, spare, counters);
}

}  // namespace stratawalk
