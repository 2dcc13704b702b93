// A whole scan, merged into a ranked list of modules that do not repeat each other.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "stratawalk/local.hpp"
#include "stratawalk/table.hpp"

namespace stratawalk {

struct ModuleOptions {
  std::uint32_t top = 0;     ///< The most modules to list. 0: all.
  double max_overlap = 0.5;  ///< Two modules have a Jaccard similarity under this.
  /// The share of the list that a random network with the same degrees may explain. 1 tests nothing.
  double fdr = 0.05;
};

Options describe(ModuleOptions& options);

struct Module {
  std::vector<NodeId> members;  ///< By falling share, then by name.
  std::vector<float> shares;    ///< For each, the share of the supporting communities that hold it.
  std::vector<NodeId> seeds;    ///< The support: the seeds whose communities are like it, in order.
  std::vector<LayerId> layers;  ///< Those with a tenth or more of its edges, from the one with most.
  std::optional<std::uint32_t>
      parent;            ///< The smallest larger module of the list that holds four fifths of it.
  double score = 0;      ///< Agreement × density × the root of its size.
  double agreement = 0;  ///< The mean Jaccard similarity of its members' own communities to it.
  double density = 0;    ///< The share of its pairs that some layer joins.
};

struct ModuleResult {
  std::vector<Module> modules;    ///< By falling score.
  std::uint64_t communities = 0;  ///< Of the scan.
  std::uint64_t candidates = 0;   ///< The distinct sets that several of those agree on.
  std::string device;             ///< That scanned. Empty for a saved scan.
  std::vector<std::string> warnings;
};

/// Scans every node with an edge, and merges the communities.
ModuleResult find_modules(LocalModel& model, const LocalOptions& search = {},
                          const ModuleOptions& options = {});

/// Merges a saved scan of this network, whose sets are named after their seeds.
ModuleResult merge_scan(const Network& network, std::span<const NamedSet> scan,
                        const ModuleOptions& options = {}, const RunOptions& run = {});

/// Modules are named `M1`, `M2` and so on. The network must outlive the table.
ResultTable modules_table(const Network& network, const ModuleResult& result);

}  // namespace stratawalk
