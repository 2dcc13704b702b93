// The numbers that describe a subgraph to the screen.
#pragma once

#include <array>
#include <string_view>

#include "host/complexes/subgraph.hpp"

namespace stratawalk::complexes {

inline constexpr std::array<std::string_view, 17> kFeatureNames{"size",
                                                                "density",
                                                                "mean degree",
                                                                "degree variance",
                                                                "median degree",
                                                                "largest degree",
                                                                "neighbour degree",
                                                                "neighbour degree variance",
                                                                "clustering",
                                                                "clustering variance",
                                                                "topological coefficient",
                                                                "topological variance",
                                                                "eigenvalue 1",
                                                                "eigenvalue 2",
                                                                "eigenvalue 3",
                                                                "cohesion",
                                                                "mean strength"};

using Features = std::array<double, kFeatureNames.size()>;

/// Of a subgraph with three nodes or more. Strength is in units of `edge_weight`.
Features describe(const Subgraph& subgraph, double edge_weight);

}  // namespace stratawalk::complexes
