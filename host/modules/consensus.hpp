// The sets that several seeds agree on.
#pragma once

#include "host/modules/scanned.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk::modules {

struct Consensus {
  std::vector<NodeId> members;  ///< In order.
  double agreement = 0;         ///< As a Module's.
};

/// Each community is set beside those of its own members, and the nodes that enough of the like ones hold are
/// a consensus. Each is given once, in order of its members.
std::vector<Consensus> find_consensus(const Scanned& scan, std::size_t nodes, const RunOptions& run);

}  // namespace stratawalk::modules
