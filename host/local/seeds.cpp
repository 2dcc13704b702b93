#include "stratawalk/seeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <unordered_set>

#include "host/core/first_names.hpp"
#include "host/core/words.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk {
namespace {

/// A share below this would be lost in single precision.
constexpr double kLeastSeedShare = 1e-9;

/// Edit distance, blind to letter case, with a swap of neighbours as one edit.
std::size_t distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return equal_ignoring_case(a.substr(i - 1, 1), b.substr(j - 1, 1));
  };
  std::vector<std::size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(last.begin(), last.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    std::swap(older, last);
    std::swap(last, row);
  }
  return last.back();
}

std::string suggestion(const Network& network, std::string_view name) {
  constexpr std::size_t kLongestCompared = 100;
  std::size_t least = std::min<std::size_t>(3, name.size() / 2);
  std::vector<std::string_view> nearest;
  for (const std::string& known : network.node_names) {
    if (name.size() > kLongestCompared) break;
    if (known.size() > name.size() + least || name.size() > known.size() + least) continue;
    const std::size_t edits = distance(name, known);
    if (edits < least) nearest.clear();
    least = std::min(least, edits);
    if (edits == least && nearest.size() < 3) nearest.emplace_back(known);
  }
  // HER2 is ERBB2, though HERC2 is spelled more like it.
  constexpr std::string_view kAliases =
      "if it is an alias or an old symbol, give ‹map› with HGNC's table or NCBI's gene_info";
  if (!nearest.empty())
    return fmt::format("{}. Otherwise, did you mean {}?", kAliases, fmt::join(nearest, " or "));
  return fmt::format("the network's names look like {}; {}",
                     network.node_names.at(network.node_names.size() / 2), kAliases);
}

/// The nodes of that name, in all types.
std::vector<NodeId> nodes_named(const Network& network, std::string_view name) {
  const std::vector<std::string>& names = network.node_names;
  const std::string* const found = find_ignoring_case(names, name);
  if (found == nullptr) return {};
  std::vector<NodeId> nodes;
  for (auto node = static_cast<NodeId>(found - names.data()); node < names.size() && names[node] == *found;
       ++node)
    nodes.push_back(node);
  return nodes;
}

std::vector<NodeId> find_seeds(const Network& network, std::string_view name) {
  std::vector<NodeId> nodes = nodes_named(network, name);
  const std::size_t colon = name.find(':');
  if (!nodes.empty() || colon == std::string_view::npos || !network.has_types()) return nodes;
  nodes = nodes_named(network, name.substr(colon + 1));
  std::erase_if(nodes, [&](NodeId node) {
    return !equal_ignoring_case(network.type_names[network.node_type[node]], name.substr(0, colon));
  });
  return nodes;
}

double weight_at(const std::vector<double>& weights, std::size_t at) {
  return weights.empty() ? 1 : weights.at(at);
}

/// Nodes in order and once each, at their largest weight.
SeedSet canonical(const SeedSet& set) {
  std::vector<std::pair<NodeId, double>> seeds;
  for (std::size_t at = 0; at < set.nodes.size(); ++at)
    seeds.emplace_back(set.nodes[at], -weight_at(set.weights, at));
  std::ranges::sort(seeds);
  SeedSet sorted{set.name, {}};
  for (const auto& seed : seeds) {
    if (!sorted.nodes.empty() && sorted.nodes.back() == seed.first) continue;
    sorted.nodes.push_back(seed.first);
    sorted.weights.push_back(-seed.second);
  }
  if (std::ranges::adjacent_find(sorted.weights, std::not_equal_to<>()) == sorted.weights.end())
    sorted.weights.clear();
  return sorted;
}

bool is_one_name(const Network& network, const SeedSet& set) {
  return !set.nodes.empty() && std::ranges::all_of(set.nodes, [&](NodeId node) {
    return node < network.node_names.size() && network.node_names[node] == network.node_names[set.nodes[0]];
  });
}

