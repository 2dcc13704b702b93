// The start of a walk, without chance. Where more cascades stand in a state than it has arcs, sharing their
// mass out over the arcs is both cheaper than drawing their moves and exact. Only what is left thinly
// spread becomes walkers (the idea of FORA). Masses are integers and move in rounds, so order never matters.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/walk/step.hpp"

namespace stratawalk {

/// A push pays once there is a cascade for each arc, and this many more. It decides the
/// bytes of a walk. `bench_walk` took about the same time with any value from 12 to 40.
constexpr u32 kPushOverhead = 24;

struct PushCounters {
  u32 touched[2], frontier[2];  ///< The lengths of those lists, by stage.
};

struct PushLayout {
  u32 states;
  u32 room;  ///< Of each list. To touch a state, a push uses up a visit or more.

  PushLayout(u32 state_count, u32 most_visits)
      : states(state_count), room(std::min(states, most_visits) + 1) {}
  SW_HD u64 residual_words() const { return 2 * u64{states}; }
  SW_HD u64 list_words() const { return 8 * u64{room}; }
};

/// A team's arrays, in eight lists of `room` words: the states that hold mass and the frontier of those with
/// enough to push, each by stage, and the mass that a round takes from the frontier. When the rounds are
/// over, the crowds take lists 2 to 5, and their offsets lists 6 and 7.
struct PushMemory {
  PushLayout layout;
  u32* residual;  ///< By state and stage. All 0 between queries.
  u32* lists;

  SW_HD u32* list(u32 number) const { return lists + u64{number} * layout.room; }
  SW_HD u32* touched(Stage stage) const { return list(stage); }
  SW_HD u32* frontier(Stage stage) const { return list(2 + stage); }
  SW_HD u32* taken() const { return list(4); }
  SW_HD Crowd* crowds() const { return reinterpret_cast<Crowd*>(list(2)); }
  SW_HD u32* crowd_begin() const { return list(6); }
};

/// What a push leaves to be walked.
struct Crowds {
  Crowd* all;
  u32* begin;  ///< Crowd c has walkers [begin[c], begin[c + 1]), maybe none.
  u32 count;
  u32 settled;  ///< The first so many do not change layer before their first move.
  u32 walkers;
  u32 visited;  ///< The mass of the visits so far.
};

struct Push {
  const WalkView& walk;
  const Query& query;
  Chances chances;
  PushMemory memory;
  PushCounters& counters;
  /// The mass that must arrive for one cascade to go on.
  u64 arriving_cascade =
      std::min<u64>(~0U, (u64{1} << 32 << query.visit_bits) / std::max(chances.survival, 1U));

  /// Calls `visit(node, mass)` for the visits that are not left to walkers.
  template <class Team, class Visit>
  SW_HD Crowds run(const Team& team, const Start* starts, const Visit& visit) const {
    constexpr u32 kMostRounds = 4096;
    team.once([&] { counters = {}; });
    u64 visited = team.sum(query.starts, [&](u32 index) {
      const Start start = starts[query.first_start + index];
      visit(walk.rows[start.state].node, start.mass);
      add(team, kSettled, start.state, start.mass);
      return start.mass;
    });
    for (u32 round = 0, pushed; round < kMostRounds && (pushed = team.read(counters.frontier[kSettled])) > 0;
         ++round) {
      move(team, pushed, chances.salt + round);
      visited += team.sum(team.read(counters.frontier[kArrived]), [&](u32 index) {
        return change_layers(team, memory.frontier(kArrived)[index], chances.salt + round, visit);
      });
    }
    const u32 settled = team.read(counters.touched[kSettled]);
    const u32 arrived = team.read(counters.touched[kArrived]);
    team.each(settled, [&](u32 index) { gather_crowd(index, kSettled, memory.touched(kSettled)[index]); });
    visited += team.sum(arrived, [&](u32 index) {
      const u32 state = memory.touched(kArrived)[index];
      const u32 mass = gather_crowd(settled + index, kArrived, state);
      visit(walk.rows[state].node, mass);
      return mass;
    });
    const u32 count = settled + arrived;
    const u32 walkers = team.counts_to_offsets(memory.crowd_begin(), count);
    return {memory.crowds(), memory.crowd_begin(), count, settled, walkers, static_cast<u32>(visited)};
  }

