// Emerging patterns: minimal sets of feature bins that are frequent in one class and rare in the other.
#pragma once

#include <bitset>

#include "host/complexes/topology.hpp"
#include "stratawalk/complexes.hpp"

namespace stratawalk::complexes {

class PatternScreen {
 public:
  /// Neither class may be empty.
  PatternScreen(std::span<const Features> complexes, std::span<const Features> others);

  Screening judge(const Features& features) const;

 private:
  static constexpr std::size_t kBins = 4;
  using Items = std::bitset<kFeatureNames.size() * kBins>;  ///< Bit feature × kBins + bin.
  struct Pattern {
    Items items;
    double support, contrary_support;
  };
  struct Class {
    std::vector<Pattern> patterns;  ///< By falling support.
    double median = 1;              ///< Of `raw_evidence`, over the class's own examples.

    double raw_evidence(const Items& items) const;
  };

  Items items_of(const Features& features) const;
  static Class mine(std::span<const Items> own, std::span<const Items> contrary);
  std::string text_of(const Pattern& pattern) const;

  /// Ascending. Bin b holds what is above edge b − 1 and at most edge b.
  std::array<std::vector<double>, kFeatureNames.size()> edges_;
  Class complex_, other_;
};

}  // namespace stratawalk::complexes