SeedSet named_after_members(const Network& network, const SeedSet& given) {
  constexpr std::size_t kMostNamed = 4;
  SeedSet set = canonical(given);
  const std::vector<NodeId>& nodes = set.nodes;
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < std::min(nodes.size(), kMostNamed); ++index) {
    parts.push_back(network.distinct_name(nodes[index]));
  }
  if (nodes.size() > kMostNamed) parts = {parts[0], fmt::format("{}_more", nodes.size() - 1)};
  set.name = fmt::to_string(fmt::join(parts, "+"));
  return set;
}

}  // namespace

std::vector<SeedSet> every_seed(const Network& network) {
  std::vector<SeedSet> sets;
  sets.reserve(network.node_names.size());
  for (NodeId node = 0; node < network.node_names.size(); ++node) {
    if (network.has_edge(node)) sets.push_back({network.distinct_name(node), {node}});
  }
  return sets;
}

SeedSet seed_set(const Network& network, std::span<const std::string> names, std::string_view noun) {
  std::vector<NodeId> nodes;
  for (const std::string& name : names) {
    const std::vector<NodeId> named = find_seeds(network, name);
    if (named.empty())
      throw InputError(
          fmt::format("the {} {} is not in the network; {}", noun, name, suggestion(network, name)));
    nodes.insert(nodes.end(), named.begin(), named.end());
  }
  return named_after_members(network, {"", std::move(nodes)});
}

std::string shared_name_warning(const Network& network, std::span<const SeedSet> sets) {
  const auto share_name = [&](NodeId one, NodeId other) {
    return one != other && network.node_names[one] == network.node_names[other];
  };
  for (const SeedSet& set : sets.first(network.has_types() ? sets.size() : 0)) {
    const auto twin = std::ranges::adjacent_find(set.nodes, share_name);
    if (twin == set.nodes.end()) continue;
    return fmt::format("a name in several types seeds them all, as {} does; to seed one, write {} or {}",
                       network.node_names[*twin], network.distinct_name(twin[0]),
                       network.distinct_name(twin[1]));
  }
  return "";
}

MatchedSeeds match_seeds(const Network& network, std::span<const NamedSet> sets, const std::string& source,
                         std::string_view noun) {
  MatchedSeeds matched;
  std::vector<std::string_view> missing;
  std::unordered_set<std::string_view> seen;
  std::unordered_map<NodeId, std::size_t> singles;
  DistinctNames distinct;
  std::string respelled;
  for (const NamedSet& set : sets) {
    if (set.name.find_first_of("\t\r\n") != std::string::npos)
      throw InputError(
          fmt::format("{}: the name {} holds a tab or a line end; rename it", source, shown(set.name)));
    SeedSet known{set.name, {}, {}, set.stands_alone};
    for (const std::string& name : set.members) {
      const std::vector<NodeId> named = find_seeds(network, name);
      if (named.empty() && seen.insert(name).second) missing.emplace_back(name);
      for (const NodeId node : named) {
        known.nodes.push_back(node);
        if (!set.weights.empty()) known.weights.push_back(set.weights.at(&name - set.members.data()));
        if (!name.ends_with(network.node_names[node]))
          respelled = fmt::format("{} for {}", name, network.node_names[node]);
      }
    }
    if (known.nodes.empty()) continue;
    // A list may have one gene under two names.
    if (set.members.size() == 1 && set.members[0] == set.name) {
      const auto first = singles.emplace(known.nodes[0], matched.sets.size());
      if (!first.second) {
        for (double& weight : matched.sets[first.first->second].weights)
          weight = std::max(weight, weight_at(known.weights, 0));
        continue;
      }
      known.name = known.nodes.size() == 1 ? network.distinct_name(known.nodes[0])
                                           : network.node_names[known.nodes[0]];
    }
    // A table's rows tell their community only by its name.
    known.name = distinct(known.name);
    matched.sets.push_back(std::move(known));
  }
  if (!respelled.empty())
    matched.note = fmt::format("{}: letter case is ignored, as in {}", source, respelled);
  if (missing.empty() && matched.sets.empty())
    throw InputError(fmt::format("{}: no {}s; list one name a line", source, noun));
  if (missing.empty()) return matched;
  if (matched.sets.empty()) {
    throw InputError(fmt::format("{}: no {} is in the network. The first is {}; {}", source, noun, missing[0],
                                 suggestion(network, missing[0])));
  }
  constexpr std::size_t kMostListed = 50;
  matched.warning =
      fmt::format("{}: left out, as not in the network: {}", source, first_names(missing, kMostListed));
  return matched;
}

