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

std::optional<NodeId> find_seed(const Network& network, std::string_view name) {
  const std::string* const found = find_ignoring_case(network.node_names, name);
  return found != nullptr ? std::optional<NodeId>(found - network.node_names.data()) : std::nullopt;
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

SeedSet named_after_members(const Network& network, const SeedSet& given) {
  constexpr std::size_t kMostNamed = 4;
  SeedSet set = canonical(given);
  const std::vector<NodeId>& nodes = set.nodes;
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < std::min(nodes.size(), kMostNamed); ++index) {
    parts.push_back(network.node_names[nodes[index]]);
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
    if (network.has_edge(node)) sets.push_back({network.node_names[node], {node}});
  }
  return sets;
}

SeedSet seed_set(const Network& network, std::span<const std::string> names, std::string_view noun) {
  std::vector<NodeId> nodes;
  for (const std::string& name : names) {
    const std::optional<NodeId> node = find_seed(network, name);
    if (!node)
      throw InputError(
          fmt::format("the {} {} is not in the network; {}", noun, name, suggestion(network, name)));
    nodes.push_back(*node);
  }
  return named_after_members(network, {"", std::move(nodes)});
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
    SeedSet known{set.name, {}};
    for (const std::string& name : set.members) {
      if (const std::optional<NodeId> node = find_seed(network, name)) {
        known.nodes.push_back(*node);
        if (!set.weights.empty()) known.weights.push_back(set.weights.at(&name - set.members.data()));
        if (network.node_names[*node] != name)
          respelled = fmt::format("{} for {}", name, network.node_names[*node]);
      } else if (seen.insert(name).second) {
        missing.emplace_back(name);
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
      known.name = network.node_names[known.nodes[0]];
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
    if (set.nodes.size() > 1) {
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
    return set.nodes.size() == 1 && network.find_node(set.name) == set.nodes[0];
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
  // A share below this would be lost in single precision.
  constexpr double kLeastShare = 1e-9;
  const double largest = std::ranges::max(seeds.weights);
  for (double& weight : seeds.weights) weight = std::max(kLeastShare, weight / largest);
  const double mean = std::accumulate(seeds.weights.begin(), seeds.weights.end(), 0.0) /
                      static_cast<double>(seeds.nodes.size());
  for (double& weight : seeds.weights) weight /= mean;
  return seeds;
}

}  // namespace stratawalk
