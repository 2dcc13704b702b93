// A tile of cascades makes each hop together, a block at a time, in a pipeline: while one block's slots
// are fetched from memory, the blocks before it are resolved and counted. Records are copied by scalar
// loads, which are no slower than gathers, and all arithmetic is on vectors.
#include "kernels/local/walk/cpu_walker.hpp"

#include <utility>

#include "kernels/common/team.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/local/walk/cpu_walker.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr u32 kBlock = 64;  // A bit each in a word.
constexpr u32 kTile = 2048;

using Tag = hn::CappedTag<u32, 16>;
using Words = hn::Vec<Tag>;
constexpr u32 kLanes = hn::MaxLanes(Tag());

HWY_INLINE Words multiply_high(Words a, Words b) {
  const Tag tag;
#if HWY_TARGET == HWY_SCALAR
  return hn::Set(tag, static_cast<u32>(u64{hn::GetLane(a)} * hn::GetLane(b) >> 32));
#else
  const hn::Repartition<u64, Tag> wide;
  const auto odd_lanes = [&](auto words) HWY_ATTR {
    return hn::BitCast(tag, hn::ShiftRight<32>(hn::BitCast(wide, words)));
  };
  return hn::OddEven(hn::BitCast(tag, hn::MulEven(odd_lanes(a), odd_lanes(b))), odd_lanes(hn::MulEven(a, b)));
#endif
}

/// `hop_words` for a block of cascades.
HWY_INLINE void fill_words(u64 random_seed, u32 start_state, u32 hop, u32 first, u32* words) {
  const Tag tag;
  const Words first_factor = hn::Set(tag, PHILOX_M4x32_0), second_factor = hn::Set(tag, PHILOX_M4x32_1);
  for (u32 at = 0; at < kBlock; at += 4 * kLanes) {
    Words a = hn::Iota(tag, (first + at) / 4), b = hn::Set(tag, hop), c = hn::Set(tag, start_state),
          d = hn::Zero(tag);
    auto key_low = static_cast<u32>(random_seed);
    auto key_high = static_cast<u32>(random_seed >> 32);
    for (int round = 0; round < 10; ++round, key_low += PHILOX_W32_0, key_high += PHILOX_W32_1) {
      const Words next_a = hn::Xor(multiply_high(c, second_factor), hn::Xor(b, hn::Set(tag, key_low)));
      const Words next_c = hn::Xor(multiply_high(a, first_factor), hn::Xor(d, hn::Set(tag, key_high)));
      b = hn::Mul(c, second_factor);
      d = hn::Mul(a, first_factor);
      a = next_a;
      c = next_c;
    }
    hn::StoreInterleaved4(a, b, c, d, tag, words + at);
  }
}

struct alignas(64) Draws {
  u32 slot[kBlock];
  u32 fraction[kBlock];

  HWY_INLINE void set(u32 at, Words begin, Words degree, Words word) {
    hn::Store(hn::Add(begin, multiply_high(word, degree)), Tag(), slot + at);
    hn::Store(hn::Mul(word, degree), Tag(), fraction + at);
  }

  /// `arrive` for the block.
  HWY_INLINE void resolve(const AliasSlot* slots, u32* states) const {
    const Tag tag;
    alignas(64) u32 copies[4 * kBlock];
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) __builtin_memcpy(copies + 4 * at, slots + slot[at], 16);
    for (u32 at = 0; at < kBlock; at += kLanes) {
      Words threshold, keep, alias, unused;
      hn::LoadInterleaved4(tag, copies + 4 * at, threshold, keep, alias, unused);
      hn::Store(hn::IfThenElse(hn::Lt(hn::Load(tag, fraction + at), threshold), keep, alias), tag,
                states + at);
    }
  }
};

HWY_INLINE void fetch_rows(const StateRow* all, const u32* states, StateRow* rows) {
#pragma GCC unroll 8
  for (std::size_t at = 0; at < kBlock; ++at) rows[at] = all[states[at]];
}

/// One block's move, in stages. Each starts fetching what the next will read.
struct alignas(64) Move {
  u32 words[kBlock];
  Draws draws;
  u64 leavers;  ///< Those that change layer.
  u32* states;
  StateRow* rows;

  HWY_INLINE void draw(const WalkView& walk, u32 alive) {
    const Tag tag;
    leavers = 0;
    for (u32 at = 0; at < kBlock; at += kLanes) {
      Words begin, degree, node, leave;
      hn::LoadInterleaved4(tag, &rows[at].begin, begin, degree, node, leave);
      const Words word = hn::Load(tag, words + at);
      u8 bits[8]{};
      hn::StoreMaskBits(tag, hn::Lt(word, leave), bits);
      leavers |= (bits[0] | u64{bits[1]} << 8) << at;
      draws.set(at, begin, degree, hn::Mul(word, hn::Set(tag, kGolden)));
    }
    if (alive < kBlock) leavers &= (u64{1} << alive) - 1;
#pragma GCC unroll 8
    for (const u32 slot : draws.slot) __builtin_prefetch(walk.slots + slot);
    for (u64 left = leavers; left != 0; left &= left - 1) {
      __builtin_prefetch(walk.model.node_layers + rows[__builtin_ctzll(left)].node);
    }
  }

