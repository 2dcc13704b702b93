#include "host/complexes/patterns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <unordered_set>
#include <utility>

namespace stratawalk::complexes {
namespace {

constexpr double kLeastSupport = 0.05;
constexpr double kLeastGrowth = 3;  // How many times rarer a pattern is in the other class.
constexpr int kMostItems = 3;
constexpr std::size_t kPatternsShown = 3;

/// Some of a class's examples.
struct Rows {
  std::vector<u64> words;

  template <class Items>
  static Rows holding(std::span<const Items> examples, std::size_t item) {
    Rows rows{std::vector<u64>(divide_up<std::size_t>(examples.size(), 64))};
    for (std::size_t at = 0; at < examples.size(); ++at)
      rows.words[at / 64] |= u64{examples[at][item]} << at % 64;
    return rows;
  }

  Rows operator&(Rows other) const {
    for (std::size_t at = 0; at < words.size(); ++at) other.words[at] &= words[at];
    return other;
  }

  double share_of(std::size_t examples) const {
    double count = 0;
    for (const u64 word : words) count += std::popcount(word);
    return count / static_cast<double>(examples);
  }
};

}  // namespace

PatternScreen::PatternScreen(std::span<const Features> complexes, std::span<const Features> others) {
  for (std::size_t feature = 0; feature < edges_.size(); ++feature) {
    // Quantiles of the complexes: the others mostly lie to one side, where one bin serves them.
    std::vector<double> values;
    for (const Features& example : complexes) values.push_back(example[feature]);
    std::ranges::sort(values);
    std::vector<double>& edges = edges_[feature];
    for (std::size_t bin = 1; bin < kBins; ++bin) edges.push_back(values[values.size() * bin / kBins]);
    edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  }
  std::vector<Items> positive, negative;
  for (const Features& example : complexes) positive.push_back(items_of(example));
  for (const Features& example : others) negative.push_back(items_of(example));
  complex_ = mine(positive, negative);
  other_ = mine(negative, positive);
}

PatternScreen::Items PatternScreen::items_of(const Features& features) const {
  Items items;
  for (std::size_t feature = 0; feature < edges_.size(); ++feature) {
    const std::vector<double>& edges = edges_[feature];
    items.set(feature * kBins + (std::ranges::lower_bound(edges, features[feature]) - edges.begin()));
  }
  return items;
}

PatternScreen::Class PatternScreen::mine(std::span<const Items> own, std::span<const Items> contrary) {
  /// Frequent, and with no subset that has emerged.
  struct Open {
    Items items;
    std::size_t next_item;
    Rows own, contrary;
  };
  std::vector<Open> singles;
  for (std::size_t item = 0; item < Items().size(); ++item) {
    singles.push_back({Items().set(item), (item / kBins + 1) * kBins, Rows::holding(own, item),
                       Rows::holding(contrary, item)});
  }
  Class mined;
  std::unordered_set<Items> open;
  std::vector<Open> level;
  const auto consider = [&](Open candidate) {
    const double support = candidate.own.share_of(own.size());
    if (support < kLeastSupport) return;
    const double contrary_support = candidate.contrary.share_of(contrary.size());
    if (support >= kLeastGrowth * contrary_support) {
      mined.patterns.push_back({candidate.items, support, contrary_support});
    } else if (candidate.items.count() < kMostItems) {
      open.insert(candidate.items);
      level.push_back(std::move(candidate));
    }
  };
  for (const Open& single : singles) consider(single);
  while (!level.empty()) {
    for (const Open& base : std::exchange(level, {})) {
      for (std::size_t item = base.next_item; item < singles.size(); ++item) {
        const Open& added = singles[item];
        const Items items = base.items | added.items;
        const auto spoils = [&](const Open& one) {
          return (items & one.items).any() && !open.contains(items ^ one.items);
        };
        if (std::ranges::any_of(singles, spoils)) continue;
        consider({items, added.next_item, base.own & added.own, base.contrary & added.contrary});
      }
    }
  }
  std::ranges::stable_sort(mined.patterns, std::greater{}, &Pattern::support);

  std::vector<double> sums;
  for (const Items& example : own) sums.push_back(mined.raw_evidence(example));
  std::ranges::sort(sums);
  mined.median = std::max(sums[sums.size() / 2], kLeastSupport);
  return mined;
}

double PatternScreen::Class::raw_evidence(const Items& items) const {
  double sum = 0;
  for (const Pattern& pattern : patterns)
    sum += (pattern.items & items) == pattern.items ? pattern.support : 0;
  return sum;
}

std::string PatternScreen::text_of(const Pattern& pattern) const {
  std::vector<std::string> parts;
  for (std::size_t item = 0; item < pattern.items.size(); ++item) {
    if (!pattern.items[item]) continue;
    const std::string_view name = kFeatureNames[item / kBins];
    const std::vector<double>& edges = edges_[item / kBins];
    const std::size_t bin = item % kBins;
    if (bin == edges.size()) {
      parts.push_back(fmt::format("{} > {:.3g}", name, edges.back()));
    } else {
      const std::string from = bin == 0 ? "" : fmt::format("{:.3g} < ", edges[bin - 1]);
      parts.push_back(fmt::format("{}{} <= {:.3g}", from, name, edges[bin]));
    }
  }
  return fmt::format("{} ({:.0f}% of known vs {:.0f}%)", fmt::join(parts, " & "), 100 * pattern.support,
                     100 * pattern.contrary_support);
}

Screening PatternScreen::judge(const Features& features) const {
  const Items items = items_of(features);
  const double in_favour = complex_.raw_evidence(items) / complex_.median;
  const double against = other_.raw_evidence(items) / other_.median;
  Screening screening;
  screening.score = in_favour + against > 0 ? in_favour / (in_favour + against) : 0.5;
  screening.passed = screening.score > 0.5;
  for (const Pattern& pattern : complex_.patterns) {
    if (screening.patterns.size() == kPatternsShown) break;
    if ((pattern.items & items) == pattern.items) screening.patterns.push_back(text_of(pattern));
  }
  return screening;
}

}  // namespace stratawalk::complexes
