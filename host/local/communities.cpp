// From an engine's answers to communities.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/core/edges_among.hpp"
#include "host/local/planner.hpp"

namespace stratawalk {
namespace {

std::vector<NodeId> distinct(std::vector<NodeId> nodes) {
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

/// Standard scores among `nodes` scores.
struct Standardiser {
  Standardiser(u32 nodes, double summed_squares, double sum = 1)
      : mean(sum / nodes), deviation(std::sqrt(std::max(0.0, summed_squares / nodes - mean * mean))) {}

  Member member(NodeId node, bool is_seed, double score) const {
    return {node, is_seed, static_cast<float>(score),
            deviation > 0 ? static_cast<float>((score - mean) / deviation) : 0};
  }

  double mean, deviation;
};

bool comes_first(const Member& a, const Member& b) {
  return a.score != b.score ? a.score > b.score : a.node < b.node;
}

/// Each type is cut alone, so a path to a seed through other types can be sought only once they are together.
void drop_cut_off(const Network& network, std::vector<Member>& members) {
  std::ranges::sort(members, {}, &Member::node);
  std::vector<NodeId> nodes(members.size());
  std::ranges::transform(members, nodes.begin(), &Member::node);
  const auto seeds = static_cast<u32>(nodes.size());
  std::vector<u32> group(nodes.size() + 1, seeds);
  for (u32 at = 0; at < nodes.size(); ++at) group[at] = members[at].is_seed ? seeds : at;
  const auto root = [&](NodeId node) {
    auto at = static_cast<u32>(std::ranges::lower_bound(nodes, node) - nodes.begin());
    while (group[at] != at) at = group[at] = group[group[at]];
    return at;
  };
  for_each_edge_among(network, nodes, [&](NodeId source, u32, u32 arc) {
    const u32 one = root(source), other = root(network.arc_target[arc]);
    group[std::min(one, other)] = std::max(one, other);
  });
  std::erase_if(members, [&](const Member& member) { return root(member.node) != seeds; });
}

}  // namespace

/// A set's queries, one for each type, and the keys of each that are members.
struct Planner::Parts {
  std::span<const Query> queries;
  std::span<const Totals> totals;
  std::vector<std::span<const u64>> keys;
};

std::vector<Member> Planner::plain_members(const Parts& parts) const {
  const double total = parts.totals[0].mass;
  const Standardiser scale(nodes_, static_cast<double>(parts.totals[0].squares) / total / total);
  std::vector<Member> members;
  members.reserve(parts.keys[0].size());
  for (const u64 key : parts.keys[0])
    members.push_back(scale.member(Key::node(key), Key::is_seed(key), Key::mass(key) / total));
  const auto others = members.begin() + parts.queries[0].seeds;
  if (plan_.nested) std::sort(others, members.end(), comes_first);
  std::inplace_merge(members.begin(), others, members.end(), comes_first);
  return members;
}

// PLCDM counts a visit where a cascade ends and another where the next starts, and the classic walk only the
// second. That is the whole difference: its masses are (1 - restart) × ours, and restart × the starts' own.
double Planner::classic_extra(const Batch& batch, const Query& query, NodeId seed) const {
  if (!weighted_.settings().classic) return 0;
  const std::span starts(batch.starts.data() + query.first_start, query.starts);
  double mass = 0;
  for (auto start = std::ranges::lower_bound(starts, network_.node_states[seed], {}, &Start::state);
       start != starts.end() && start->state < network_.node_states[seed + 1]; ++start)
    mass += plan_.exact ? double{start->share} * plan_.seed_weight * kExactMass : start->mass;
  return options_.restart * mass;
}

std::vector<Member> Planner::steered_members(const Batch& batch, const Parts& parts) const {
  const double kept = weighted_.settings().classic ? 1 - options_.restart : 1;
  const auto mass_of = [&](u64 key) {
    return kept * Key::mass(key) +
           (Key::is_seed(key) ? classic_extra(batch, parts.queries[0], Key::node(key)) : 0);
  };
  std::vector<double> sums, squares;
  for (const Totals& totals : parts.totals) {
    sums.push_back(kept * totals.mass);
    squares.push_back(kept * kept * static_cast<double>(totals.squares));
  }
  for (const u64 key : parts.keys[0].first(parts.queries[0].seeds)) {
    const double before = kept * Key::mass(key), after = mass_of(key);
    sums[network_.type_of(Key::node(key))] += after - before;
    squares[network_.type_of(Key::node(key))] += after * after - before * before;
  }
  const double total = std::accumulate(sums.begin(), sums.end(), 0.0);

  std::vector<Member> members;
  for (std::size_t type = 0; type < parts.keys.size(); ++type) {
    const Standardiser scale(std::max(1U, nodes_by_type_[type]), squares[type] / total / total,
                             sums[type] / total);
    for (const u64 key : parts.keys[type]) {
      const double score = mass_of(key) / total;
      const double least = options_.cut.kind == Cut::Kind::zscore ? scale.mean : 0;
      if (network_.type_of(Key::node(key)) == type && (Key::is_seed(key) || score > least))
        members.push_back(scale.member(Key::node(key), Key::is_seed(key), score));
    }
  }
  if (plan_.scales > 0 && !plan_.keeps_connected) drop_cut_off(network_, members);
  std::ranges::sort(members, comes_first);
  return members;
}

Community Planner::community(const SeedSet& set, const Batch& batch, const Parts& parts) const {
  Community found{set.name,
                  weighted_.settings().steered ? steered_members(batch, parts) : plain_members(parts)};
  if (set.nodes.size() == parts.queries[0].seeds) return found;
  const double total = parts.totals[0].mass;
  const Standardiser scale(nodes_, static_cast<double>(parts.totals[0].squares) / total / total);
  for (const NodeId seed : distinct(set.nodes)) {
    // A seed without an edge has no standing among the nodes of a type.
    if (!network_.has_edge(seed))
      found.members.push_back(weighted_.settings().steered ? Member{seed, true, 0, 0}
                                                           : scale.member(seed, true, 0));
  }
  return found;
}

std::vector<Community> Planner::communities(const SeedSet& set, const Batch& batch, const Answers& answers,
                                            u32 index) const {
  const std::size_t count = nodes_by_type_.size();
  Parts parts{{&batch.queries[index], count}, {&answers.totals[index], count}, {}};
  for (u32 query = index; query < index + count; ++query)
    parts.keys.emplace_back(answers.keys.data() + answers.begin[query],
                            answers.keys.data() + answers.end[query]);
  if (!plan_.nested) return {community(set, batch, parts)};

  std::vector<Community> found;
  for (u32 scale = 0; scale < plan_.scales; ++scale) {
    // A level is as sharp as the least sharp of the types that it has members of.
    std::optional<float> sharpness;
    for (std::size_t type = 0; type < count; ++type) {
      const Level& level = answers.levels[(index + type) * plan_.scales + scale];
      parts.keys[type] = {parts.keys[type].data(), level.size};
      if (count == 1 || level.size > parts.queries[type].seeds)
        sharpness = std::min(sharpness.value_or(INFINITY), level.sharpness());
    }
    Community level = community(set, batch, parts);
    if (scale > 0 && level.members.size() == found.back().members.size()) continue;
    level.level = static_cast<int>(found.size() + 1);
    level.sharpness = sharpness.value_or(0);
    found.push_back(std::move(level));
  }
  return found;
}

Community Planner::lone_community(const SeedSet& set) const {
  const std::vector<NodeId> seeds = distinct(set.nodes);
  const double score = 1 / static_cast<double>(seeds.size());
  const Standardiser scale(nodes_ + static_cast<u32>(seeds.size()), score);
  Community found{set.name, {}, plan_.nested ? 1 : 0};
  for (const NodeId seed : seeds) found.members.push_back(scale.member(seed, true, score));
  return found;
}

}  // namespace stratawalk
