#include "stratawalk/compare.hpp"

#include <fmt/format.h>

#include "host/compare/shuffling.hpp"
#include "host/core/false_discovery.hpp"
#include "host/core/words.hpp"

namespace stratawalk {
namespace {

using namespace comparing;

constexpr double kSignificantQ = 0.05;

Difference count_partners(const Pooled& pooled, NodeId node) {
  Difference counts{pooled.network.node_names[node]};
  for (u32 arc = pooled.first_arc(node); arc < pooled.first_arc(node + 1); ++arc) {
    counts.degree += (pooled.arc_sides[arc] & kFirst) != 0 ? 1 : 0;
    counts.other_degree += (pooled.arc_sides[arc] & kOther) != 0 ? 1 : 0;
    counts.shared += pooled.arc_sides[arc] == kBoth ? 1 : 0;
  }
  return counts;
}

/// Fills in the distance, p and q of the rows, which are those of `nodes`. Returns the device that walked.
std::string test_nodes(const Pooled& pooled, std::span<const NodeId> nodes, LocalOptions search,
                       const RunOptions& run, std::span<Difference> rows) {
  search.cut = {Cut::Kind::top, Profiles::kWidth - 1};
  search.scale = Scale::automatic;
  search.resolution.reset();
  Profiles profiles(pooled.network.node_names.size());
  const ScanReport report =
      LocalModel(pooled.network, {}, run)
          .scan(every_seed(pooled.network), search, [&](std::span<const Community> batch) {
            for (const Community& walk : batch) profiles.add(walk);
          });
  const std::vector<Verdict> verdicts = test_by_shuffling(pooled, profiles, nodes, run);
  struct Test {
    std::size_t at;
    double p, q;
  };
  std::vector<Test> tests;
  tests.reserve(nodes.size());
  for (const Verdict& verdict : verdicts) tests.push_back({tests.size(), verdict.p(), 1});
  std::ranges::sort(tests, {}, &Test::p);
  adjust_for_discoveries(tests, tests.size(), &Test::p, &Test::q, 1, std::multiplies<>());
  for (const Test& test : tests) {
    rows[test.at].distance = verdicts[test.at].distance;
    rows[test.at].excess = verdicts[test.at].excess();
    rows[test.at].p = test.p;
    rows[test.at].q = test.q;
  }
  return report.device;
}

bool is_significant(const Difference& one) {
  return one.q.value_or(1) <= kSignificantQ;
}

/// Each row's community in one network, without its seed. It is empty where the node has no edge there.
std::vector<Words> communities_in(const Network& network, const Network& other,
                                  std::span<const Difference> rows, CompareOptions options,
                                  const RunOptions& run) {
  std::erase_if(options.model.layer_weights, [&](const auto& layer) {
    return !network.find_layer(layer.first) && other.find_layer(layer.first);
  });
  if (options.search.cut.kind == Cut::Kind::refined && options.search.scale == Scale::automatic &&
      !options.search.resolution)
    options.search.scale = Scale::core;
  std::vector<SeedSet> seeds;
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const std::optional<NodeId> node = network.find_node(rows[at].node);
    if (!node || !network.has_edge(*node)) continue;
    seeds.push_back({rows[at].node, {*node}});
    places.push_back(at);
  }
  std::vector<Words> members(rows.size());
  auto place = places.begin();
  LocalModel(network, options.model, run).scan(seeds, options.search, [&](std::span<const Community> batch) {
    for (const Community& community : batch) {
      Words& names = members[*place++];
      for (const Member& member : community.members) {
        if (!member.is_seed) names.push_back(network.node_names[member.node]);
      }
    }
  });
  return members;
}

Words without(Words names, Words others) {
  std::ranges::sort(others);
  std::erase_if(names, [&](const std::string& name) { return std::ranges::binary_search(others, name); });
  return names;
}

}  // namespace

Options describe(CompareOptions& options) {
  Options all;
  all.add("top", options.top, "The most nodes to list; 0 lists all").within(0, kMostNodes);
  return all;
}

Comparison compare(const Network& network, const Network& other, const CompareOptions& options,
                   const RunOptions& run) {
  described(options).check();
  options.model.check();
  options.search.check();
  if (options.search.nested || options.search.cut.kind == Cut::Kind::none)
    throw InputError("a node is compared by one community in each network; leave out ‹nested› or ‹cut› none");
  const Pooled pooled(network, other, thread_count(run.threads));
  std::vector<Difference> rows, one_sided;
  std::vector<NodeId> tested;
  for (NodeId node = 0; node < pooled.network.node_names.size(); ++node) {
    if (!pooled.network.has_edge(node)) continue;
    Difference counts = count_partners(pooled, node);
    const bool is_in_both = counts.degree > 0 && counts.other_degree > 0;
    if (is_in_both) tested.push_back(node);
    (is_in_both ? rows : one_sided).push_back(std::move(counts));
  }
  if (tested.empty()) {
    throw InputError(
        fmt::format("the networks share no node: one has {}, the other {}; if they use different "
                    "identifiers, join them with ‹map› FILE",
                    shown(network.node_names.at(0)), shown(other.node_names.at(0))));
  }

  Comparison result;
  result.device = test_nodes(pooled, tested, options.search, run, rows);
  result.tested = static_cast<u32>(rows.size());
  result.significant = static_cast<u32>(std::ranges::count_if(rows, is_significant));
  std::ranges::stable_sort(rows, {}, [](const Difference& one) {
    return std::pair(is_significant(one) ? 0 : one.p.value_or(1), -one.excess.value_or(0));
  });
  rows.insert(rows.end(), one_sided.begin(), one_sided.end());
  if (options.top > 0 && options.top < rows.size()) rows.resize(options.top);

  const std::vector<Words> first = communities_in(network, other, rows, options, run),
                           second = communities_in(other, network, rows, options, run);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    rows[at].gained = without(second[at], first[at]);
    rows[at].lost = without(first[at], second[at]);
  }
  result.nodes = std::move(rows);
  return result;
}

std::string Comparison::verdict() const {
  return fmt::format("{} of the {} in both networks differ at q ≤ 0.05", significant,
                     counted(tested, "node"));
}

ResultTable comparison_table(const Comparison& comparison) {
  const std::vector<Difference>& all = comparison.nodes;
  ResultTable table{"nodes"};
  table.rows.add("node", all, &Difference::node);
  table.rows.add("rank", all, [&](const Difference& one) { return &one - all.data() + 1; });
  table.rows.add("distance", all, &Difference::distance);
  table.rows.add("excess", all, &Difference::excess);
  table.rows.add("p", all, &Difference::p);
  table.rows.add("q", all, &Difference::q);
  table.rows.add("degree", all, &Difference::degree);
  table.rows.add("other_degree", all, &Difference::other_degree);
  table.rows.add("shared", all, &Difference::shared);
  table.rows.add("gained", all, &Difference::gained);
  table.rows.add("lost", all, &Difference::lost);
  table.about.add_one("tested", comparison.tested);
  table.about.add_one("significant", comparison.significant);
  return table;
}

}  // namespace stratawalk
