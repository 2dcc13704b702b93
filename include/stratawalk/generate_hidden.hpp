// Networks with planted strata and levels.
#pragma once

#include <cstdint>
#include <vector>

#include "stratawalk/generate.hpp"

namespace stratawalk {

/// Cuts each community of the level above into communities of `size`, the last taking what is left, and
/// joins each pair of nodes inside them with `probability`.
struct PlantedLevel {
  std::uint32_t size = 0;
  double probability = 0;
};

/// The defaults give G360, the HirHide paper's benchmark. Each stratum deals the nodes afresh.
struct PlantedStrataOptions {
  std::uint32_t nodes = 360;
  std::vector<std::vector<PlantedLevel>> strata = {{{120, 0.2}, {60, 0.3}}, {{90, 0.15}, {30, 0.25}}};
  Skew skew = {};

  void check() const;
};

Options describe(PlantedStrataOptions& options);

/// The truth's sets are named as `write_hidden` names communities, such as S2.L1.C3.
PlantedNetwork generate_hidden(const PlantedStrataOptions& options = {}, const RunOptions& run = {});

}  // namespace stratawalk
