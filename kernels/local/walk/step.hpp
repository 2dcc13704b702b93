// One move of one cascade, and which cascades make it.
//
// Whatever can be shared out evenly is not drawn: how many cascades reach each hop, and where the first
// hop goes. Each is shifted by a random offset, so that expected visits are the exact scores. Cascades are
// numbered from the longest, so those alive at any hop are a prefix, and neighbours end together.
#pragma once

#include "kernels/common/random.hpp"
#include "kernels/local/batch.hpp"
#include "kernels/local/walk/tables.hpp"

namespace stratawalk {

/// 2^32 over the golden ratio. Its multiples are evenly spread, in any prefix.
constexpr u32 kGolden = 0x9e3779b9;

/// The cascades of one start, hop by hop.
class Cascades {
 public:
  SW_HD Cascades(u64 random_seed, u32 survival, const Start& start)
      : offsets_(random_words(random_seed, 0, 0, start.state, 0)),
        expected_(u64{start.cascades} << 32),
        survival_(survival) {}

  SW_HD u32 hop() const { return hop_; }
  /// How many make this hop.
  SW_HD u32 alive() const { return static_cast<u32>((expected_ + offsets_.x) >> 32); }
  /// How many of the `count` from `first` on make it.
  SW_HD u32 alive_among(u32 first, u32 count) const {
    return alive() <= first ? 0 : std::min(count, alive() - first);
  }

  SW_HD void next_hop() {
    expected_ = (expected_ >> 32) * survival_ + ((expected_ & ~0U) * survival_ >> 32);
    ++hop_;
  }

  SW_HD u32 allotment_offset() const { return offsets_.y; }
  /// The word that takes a cascade through its first hop.
  SW_HD u32 first_word(u32 cascade) const { return offsets_.z + cascade * kGolden; }

 private:
  RandomWords offsets_;
  u64 expected_;
  u32 survival_;
  u32 hop_ = 1;
};

/// The words for one hop of the four cascades from 4 × quartet on.
SW_HD inline RandomWords hop_words(u64 random_seed, u32 start_state, u32 hop, u32 quartet) {
  return random_words(random_seed, quartet, hop, start_state, 0);
}

/// The state that a walker leaves for, when its word is under the row's `leave`.
SW_HD inline u32 change_layer(const ModelView& model, u32 node, u32 state, u32 word) {
  const LayerChanges row = model.changes(node, state);
  return row.first_state + first_at_least(row.cumulative, 0, row.count - 1, word + 1);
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

/// Shares out the first hop of a start's cascades to one slot of its row: `visit(node, count)`.
template <class Visit>
SW_HD void allot_first_hop(const WalkView& walk, const StateRow& row, const Start& start, u32 offset,
                           u32 index, const Visit& visit) {
  const auto cascades_before = [&](u64 position) {
    return static_cast<u32>((position / row.degree * start.cascades + offset) >> 32);
  };
  const AliasSlot slot = walk.slots[row.begin + index];
  const u32 begin = cascades_before(u64{index} << 32);
  const u32 split = cascades_before(u64{index} << 32 | slot.threshold);
  const u32 end = cascades_before(u64{index + 1} << 32);
  if (split > begin) visit(walk.rows[slot.keep].node, split - begin);
  if (end > split) visit(walk.rows[slot.alias].node, end - split);
}

/// All the visits of a start's cascades, their start included.
inline u64 count_visits(u64 random_seed, u32 survival, const Start& start) {
  u64 visits = start.cascades;
  for (Cascades cascades(random_seed, survival, start); cascades.alive() > 0; cascades.next_hop()) {
    visits += cascades.alive();
  }
  return visits;
}

}  // namespace stratawalk
