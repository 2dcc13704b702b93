// Benchmark networks with a known answer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {

struct PlantedNetwork {
  Network network;
  std::vector<NamedSet> truth;
};

/// A graph of modules, from which each layer keeps each edge by chance.
struct MultiplexOptions {
  std::uint32_t nodes = 20000;
  std::uint32_t layers = 3;
  std::uint32_t module_size = 50;  ///< The mean. Sizes spread evenly from half of it to one and a half.
  double degree = 20;              ///< The mean in each layer.
  double mixing = 0.3;  ///< The share of edges that ignore the modules, or more where they are full.
  double keep = 0.5;    ///< The chance that a layer has an edge of the graph.

  void check() const;
};

PlantedNetwork generate_multiplex(const MultiplexOptions& options = {}, const RunOptions& run = {});

/// Writes sets as GMT. The caller commits the file.
void write_sets(std::span<const NamedSet> sets, OutputFile& file);

}  // namespace stratawalk
