#include "kernels/local/walk/cpu_tally.hpp"

#include <span>
#include <utility>

#include "kernels/common/team.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/local/walk/cpu_tally.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
//
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stratawalk::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

std::size_t list_visited(const u32* visits, u32 nodes, u32* reached) {
  const hn::CappedTag<u32, kSpareWords> tag;
  const auto lanes = static_cast<u32>(hn::Lanes(tag));
  auto numbers = hn::Iota(tag, 0);
  std::size_t count = 0;
  for (u32 first = 0; first < nodes; first += lanes, numbers = hn::Add(numbers, hn::Set(tag, lanes))) {
    const auto visited = hn::Ne(hn::LoadU(tag, visits + first), hn::Zero(tag));
    hn::StoreU(hn::Compress(numbers, visited), tag, reached + count);
    count += hn::CountTrue(tag, visited);
  }
  return count;
}

/// A mass that at least `wanted` of the masses reach, and not many more.
HWY_INLINE u32 least_wanted(const u32* masses, std::size_t count, u32 wanted) {
  // Bisects over the exponent and the first bits of a float, which count up in eighths of a doubling.
  constexpr u32 kFractionBits = 23, kExponentOfOne = 127, kKeptBits = 3, kSteps = 32 << kKeptBits;
  const auto mass_of = [](u32 step) {
    const u32 bits = (kExponentOfOne << kFractionBits) + (step << (kFractionBits - kKeptBits));
    return step == 0 ? 0 : static_cast<u32>(bits_as<float>(bits));
  };
  u32 step = 0;
  for (u32 stride = kSteps / 2; stride > 0 && count > wanted; stride /= 2) {
    const u32 least = mass_of(step + stride);
    u32 reaching = 0;
    for (std::size_t at = 0; at < count; ++at) reaching += masses[at] >= least ? 1 : 0;
    if (reaching >= wanted) step += stride;
  }
  return mass_of(step);
}

HWY_FLATTEN u64 drain_tally(Tally& tally, u32* masses, const Candidates& candidates, u32 wanted) {
  const std::size_t count = std::exchange(tally.reached_count, 0);
  const u32* reached = tally.reached;
  u32* visits = tally.visits;
  u64 squares = 0;
  for (const u32 seed : std::span(candidates.seeds, candidates.seed_count)) {
    squares += candidates.offer_visits(SerialTeam{}, seed, std::exchange(visits[seed], 0));
  }
  for (std::size_t at = 0; at < count; ++at) masses[at] = std::exchange(visits[reached[at]], 0);
  for (std::size_t at = 0; at < count && candidates.wanted_class != kNoClass; ++at) {
    masses[at] = candidates.is_wanted(reached[at]) ? masses[at] : 0;
    *candidates.mass_of_class += masses[at];
  }
  for (std::size_t at = 0; at < count; ++at) squares += u64{masses[at]} * masses[at];
  // Masses a little apart may be the same float, which ranks them by node.
  const u32 bound = least_wanted(masses, count, wanted - candidates.seed_count);
  const u32 least = std::max(1U, bound - (bound >> 20));
  u32 kept = 0;
  for (std::size_t at = 0; at < count; ++at) {
    tally.reached[kept] = reached[at];
    const u32 mass = masses[kept] = masses[at];
    kept += mass >= least ? 1 : 0;
  }
  for (u32 at = 0; at < kept; ++at)
    candidates.offer(SerialTeam{}, reached[at], static_cast<float>(masses[at]));
  return squares;
}

}  // namespace stratawalk::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stratawalk {

HWY_EXPORT(list_visited);
HWY_EXPORT(drain_tally);

void Tally::list_reached() {
  reached_count = HWY_DYNAMIC_DISPATCH(list_visited)(visits, nodes, reached);
}

CpuTally::CpuTally(u32 nodes)
    : visits_(nodes + kSpareWords),
      reached_(nodes + kSpareWords),
      masses_(nodes),
      view_{nodes, visits_.data(), reached_.data(), 0} {
  std::fill(visits_.begin(), visits_.end(), 0);
}

u64 CpuTally::drain(const Candidates& candidates, u32 wanted) {
  return HWY_DYNAMIC_DISPATCH(drain_tally)(view_, masses_.data(), candidates, wanted);
}

}  // namespace stratawalk
#endif