  HWY_INLINE void find_layer_tables(const WalkView& walk) const {
    for (u64 left = leavers; left != 0; left &= left - 1) {
      const int at = __builtin_ctzll(left);
      const LayerChanges changes = walk.model.changes(rows[at].node, states[at]);
      prefetch_list(changes.cumulative, changes.count);
    }
  }

  HWY_INLINE void change_layers(const WalkView& walk) {
    for (u64 left = leavers; left != 0; left &= left - 1) {
      const int at = __builtin_ctzll(left);
      const Draw draw =
          draw_move(walk.rows[change_layer(walk.model, rows[at].node, states[at], words[at])], words[at]);
      draws.slot[at] = draw.slot;
      draws.fraction[at] = draw.fraction;
      __builtin_prefetch(walk.slots + draw.slot);
    }
  }

  HWY_INLINE void arrive(const WalkView& walk) const {
    draws.resolve(walk.slots, states);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) __builtin_prefetch(walk.rows + states[at]);
  }

  HWY_INLINE void read_rows(const WalkView& walk, const Tally& tally) const {
    fetch_rows(walk.rows, states, rows);
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) __builtin_prefetch(tally.visits + rows[at].node);
  }
};

/// Moves `count` cascades and counts their arrivals. The rest of the last block moves too, uncounted.
HWY_INLINE void hop(const WalkView& walk, u64 random_seed, u32 start_state, u32 number, u32 first, u32 count,
                    u32* states, StateRow* rows, Tally& tally) {
  constexpr u32 kStages = 6, kRing = 8;
  const u32 blocks = divide_up(count, kBlock);
  Move moves[kRing];
  // A stage's block number wraps round, and so fails its test, until the pipeline has filled.
  for (u32 step = 0; step < blocks + kStages - 1; ++step) {
    if (step < blocks) {
      Move& move = moves[step % kRing];
      move.states = states + step * kBlock;
      move.rows = rows + step * kBlock;
      fill_words(random_seed, start_state, number, first + step * kBlock, move.words);
      move.draw(walk, count - step * kBlock);
    }
    if (step - 1 < blocks) moves[(step - 1) % kRing].find_layer_tables(walk);
    if (step - 2 < blocks) moves[(step - 2) % kRing].change_layers(walk);
    if (step - 3 < blocks) moves[(step - 3) % kRing].arrive(walk);
    if (step - 4 < blocks) moves[(step - 4) % kRing].read_rows(walk, tally);
    if (step - 5 < blocks) {
      const std::size_t end = std::min(count, (step - 4) * kBlock);
#pragma GCC unroll 4
      for (std::size_t at = (step - 5) * kBlock; at < end; ++at) tally.add(rows[at].node, 1);
    }
  }
}

HWY_FLATTEN void walk_tiles(const WalkView& tables, u64 random_seed, u32 start_state, const Cascades& second,
                            u32* states, StateRow* rows, Tally& counts) {
  const Tag tag;
  const WalkView walk = tables;
  const StateRow row = walk.rows[start_state];
  Tally tally = counts;
  for (u32 first = 0; first < second.alive(); first += kTile) {
    for (u32 done = 0; done < second.alive_among(first, kTile); done += kBlock) {
      Draws draws;
      for (u32 at = 0; at < kBlock; at += kLanes) {
        const Words word = hn::Add(hn::Set(tag, second.first_word(first + done + at)),
                                   hn::Mul(hn::Iota(tag, 0), hn::Set(tag, kGolden)));
        draws.set(at, hn::Set(tag, row.begin), hn::Set(tag, row.degree), word);
      }
      draws.resolve(walk.slots, states + done);
      fetch_rows(walk.rows, states + done, rows + done);
    }
    for (Cascades cascades = second; cascades.alive() > first; cascades.next_hop()) {
      hop(walk, random_seed, start_state, cascades.hop(), first, cascades.alive_among(first, kTile), states,
          rows, tally);
    }
  }
  counts = tally;
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {

HWY_EXPORT(walk_tiles);
HWY_EXPORT(target_name);

CpuWalker::CpuWalker(const WalkView& walk)
    : walk_(walk),
      visits_(walk.model.nodes),
      reached_(walk.model.nodes + 1),
      rows_(HWY_NAMESPACE::kTile),
      states_(HWY_NAMESPACE::kTile),
      tally_{visits_.data(), reached_.data(), 0} {
  std::fill(visits_.begin(), visits_.end(), 0);
}

void CpuWalker::walk(u64 random_seed, u32 survival, const Start& start) {
  const StateRow row = walk_.rows[start.state];
  Cascades cascades(random_seed, survival, start);
  tally_.add(row.node, start.cascades);
  for (u32 index = 0; index < row.degree; ++index) {
    allot_first_hop(walk_, row, start, cascades.allotment_offset(), index,
                    [&](u32 node, u32 count) { tally_.add(node, count); });
  }
  cascades.next_hop();
  HWY_DYNAMIC_DISPATCH(walk_tiles)
  (walk_, random_seed, start.state, cascades, states_.data(), rows_.data(), tally_);
}

u64 CpuWalker::drain(const Candidates& candidates) {
  return SerialTeam{}.sum(static_cast<u32>(std::exchange(tally_.reached_count, 0)), [&](u32 index) {
    const u32 node = reached_[index];
    return candidates.offer(SerialTeam{}, node, static_cast<float>(std::exchange(visits_[node], 0)));
  });
}

const char* vector_instructions() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace stratawalk
#endif
