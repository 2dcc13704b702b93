// One move of one walker.
//
// A walker is a state and a key. The key sets its length and its first move, so the evenly spread keys
// of a crowd share both out; a hash of the key draws each later move. Keys do not depend on the query.
#pragma once

#include "kernels/local/batch.hpp"
#include "kernels/local/walk/tables.hpp"

namespace stratawalk {

/// 2^32 over the golden ratio. Its multiples are evenly spread, in any prefix.
constexpr u32 kGolden = 0x9e3779b9;

/// From one key of a crowd to the next. Found by search, so that its multiples are evenly spread, alone
/// and beside those that their first moves draw with.
constexpr u32 kKeyStep = 0xbb35d36d;

/// Mass waits in a state either after choosing that layer, or on arrival, before it may restart or change
/// layer.
enum Stage : u32 { kSettled, kArrived };

SW_HD inline u32 first_key(Chances chances, u32 state, Stage stage) {
  return scramble((2 * state + stage) * kGolden ^ chances.salt);
}

/// The walkers that set out from one state.
struct Crowd {
  u32 state;
  u32 first_key;
};

/// What all walkers share in their first move, their second, and so on.
struct Hop {
  u32 salt;
  u32 limit;  ///< Walkers with a key under this go on after the move.
  bool is_first;

  SW_HD static Hop first(Chances chances) { return {chances.salt, chances.survival, true}; }
  SW_HD u32 word(u32 key) const { return is_first ? key * kGolden : scramble(key + salt); }
  SW_HD Hop next(u32 survival) const {
    return {scramble(salt + kGolden), static_cast<u32>(u64{limit} * survival >> 32), false};
  }
};

/// The part [begin, end] of a long row of layer changes where a word is likely to fall: layers that are
/// many are mostly alike.
struct LayerGuess {
  static constexpr u32 kSpan = 24;
  u32 begin, end;

  SW_HD LayerGuess(const LayerChanges& row, u32 leave, u32 word) : begin(0), end(row.count - 1) {
    if (end <= kSpan) return;
    const auto middle =
        static_cast<u32>(static_cast<float>(word) / static_cast<float>(leave) * static_cast<float>(end));
    begin = std::min(middle - std::min(middle, kSpan / 2), end - kSpan);
    end = begin + kSpan;
  }
};

/// The state that a walker leaves for, when its word is under the row's `leave`.
SW_HD inline u32 change_layer(const Transitions& model, u32 node, u32 state, u32 leave, u32 word) {
  const LayerChanges row = model.changes(node, state);
  LayerGuess part(row, leave, word);
  if (row.count - 1 > LayerGuess::kSpan) {
    if (row.cumulative[part.end] <= word) {
      part.begin = part.end;
      part.end = row.count - 1;
    } else if (row.cumulative[part.begin] > word) {
      part.end = part.begin;
      part.begin = 0;
    }
  }
  return row.first_state + first_at_least(row.cumulative, part.begin, part.end, word + 1);
}

/// A slot of the tables, and where in it a draw fell.
struct Draw {
  u32 slot;
  u32 fraction;
};

SW_HD inline Draw draw_in(const StateRow& row, u32 word) {
  const u64 position = u64{word} * row.degree;
  return {row.begin + static_cast<u32>(position >> 32), static_cast<u32>(position)};
}

/// One word serves a whole move. The layer depends on which interval the word is in, and this multiple
/// of it is evenly spread within any interval.
SW_HD inline Draw draw_move(const StateRow& row, u32 word) {
  return draw_in(row, word * kGolden);
}

SW_HD inline u32 arrive(const AliasSlot* slots, Draw draw) {
  const AliasSlot slot = slots[draw.slot];
  // By arithmetic, since a branch here would be a coin toss.
  return slot.alias ^ ((slot.alias ^ slot.keep) & (0U - (draw.fraction < slot.threshold ? 1U : 0U)));
}

/// A walker on its own.
struct Walker {
  u32 state, key;
  StateRow row;
  Hop hop;

  SW_HD static Walker start(const WalkView& walk, Chances chances, u32 state, Stage stage, u32 key) {
    Walker walker{state, key, walk.rows[state], Hop::first(chances)};
    if (stage == kSettled) walker.row.leave = 0;
    return walker;
  }

  // A move is `choose`, `arrive`, then `land`; each reads the record that the last one named.

  SW_HD Draw choose(const WalkView& walk) const {
    const u32 word = hop.word(key);
    if (word >= row.leave) return draw_move(row, word);
    return draw_move(walk.rows[change_layer(walk.model, row.node, state, row.leave, word)], word);
  }

  /// Ends the move at `row.node`, and returns whether the walker goes on from there.
  SW_HD bool land(const WalkView& walk, Chances chances) {
    row = walk.rows[state];
    const bool goes_on = key < hop.limit;
    hop = hop.next(chances.survival);
    return goes_on;
  }
};

}  // namespace stratawalk
