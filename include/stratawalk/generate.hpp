// Benchmark networks with a known answer.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/options.hpp"
#include "stratawalk/run.hpp"
#include "stratawalk/sets.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct PlantedNetwork {
  Network network;
  std::vector<NamedSet> truth;
};

/// Exponents of power laws, as in the LFR benchmark: 2.5 and 1.5 are usual, and 0 is no skew. The mean degree
/// and the mean size stay as they are.
struct Skew {
  double degrees = 0;  ///< Nodes' propensities to have edges spread over a factor of 100.
  double sizes = 0;    ///< Communities' sizes spread over a factor of up to 20.
};

/// A graph of modules, from which each layer keeps each edge by chance.
struct MultiplexOptions {
  std::uint32_t nodes = 20000;
  std::uint32_t layers = 3;
  std::uint32_t module_size = 50;  ///< The mean. Sizes spread evenly from half of it to one and a half.
  double degree = 20;              ///< The mean in each layer.
  double mixing = 0.3;  ///< The share of edges that ignore the modules, or more where they are full.
  double keep = 0.5;    ///< The chance that a layer has an edge of the graph.
  Skew skew = {};

  void check() const;
};

Options describe(MultiplexOptions& options);

PlantedNetwork generate_multiplex(const MultiplexOptions& options = {}, const RunOptions& run = {});

/// PLCDM's modular graph. The defaults give the size of the paper's: 100 nodes and about 1,526 edges.
struct ModularOptions {
  std::uint32_t nodes = 100;
  std::uint32_t modules = 5;
  std::uint32_t module_size = 0;  ///< 0: the modules share all the nodes.
  double inside = 0.96;           ///< The chance of an edge inside a module.
  double between = 0.1535;        ///< That between a module and any node outside it.
  double background = 0.01;       ///< That among the nodes in no module.
  Skew skew = {};

  void check() const;
};

Options describe(ModularOptions& options);

PlantedNetwork generate_modular(const ModularOptions& options = {}, const RunOptions& run = {});

struct SimulateOptions {
  std::uint32_t layers = 5;
  double keep = 0.5;  ///< The chance that a layer has an edge of the graph.

  void check() const;
};

Options describe(SimulateOptions& options);

/// A multiplex from any graph, over the same nodes. Edges keep their weights; one that is in several of the
/// graph's own layers counts once, at its largest.
Network simulate_multiplex(const Network& graph, const SimulateOptions& options = {},
                           const RunOptions& run = {});

/// Writes sets as GMT. The caller commits the file.
void write_sets(std::span<const NamedSet> sets, OutputFile& file);

}  // namespace stratawalk
