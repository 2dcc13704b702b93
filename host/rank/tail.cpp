#include "host/rank/tail.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace stratawalk::ranking {
namespace {

using Draws = std::span<const Draw>;
using Groups = std::span<const SeedGroup>;

constexpr double kLeastP = 1e-300;

double normal_tail(double z) {
  return std::erfc(z / std::numbers::sqrt2) / 2;
}

/// The sum's distribution, with each value's chance multiplied by e^(tilt × value).
struct Tilted {
  double mean = 0, variance = 0;
  double log_total = 0;  ///< Only if asked for.

  // Levels count down from the top, so that no power overflows.
  Tilted(Draws draws, Groups groups, double tilt, bool with_total) {
    std::array<double, kNearnessLevels> power{};
    u32 weight_of_powers = 0;
    for (const SeedGroup& group : groups) {
      const Draw& draw = draws[group.bin];
      const double weight = group.weight;
      if (std::exchange(weight_of_powers, group.weight) != group.weight) {
        const double ratio = std::exp(-tilt * weight);
        power[0] = 1;
        for (u32 below = 1; below < kNearnessLevels; ++below) power[below] = power[below - 1] * ratio;
      }
      double total = 0, first = 0, second = 0;
      for (u32 below = 0; below <= draw.top; ++below) {
        const double chance = draw.chance[draw.top - below] * power[below];
        total += chance;
        first += chance * below;
        second += chance * below * below;
      }
      first /= total;
      mean += group.count * weight * (draw.top - first);
      variance += group.count * weight * weight * (second / total - first * first);
      if (with_total) log_total += group.count * (tilt * weight * draw.top + std::log(total));
    }
  }
};

}  // namespace

Draw::Draw(const u32* counts, u32 pool) {
  u32 far = pool;
  for (u32 level = 1; level < kNearnessLevels; ++level) {
    if (counts[level] == 0) continue;
    top = level;
    far -= counts[level];
    chance[level] = static_cast<double>(counts[level]) / pool;
    mean += chance[level] * level;
    variance += chance[level] * level * level;
  }
  chance[0] = static_cast<double>(far) / pool;
  variance -= mean * mean;
}

// Adds one seed at a time. What reaches the sum is set aside, so that a small tail is no difference of large
// terms.
double exact_tail(Draws draws, Groups groups, u32 sum) {
  std::vector<double> room(2 * std::size_t{sum});
  double *before = room.data(), *after = before + sum;
  before[0] = 1;
  double tail = 0;
  for (const SeedGroup& group : groups) {
    const Draw& draw = draws[group.bin];
    for (u32 seed = 0; seed < group.count && draw.top > 0; ++seed) {
      std::fill_n(after, sum, 0.0);
      double reaching = 0;
      u32 short_of_it = sum;
      for (u32 level = 0; level <= draw.top; ++level) {
        const u32 rise = std::min(sum, level * group.weight);
        const double chance = draw.chance[level];
        if (chance == 0) continue;
        while (short_of_it > sum - rise) reaching += before[--short_of_it];
        tail += chance * reaching;
        for (u32 value = 0; value < short_of_it; ++value) after[value + rise] += chance * before[value];
      }
      std::swap(before, after);
    }
  }
  return tail;
}

// Lugannani and Rice's formula, with Daniels' correction for whole numbers.
double saddlepoint_tail(Draws draws, Groups groups, u32 sum) {
  constexpr double kLeastZ = 0.25;  // Nearer the mean, the formula is a difference of large terms.
  constexpr double kSettled = 0.02, kLongestStep = 1;
  constexpr int kMostSteps = 60;
  const double target = sum - 0.5;
  double mean = 0, variance = 0;
  for (const SeedGroup& group : groups) {
    const double weight = group.weight;
    mean += group.count * weight * draws[group.bin].mean;
    variance += group.count * weight * weight * draws[group.bin].variance;
  }
  if (variance <= 0) return 1;
  if (const double z = (target - mean) / std::sqrt(variance); z < kLeastZ) return normal_tail(z);

  // Newton's method on the log of the tilted mean, kept between tilts that are known to be too low and too
  // high.
  double tilt = 0, low = 0, high = INFINITY;
  for (int step = 0; step < kMostSteps && std::abs(mean - target) > kSettled * std::sqrt(variance); ++step) {
    (mean < target ? low : high) = tilt;
    tilt += std::min(kLongestStep, std::log(target / mean) * mean / variance);
    if (!(tilt > low && tilt < high)) tilt = (low + high) / 2;
    const Tilted tilted(draws, groups, tilt, false);
    mean = tilted.mean;
    variance = std::max(tilted.variance, kLeastP);
  }
  const double root =
      std::sqrt(2 * std::max(kLeastP, tilt * target - Tilted(draws, groups, tilt, true).log_total));
  const double spread = 2 * std::sinh(tilt / 2) * std::sqrt(variance);
  // This form of it cannot be negative.
  return normal_tail(root + std::log(spread / root) / root);
}

double upper_tail(Draws draws, Groups groups, u32 sum) {
  // The saddlepoint is at its worst for a sum of few lumps, and there the exact tail is cheap.
  constexpr u64 kTrivialWork = 128, kMostWork = 4096;
  constexpr double kOfInterest = 0.05;
  if (sum == 0) return 1;
  if (groups.size() == 1 && groups[0].count == 1) {
    const Draw& draw = draws[groups[0].bin];
    const u32 least = std::min(divide_up(sum, groups[0].weight), draw.top + 1);
    return std::clamp(std::accumulate(&draw.chance[0] + least, &draw.chance[0] + draw.top + 1, 0.0), kLeastP,
                      1.0);
  }
  u64 work = 0;
  for (const SeedGroup& group : groups) work += draws[group.bin].top > 0 ? u64{group.count} * sum : 0;
  double p = work <= kTrivialWork ? 0 : saddlepoint_tail(draws, groups, sum);
  if (p < kOfInterest && work <= kMostWork) p = exact_tail(draws, groups, sum);
  return std::clamp(p, kLeastP, 1.0);
}

}  // namespace stratawalk::ranking
