// A tile of walkers makes each hop together, a block at a time, in a pipeline: while one block's records
// are fetched from memory, the blocks before it are resolved and counted. Records are copied by scalar
// loads, which are no slower than gathers, and all arithmetic is on vectors.
#include "kernels/local/walk/cpu_walker.hpp"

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
constexpr u32 kTile = 32768;
constexpr u32 kTileRoom = kTile + 2 * kBlock;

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

/// One block's move, in stages. Each starts fetching what the next will read.
struct alignas(64) Move {
  u32 states[kBlock], keys[kBlock], words[kBlock], nodes[kBlock], leaves[kBlock], slots[kBlock],
      fractions[kBlock];
  u64 leavers;  ///< Those that change layer.
  u32 alive;    ///< The rest of the block moves too, uncounted.

  HWY_INLINE void load(const WalkView& walk, const u32* tile_states, const u32* tile_keys, u32 count,
                       Hop hop) {
    alive = std::min(count, kBlock);
    __builtin_memcpy(states, tile_states, sizeof(states));
    __builtin_memcpy(keys, tile_keys, sizeof(keys));
    for (u32 at = 0; at < kBlock; ++at) words[at] = hop.word(keys[at]);
    prefetch_rows(walk);
  }

  HWY_INLINE void prefetch_rows(const WalkView& walk) const {
#pragma GCC unroll 8
    for (const u32 state : states) __builtin_prefetch(walk.rows + state);
  }

  HWY_INLINE void draw(const WalkView& walk, u32 settled) {
    const Tag tag;
    alignas(64) StateRow rows[kBlock];
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) rows[at] = walk.rows[states[at]];
    leavers = 0;
    for (u32 at = 0; at < kBlock; at += kLanes) {
      Words begin, degree, node, leave;
      hn::LoadInterleaved4(tag, &rows[at].begin, begin, degree, node, leave);
      const Words word = hn::Load(tag, words + at);
      u8 bits[8]{};
      hn::StoreMaskBits(tag, hn::Lt(word, leave), bits);
      leavers |= (bits[0] | u64{bits[1]} << 8) << at;
      const Words spread = hn::Mul(word, hn::Set(tag, kGolden));
      hn::Store(hn::Add(begin, multiply_high(spread, degree)), tag, slots + at);
      hn::Store(hn::Mul(spread, degree), tag, fractions + at);
      hn::Store(node, tag, nodes + at);
      hn::Store(leave, tag, leaves + at);
    }
    // Only walkers that are alive, and that did not just choose their layer, may leave it.
    const u64 living = ~u64{0} >> (kBlock - alive);
    leavers &= settled >= kBlock ? 0 : living & (~u64{0} << settled);
#pragma GCC unroll 8
    for (const u32 slot : slots) __builtin_prefetch(walk.slots + slot);
    for (u64 left = leavers; left != 0; left &= left - 1) {
      __builtin_prefetch(walk.model.node_layers + nodes[__builtin_ctzll(left)]);
    }
  }

  HWY_INLINE void find_layer_tables(const WalkView& walk) const {
    for (u64 left = leavers; left != 0; left &= left - 1) {
      const int at = __builtin_ctzll(left);
      const LayerChanges changes = walk.model.changes(nodes[at], states[at]);
      const LayerGuess part(changes, leaves[at], words[at]);
      for (const u32 entry : {part.begin, (part.begin + part.end) / 2, part.end})
        __builtin_prefetch(changes.cumulative + entry);
    }
  }

  HWY_INLINE void change_layers(const WalkView& walk) {
    for (u64 left = leavers; left != 0; left &= left - 1) {
      const int at = __builtin_ctzll(left);
      states[at] = change_layer(walk.model, nodes[at], states[at], leaves[at], words[at]);
      __builtin_prefetch(walk.rows + states[at]);
    }
  }

  HWY_INLINE void draw_again(const WalkView& walk) {
    for (u64 left = leavers; left != 0; left &= left - 1) {
      const int at = __builtin_ctzll(left);
      const Draw draw = draw_move(walk.rows[states[at]], words[at]);
      slots[at] = draw.slot;
      fractions[at] = draw.fraction;
      __builtin_prefetch(walk.slots + draw.slot);
    }
  }

  HWY_INLINE void arrive(const WalkView& walk) {
    const Tag tag;
    alignas(64) u32 copies[4 * kBlock];
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) __builtin_memcpy(copies + 4 * at, walk.slots + slots[at], 16);
    for (u32 at = 0; at < kBlock; at += kLanes) {
      Words threshold, keep, alias, unused;
      hn::LoadInterleaved4(tag, copies + 4 * at, threshold, keep, alias, unused);
      hn::Store(hn::IfThenElse(hn::Lt(hn::Load(tag, fractions + at), threshold), keep, alias), tag,
                states + at);
    }
    prefetch_rows(walk);
  }

  HWY_INLINE void find_nodes(const WalkView& walk, const Tally& tally) {
#pragma GCC unroll 8
    for (std::size_t at = 0; at < kBlock; ++at) {
      nodes[at] = walk.rows[states[at]].node;
      __builtin_prefetch(tally.visits + nodes[at]);
    }
  }

  /// Counts the arrivals, and returns how many go on, packed at the given places.
  HWY_INLINE u32 finish(Tally& tally, u32 mass, u32 limit, u32* tile_states, u32* tile_keys) const {
    const Tag tag;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < alive; ++at) tally.add(nodes[at], mass);
    u32 kept = 0;
    for (u32 at = 0; at < alive; at += kLanes) {
      const Words key = hn::Load(tag, keys + at);
      const auto goes_on = hn::And(hn::Lt(key, hn::Set(tag, limit)), hn::FirstN(tag, alive - at));
      hn::StoreU(hn::Compress(hn::Load(tag, states + at), goes_on), tag, tile_states + kept);
      hn::StoreU(hn::Compress(key, goes_on), tag, tile_keys + kept);
      kept += hn::CountTrue(tag, goes_on);
    }
    return kept;
  }
};

