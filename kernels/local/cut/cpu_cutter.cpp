#include "kernels/local/cut/cpu_cutter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/local/cut/cpu_cutter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Copies a node's ties to the first `count` keys, and returns how many they are.
HWY_INLINE u32 copy_row(const CopiedTies& among, u32 node, u32 count, u32* others, u32* weights) {
  const TieView ties = among.ties;
  u32 copied = 0;
  const auto copy = [&](u32 other, u32 weight) {
    others[copied] = other;
    weights[copied++] = weight;
  };
  if (search_if_hub(ties, node, among.keys, count, 0, 1, copy)) return copied;
  const hn::CappedTag<u32, kSpareWords> tag;
  const hn::RebindToSigned<decltype(tag)> index_tag;
  const u32* rank_of = among.rank_of.data();
  for (std::size_t tie = ties.begin[node], end = ties.begin[node + 1]; tie < end; tie += hn::Lanes(tag)) {
    const auto in_row = hn::FirstN(tag, std::min<std::size_t>(end - tie, kSpareWords));
    const auto targets = hn::IfThenElseZero(in_row, hn::LoadU(tag, ties.target + tie));
    const auto ranks = hn::GatherIndex(tag, rank_of, hn::BitCast(index_tag, targets));
    const auto ranked = hn::And(in_row, hn::Ne(ranks, hn::Set(tag, kUnranked)));
    hn::StoreU(hn::Compress(ranks, ranked), tag, others + copied);
    hn::StoreU(hn::Compress(hn::LoadU(tag, ties.weight + tie), ranked), tag, weights + copied);
    copied += hn::CountTrue(tag, ranked);
  }
  return copied;
}

HWY_FLATTEN void copy_rows(CopiedTies& among, u32 count) {
  constexpr u32 kAhead = 4;
  const auto prefetch = [&](u32 rank) {
    if (rank >= count) return;
    const u32* ends = among.ties.begin + Key::node(among.keys[rank]);
    prefetch_list(among.ties.target + ends[0], ends[1] - ends[0]);
    prefetch_list(among.ties.weight + ends[0], ends[1] - ends[0]);
  };
  for (u32 rank = 0; rank < kAhead; ++rank) prefetch(rank);
  for (u32 rank = 0; rank < count; ++rank) {
    prefetch(rank + kAhead);
    const std::size_t first = among.begin[rank];
    among.begin[rank + 1] = first + copy_row(among, Key::node(among.keys[rank]), count, &among.others[first],
                                             &among.weights[first]);
  }
}

/// Compiled for each instruction set, so that the compiler's vectors are the widest.
HWY_FLATTEN u32 refine(const Refiner<CopiedTies>& refiner, Level* levels) {
  return Refiner<CopiedTies>(refiner).run(SerialTeam{}, levels);
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {

HWY_EXPORT(copy_rows);
HWY_EXPORT(refine);

HWY_NOINLINE void CopiedTies::open(const SerialTeam&, u32 count) {
  u32* ranks = rank_of.data();
  std::size_t room = kSpareWords;
  for (u32 rank = 0; rank < count; ++rank) {
    const u32 node = Key::node(keys[rank]);
    ranks[node] = rank;
    room += std::min(count, ties.begin[node + 1] - ties.begin[node]);
    __builtin_prefetch(ties.volume + node);
  }
  if (others.size() < room) {
    others.resize(room);
    weights.resize(room);
  }
  begin.resize(count + 1);
  HWY_DYNAMIC_DISPATCH(copy_rows)(*this, count);
  for (u32 rank = 0; rank < count; ++rank) ranks[Key::node(keys[rank])] = kUnranked;
}

CpuCutter::CpuCutter(const TieView& ties, u32 nodes)
    : among_{ties, nullptr, HostArray<u32>(nodes), {}, {}, {}}, offered_(nodes), spare_(nodes) {
  std::fill(among_.rank_of.begin(), among_.rank_of.end(), kUnranked);
}

void CpuCutter::cut(const Plan& plan, const BatchView& batch, u32 index, Totals totals, Answers& answers,
                    const Offer& offer_all) {
  const SerialTeam team;
  const Query& query = batch.queries[index];
  totals.squares = offer_all(open_candidates(team, batch, query, totals.mass, offered_.data(), counters_));
  u64* keys = answers.keys.data() + query.first_key;
  u32 count = select_best(team, offered_.data(), spare_.data(), query.most_keys, keys, counters_);
  std::sort(keys, keys + count);
  if (plan.scales > 0) {
    candidates_.resize(count);
    changes_.resize(2 * std::size_t{count});
    among_.keys = keys;
    const Scales scales = Scales::of(plan, plan.size_factor.data());
    count = HWY_DYNAMIC_DISPATCH(refine)(
        {among_.ties, scales, among_, candidates_.data(), changes_.data(), keys, count, query.seeds},
        plan.nested ? &answers.levels[index * plan.scales] : nullptr);
  }
  answers.begin[index] = query.first_key;
  answers.end[index] = query.first_key + count;
  answers.totals[index] = Candidates::totals_of(query, totals, counters_);
}

}  // namespace stratawalk
#endif
