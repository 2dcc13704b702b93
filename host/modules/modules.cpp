#include "stratawalk/modules.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/core/edges_among.hpp"
#include "host/core/set_index.hpp"
#include "host/core/words.hpp"
#include "host/modules/selection.hpp"
#include "kernels/common/parallel.hpp"

namespace stratawalk {
namespace {

using namespace modules;

constexpr double kShareInParent = 0.8, kLeastShareOfLayer = 0.1;

std::vector<LayerId> carrying_layers(const Network& network, std::span<const NodeId> members) {
  std::map<LayerId, double> edges;
  double total = 0;
  for_each_edge_among(network, members, [&](NodeId, u32 state, u32) {
    ++edges[network.state_layer[state]];
    ++total;
  });
  std::vector<LayerId> layers;
  layers.reserve(edges.size());
  for (const auto& entry : edges) layers.push_back(entry.first);
  std::ranges::stable_sort(layers, std::greater<>(), [&](LayerId layer) { return edges[layer]; });
  // Among many like layers none may have a tenth, and then the first is still named.
  while (layers.size() > 1 && edges[layers.back()] < kLeastShareOfLayer * total) layers.pop_back();
  return layers;
}

/// Fills in its support, and puts its members in the order of their shares.
void add_support(const Scanned& scan, const std::vector<u32>& supporters, std::vector<u32>& holders,
                 Module& module) {
  for (const NodeId node : module.members) holders[node] = 0;
  for (const u32 community : supporters) {
    if (module.seeds.empty() || module.seeds.back() != scan.seed(community))
      module.seeds.push_back(scan.seed(community));
    for (const NodeId node : scan.members(community)) ++holders[node];
  }
  std::ranges::stable_sort(module.members, std::greater<>(), [&](NodeId node) { return holders[node]; });
  for (const NodeId node : module.members)
    module.shares.push_back(static_cast<float>(holders[node]) /
                            static_cast<float>(std::max<std::size_t>(1, supporters.size())));
}

void describe_modules(const Network& network, const Scanned& scan, int threads, std::vector<Module>& all) {
  SetIndex index(network.node_names.size());
  for (const Module& module : all) index.add(module.members);
  for (Module& module : all) {
    index.for_overlaps(module.members, [&](u32 other, u32 shared) {
      const std::size_t size = module.members.size();
      if (index.size_of(other) <= size || shared < kShareInParent * static_cast<double>(size)) return;
      const auto key = [&](u32 one) { return std::pair(index.size_of(one), one); };
      if (!module.parent || key(other) < key(*module.parent)) module.parent = other;
    });
  }
  std::vector<std::vector<u32>> supporters(all.size());
  for (u32 community = 0; community < scan.size(); ++community) {
    index.for_overlaps(scan.members(community), [&](u32 module, u32 shared) {
      if (jaccard(shared, scan.members(community).size(), index.size_of(module)) >= kAlike)
        supporters[module].push_back(community);
    });
  }
  std::vector<std::vector<u32>> holders(threads, std::vector<u32>(network.node_names.size()));
  parallel_for(threads, all.size(), 1, [&](std::size_t at, int worker) {
    all[at].layers = carrying_layers(network, all[at].members);
    add_support(scan, supporters[at], holders[worker], all[at]);
  });
}

ModuleResult merge(const Network& network, const Scanned& scan, const ModuleOptions& options,
                   const RunOptions& run) {
  const int threads = thread_count(run.threads);
  std::vector<Consensus> candidates = find_consensus(scan, network.node_names.size(), run);
  ModuleResult result;
  result.communities = scan.size();
  result.candidates = candidates.size();
  result.modules = select_modules(network, std::move(candidates), options, threads);
  std::ranges::stable_sort(result.modules, std::greater<>(), &Module::score);
  if (options.top > 0 && options.top < result.modules.size()) result.modules.resize(options.top);
  describe_modules(network, scan, threads, result.modules);
  return result;
}

NodeId saved_node(const Network& network, const std::string& name) {
  const std::optional<NodeId> node = network.find_node(name);
  if (!node)
    throw InputError(
        fmt::format("the scan has {}, which is not in the network; give the files and the reading flags "
                    "that it was made with",
                    shown(name)));
  if (network.distinct_name(*node) != name)
    throw InputError(fmt::format(
        "{} is a name in several types, which a saved scan does not tell apart; leave out ‹scan›", name));
  return *node;
}

/// A level of a nested scan is named `SEED/LEVEL`.
NodeId saved_seed(const Network& network, const NamedSet& set) {
  const std::string seed = network.find_node(set.name) ? set.name : set.name.substr(0, set.name.rfind('/'));
  if (std::ranges::find(set.members, seed) != set.members.end()) return saved_node(network, seed);
  throw InputError(
      fmt::format("the set {} is not named after one of its members, so this is no scan of single seeds; "
                  "give the output of `scan` without ‹seeds›",
                  shown(set.name)));
}

}  // namespace

Options describe(ModuleOptions& options) {
  Options all;
  all.add("top", options.top, "The most modules to list; 0 lists all").within(0, kMostNodes);
  all.add("fdr", options.fdr, "The share of the list that chance may explain; 1 tests nothing")
      .within(1e-9, 1);
  all.add("max_overlap", options.max_overlap, "Two modules' Jaccard similarity stays under this")
      .within(0.01, 1);
  return all;
}

ModuleResult find_modules(LocalModel& model, const LocalOptions& search, const ModuleOptions& options) {
  described(options).check();
  if (search.cut.kind == Cut::Kind::none)
    throw InputError("without a cut, every community is the whole network; leave out ‹cut› none");
  Scanned scan;
  std::vector<NodeId> members;
  const ScanReport report =
      model.scan(every_seed(model.network()), search, [&](std::span<const Community> batch) {
        for (const Community& community : batch) {
          members.resize(community.members.size());
          std::ranges::transform(community.members, members.begin(), &Member::node);
          std::ranges::sort(members);
          scan.add(std::ranges::find_if(community.members, &Member::is_seed)->node, members);
        }
      });
  ModuleResult result = merge(model.network(), scan, options, model.run());
  result.device = report.device;
  return result;
}

ModuleResult merge_scan(const Network& network, std::span<const NamedSet> saved, const ModuleOptions& options,
                        const RunOptions& run) {
  described(options).check();
  std::vector<std::pair<NodeId, const NamedSet*>> by_seed;
  for (const NamedSet& set : saved) by_seed.emplace_back(saved_seed(network, set), &set);
  std::ranges::sort(by_seed);
  Scanned scan;
  std::size_t seeds = 0;
  for (const auto& entry : by_seed) {
    std::vector<NodeId> members;
    members.reserve(entry.second->members.size());
    for (const std::string& name : entry.second->members) members.push_back(saved_node(network, name));
    std::ranges::sort(members);
    seeds += scan.size() == 0 || scan.seed(scan.size() - 1) != entry.first ? 1 : 0;
    scan.add(entry.first, members);
  }
  ModuleResult result = merge(network, scan, options, run);
  if (seeds < network.connected_node_count()) {
    result.warnings.push_back(
        fmt::format("the scan has {} of the network's {} nodes as seeds, so modules elsewhere are missed",
                    seeds, network.connected_node_count()));
  }
  return result;
}

}  // namespace stratawalk
