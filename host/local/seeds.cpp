#include "stratawalk/seeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <unordered_set>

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

SeedSet named_after_members(const Network& network, std::vector<NodeId> nodes) {
  constexpr std::size_t kMostNamed = 4;
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < std::min(nodes.size(), kMostNamed); ++index) {
    parts.push_back(network.node_names[nodes[index]]);
  }
  if (nodes.size() > kMostNamed) parts = {parts[0], fmt::format("{}_more", nodes.size() - 1)};
  return {fmt::format("{}", fmt::join(parts, "+")), std::move(nodes)};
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

SeedSet seed_set(const Network& network, std::span<const std::string> names) {
  std::vector<NodeId> nodes;
  for (const std::string& name : names) {
    const std::optional<NodeId> node = find_seed(network, name);
    if (!node)
      throw InputError(fmt::format("the seed {} is not in the network; {}", name, suggestion(network, name)));
    nodes.push_back(*node);
  }
  return named_after_members(network, std::move(nodes));
}

MatchedSeeds match_seeds(const Network& network, std::span<const NamedSet> sets, const std::string& source) {
  MatchedSeeds matched;
  std::vector<std::string_view> missing;
  std::unordered_set<std::string_view> seen;
  std::unordered_set<NodeId> singles;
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
        if (network.node_names[*node] != name)
          respelled = fmt::format("{} for {}", name, network.node_names[*node]);
      } else if (seen.insert(name).second) {
        missing.emplace_back(name);
      }
    }
    if (known.nodes.empty()) continue;
    // A list may have one gene under two names.
    if (set.members.size() == 1 && set.members[0] == set.name) {
      if (!singles.insert(known.nodes[0]).second) continue;
      known.name = network.node_names[known.nodes[0]];
    }
    // A table's rows tell their community only by its name.
    known.name = distinct(known.name);
    matched.sets.push_back(std::move(known));
  }
  if (!respelled.empty())
    matched.note = fmt::format("{}: letter case is ignored, as in {}", source, respelled);
  if (missing.empty() && matched.sets.empty())
    throw InputError(fmt::format("{}: no seeds; list one name a line", source));
  if (missing.empty()) return matched;
  if (matched.sets.empty()) {
    throw InputError(fmt::format("{}: no seed is in the network. The first is {}; {}", source, missing[0],
                                 suggestion(network, missing[0])));
  }
  constexpr std::size_t kMostListed = 50;
  const std::size_t listed = std::min(missing.size(), kMostListed);
  matched.warning = fmt::format("{}: left out, as not in the network: {}", source,
                                fmt::join(std::span(missing).first(listed), ", "));
  if (listed < missing.size()) matched.warning += fmt::format(" and {} more", missing.size() - listed);
  return matched;
}

SeedSet join_seeds(const Network& network, std::span<const SeedSet> sets, const std::string& source) {
  if (sets.size() == 1) return sets[0];
  std::vector<NodeId> nodes;
  for (const SeedSet& set : sets) {
    if (set.nodes.size() > 1) {
      throw InputError(fmt::format("{} holds {} sets; use `scan ‹seeds›` for a community around each", source,
                                   sets.size()));
    }
    nodes.insert(nodes.end(), set.nodes.begin(), set.nodes.end());
  }
  return named_after_members(network, std::move(nodes));
}

}  // namespace stratawalk