/// Walkers side by side. Beyond `count` it holds stale states, which are safe to move.
struct Tile {
  WalkView walk;
  u32* states;
  u32* keys;
  Tally tally;
  u32 count = 0;

  /// The first `settled` keep their layer.
  HWY_INLINE void move(Hop hop, u32 settled, u32 mass) {
    constexpr u32 kStages = 8, kRing = 8;
    const u32 blocks = divide_up(count, kBlock);
    u32 kept = 0;
    Move moves[kRing];
    // A stage's block number wraps round, and so fails its test, until the pipeline has filled.
    for (u32 step = 0; step < blocks + kStages - 1; ++step) {
      const u32 first = step * kBlock;
      if (step < blocks) moves[step % kRing].load(walk, states + first, keys + first, count - first, hop);
      if (step - 1 < blocks)
        moves[(step - 1) % kRing].draw(walk, settled - std::min(settled, first - kBlock));
      if (step - 2 < blocks) moves[(step - 2) % kRing].find_layer_tables(walk);
      if (step - 3 < blocks) moves[(step - 3) % kRing].change_layers(walk);
      if (step - 4 < blocks) moves[(step - 4) % kRing].draw_again(walk);
      if (step - 5 < blocks) moves[(step - 5) % kRing].arrive(walk);
      if (step - 6 < blocks) moves[(step - 6) % kRing].find_nodes(walk, tally);
      if (step - 7 < blocks)
        kept += moves[(step - 7) % kRing].finish(tally, mass, hop.limit, states + kept, keys + kept);
    }
    count = kept;
  }

  /// Takes in the walkers from `next` on, whose crowd is `crowd`, as far as they fit.
  HWY_INLINE void fill(const Crowds& crowds, u32& crowd, u32& next) {
    const Tag tag;
    const Words steps = hn::Mul(hn::Iota(tag, 0), hn::Set(tag, kKeyStep));
    while (next < crowds.walkers && count < kTile) {
      const Crowd own = crowds.all[crowd];
      const u32 left = crowds.begin[crowd + 1] - next;
      hn::StoreU(hn::Set(tag, own.state), tag, states + count);
      hn::StoreU(hn::Add(steps, hn::Set(tag, own.first_key + (next - crowds.begin[crowd]) * kKeyStep)), tag,
                 keys + count);
      count += std::min(left, kLanes);
      next += std::min(left, kLanes);
      crowd += left <= kLanes ? 1 : 0;
    }
  }
};

/// Returns the moves.
HWY_FLATTEN u32 walk_crowds(const WalkView& walk, const Query& query, Chances chances, const Crowds& crowds,
                            u32* memory, Tally& tally) {
  Tile tile{walk, memory, memory + kTileRoom, tally};
  u32 moves = 0;
  for (u32 crowd = 0, next = 0; next < crowds.walkers;) {
    const u32 settled = std::max(next, crowds.begin[crowds.settled]) - next;
    tile.fill(crowds, crowd, next);
    for (Hop hop = Hop::first(chances); tile.count > 0; hop = hop.next(chances.survival)) {
      moves += tile.count;
      tile.move(hop, hop.is_first ? settled : 0, 1U << query.visit_bits);
    }
  }
  tally = tile.tally;
  return moves;
}

HWY_FLATTEN Crowds push_query(const WalkView& tables, const Query& asked, Chances chances,
                              const PushMemory& memory, const Start* starts, Tally& counts) {
  // Copies, which no store can alias, stay in registers.
  const WalkView walk = tables;
  const Query query = asked;
  Tally tally = counts;
  PushCounters counters{};
  const Crowds crowds = Push{walk, query, chances, memory, counters}.run(
      SerialTeam{}, starts, [&](u32 node, u32 mass) { tally.add(node, mass); });
  counts = tally;
  return crowds;
}

const char* target_name() {
  return hwy::TargetName(HWY_TARGET);
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {

HWY_EXPORT(push_query);
HWY_EXPORT(walk_crowds);
HWY_EXPORT(target_name);

CpuWalker::CpuWalker(const WalkView& walk)
    : walk_(walk),
      layout_(walk.model.states, ~0U),
      waiting_(layout_.residual_words()),
      lists_(layout_.list_words()),
      tile_(2 * HWY_NAMESPACE::kTileRoom) {
  for (HostArray<u32>* words : {&waiting_, &tile_}) std::fill(words->begin(), words->end(), 0);
}

Totals CpuWalker::walk(const BatchView& batch, const Query& query, Chances chances, const KeptPaths* paths,
                       Tally& tally) {
  Crowds crowds = HWY_DYNAMIC_DISPATCH(push_query)(
      walk_, query, chances, {layout_, waiting_.data(), lists_.data()}, batch.starts, tally);
  u32 moves = paths == nullptr ? 0 : paths->replay(query, crowds, tally);
  moves += HWY_DYNAMIC_DISPATCH(walk_crowds)(walk_, query, chances, crowds, tile_.data(), tally);
  return {0, crowds.visited + (moves << query.visit_bits), moves};
}

const char* vector_instructions() {
  return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace stratawalk
#endif