SeedSet join_seeds(const Network& network, std::span<const SeedSet> sets, const std::string& source) {
  if (sets.size() == 1) return sets[0];
  SeedSet all;
  for (const SeedSet& set : sets) {
    if (set.nodes.size() > 1 && !is_one_name(network, set)) {
      throw InputError(fmt::format("{} holds {} sets; use `scan ‹seeds›` for a community around each", source,
                                   sets.size()));
    }
    all.nodes.insert(all.nodes.end(), set.nodes.begin(), set.nodes.end());
    all.weights.resize(all.nodes.size(), weight_at(set.weights, 0));
  }
  return named_after_members(network, all);
}

std::vector<SeedSet> list_as_one_set(const Network& network, std::span<const SeedSet> sets) {
  const bool is_list = std::ranges::all_of(sets, [&](const SeedSet& set) {
    return is_one_name(network, set) &&
           (set.name == network.node_names[set.nodes[0]] || set.name == network.distinct_name(set.nodes[0]));
  });
  if (!is_list || sets.empty()) return {sets.begin(), sets.end()};
  return {join_seeds(network, sets, "seeds")};
}

SeedSet with_edges(const Network& network, const SeedSet& set) {
  if (std::ranges::any_of(set.nodes, [&](NodeId node) { return node >= network.node_names.size(); }))
    throw InputError(fmt::format("the seed set {} must hold nodes of the network", set.name));
  const auto is_positive = [](double weight) { return weight > 0 && std::isfinite(weight); };
  if (!set.weights.empty() &&
      (set.weights.size() != set.nodes.size() || !std::ranges::all_of(set.weights, is_positive)))
    throw InputError(
        fmt::format("the seed set {} must have a positive weight for each node, or none", set.name));
  SeedSet seeds{set.name, {}};
  for (std::size_t at = 0; at < set.nodes.size(); ++at) {
    if (!network.has_edge(set.nodes[at])) continue;
    seeds.nodes.push_back(set.nodes[at]);
    seeds.weights.push_back(weight_at(set.weights, at));
  }
  seeds = canonical(seeds);
  if (seeds.weights.empty()) return seeds;
  const double largest = std::ranges::max(seeds.weights);
  for (double& weight : seeds.weights) weight = std::max(kLeastSeedShare, weight / largest);
  const double mean = std::accumulate(seeds.weights.begin(), seeds.weights.end(), 0.0) /
                      static_cast<double>(seeds.nodes.size());
  for (double& weight : seeds.weights) weight /= mean;
  return seeds;
}

void check_shares(const Network& network, const TypeShares& shares) {
  constexpr double kRounding = 0.02;
  double total = 0;
  for (const auto& share : shares) {
    network.type_named(share.first, "type_restart");
    total += share.second;
  }
  if (total > 1 + kRounding || (shares.size() == network.type_count() && total < 1 - kRounding))
    throw InputError(fmt::format("‹type_restart›: the shares sum to {:g}; make that 1", total));
}

SeedSet shared_among_types(const Network& network, SeedSet seeds, const TypeShares& shares) {
  if (!network.has_types()) return seeds;
  std::map<TypeId, double> held, wanted;
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at)
    held[network.node_type[seeds.nodes[at]]] += weight_at(seeds.weights, at);
  if (held.size() < 2) return seeds;
  double left = 1;
  std::size_t unnamed = held.size();
  for (const auto& share : shares) {
    const TypeId type = network.type_named(share.first, "type_restart");
    left -= wanted[type] = share.second;
    unnamed -= held.count(type);
  }
  seeds.weights.resize(seeds.nodes.size(), 1);
  for (std::size_t at = 0; at < seeds.nodes.size(); ++at) {
    const TypeId type = network.node_type[seeds.nodes[at]];
    const double share = wanted.contains(type) ? wanted[type] : left / static_cast<double>(unnamed);
    // A seed stays a member, so it keeps a trace of weight.
    seeds.weights[at] *= std::max(share, kLeastSeedShare) / held[type];
  }
  return with_edges(network, seeds);
}

}  // namespace stratawalk