 private:
  SW_HD u32& residual(Stage stage, u32 state) const { return memory.residual[2 * u64{state} + stage]; }

  /// The mass, in 2^-32, that goes on.
  SW_HD u64 going(Stage stage, u32 mass) const {
    return stage == kSettled ? u64{mass} << 32 : u64{mass} * chances.survival;
  }

  SW_HD u64 push_threshold(Stage stage, u32 arcs) const {
    return (u64{arcs} + kPushOverhead) * (stage == kSettled ? u64{1} << query.visit_bits : arriving_cascade);
  }

  /// `mass × chance`, rounded up or down by `dither` without bias.
  SW_HD static u32 share(u32 mass, u64 chance, u32 dither) {
    return static_cast<u32>((mass * chance + dither) >> 32);
  }

  /// True for exactly one of any set of concurrent additions: the one that takes the sum to `threshold`.
  /// Where the sum was there already, the difference wraps round to a huge number, which saves a branch.
  SW_HD static bool crosses(u32 before, u32 added, u64 threshold) { return threshold - 1 - before < added; }

  /// Adds to a state's residual, and lists the state when it is first touched and when it joins the frontier.
  template <class Team>
  SW_HD void add(const Team& team, Stage stage, u32 state, u32 mass) const {
    const u32 degree = walk.rows[state].degree;
    const u32 before = team.add(&residual(stage, state), mass);
    team.append_if(crosses(before, mass, 1), memory.touched(stage), &counters.touched[stage], state);
    team.append_if(crosses(before, mass, push_threshold(stage, degree)), memory.frontier(stage),
                   &counters.frontier[stage], state);
  }

  /// Leaves one quantum, which says that the state is listed as touched.
  SW_HD u32 take(Stage stage, u32 state) const {
    const u32 mass = residual(stage, state) - 1;
    residual(stage, state) = 1;
    return mass;
  }

  template <class Team>
  SW_HD void move(const Team& team, u32 pushed, u32 salt) const {
    team.each(pushed, [&](u32 index) {
      if (index == 0) counters.frontier[kSettled] = counters.frontier[kArrived] = 0;
      const u32 state = memory.frontier(kSettled)[index];
      memory.taken()[index] = take(kSettled, state);
      const StateRow row = walk.rows[state];
      prefetch_list(walk.model.arc_state + row.begin, row.degree);
      prefetch_list(walk.chance + row.begin, row.degree);
    });
    team.each_row(pushed, [&](u32 index, auto lane) {
      const u32 state = memory.frontier(kSettled)[index];
      const u32 mass = memory.taken()[index];
      const u32 dither = scramble(scramble(salt) + state);
      const StateRow row = walk.rows[state];
      for (u64 arc = u64{row.begin} + lane.index; arc < row.begin + row.degree; arc += lane.count) {
        add(team, kArrived, walk.model.arc_state[arc], share(mass, walk.chance[arc], dither));
      }
    });
  }

  /// Counts the mass that arrived in a state, and settles what goes on. Returns the mass that it counted.
  template <class Team, class Visit>
  SW_HD u32 change_layers(const Team& team, u32 state, u32 salt, const Visit& visit) const {
    const u32 node = walk.rows[state].node;
    const LayerChanges changes = walk.model.changes(node, state);
    if (residual(kArrived, state) < push_threshold(kArrived, changes.count)) return 0;
    const u32 mass = take(kArrived, state);
    visit(node, mass);
    const u32 dither = scramble(scramble(salt) - state - 1);
    for (u32 to = 0; to < changes.count; ++to) {
      const u64 chance = changes.chance(state - changes.first_state, to);
      add(team, kSettled, changes.first_state + to, share(mass, chance * chances.survival >> 32, dither));
    }
    return mass;
  }

  /// Turns a state's mass, which it returns, into whole walkers without bias. Their count waits in
  /// `crowd_begin` to become an offset.
  SW_HD u32 gather_crowd(u32 crowd, Stage stage, u32 state) const {
    const u32 mass = residual(stage, state);
    residual(stage, state) = 0;
    const u32 key = first_key(chances, state, stage);
    const u64 walkers = ((going(stage, mass) >> query.visit_bits) + scramble(key ^ kGolden)) >> 32;
    memory.crowds()[crowd] = {state, key};
    memory.crowd_begin()[crowd] = static_cast<u32>(walkers);
    return mass;
  }
};

}  // namespace stratawalk
