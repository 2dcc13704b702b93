// A configuration's files, read as MultiXrank reads them. Unlike our own networks, they have no headers,
// their weights keep their scale, a repeated edge keeps its last weight, and every node is in every layer.
#pragma once

#include "host/multixrank/config.hpp"
#include "kernels/common/portable.hpp"

namespace stratawalk::multixrank {

/// Its ends are positions among the nodes of their multiplexes.
struct Link {
  u32 source, target;
  double weight;
};

struct Multiplex {
  std::vector<std::string> nodes;  ///< In byte order.
  /// Each edge once, and no loops.
  std::vector<std::vector<Link>> layers;
  /// The states are numbered by multiplex, then by layer, then by node.
  u32 first_state = 0;

  u32 state(std::size_t layer, u32 node) const {
    return first_state + static_cast<u32>(layer * nodes.size()) + node;
  }
  u32 end_state() const { return state(layers.size(), 0); }
};

struct Networks {
  std::vector<Multiplex> multiplexes;
  std::vector<std::vector<Link>> bipartites;  ///< As in the configuration.
  /// For each of those, the lines with an end that its multiplex lacks. They are not walked.
  std::vector<std::vector<std::pair<std::string, std::string>>> strays;
  std::vector<std::string> warnings;

  u32 state_count() const { return multiplexes.back().end_state(); }
};

Networks read_networks(const Config& config, int threads);

/// For each multiplex, the seeds that it has. A name that none has is an InputError.
std::vector<std::vector<u32>> read_seeds(const Config& config, const Networks& networks);

}  // namespace stratawalk::multixrank
