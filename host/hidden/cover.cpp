#include "host/hidden/cover.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stratawalk::hidden {
namespace {

u32 node_count(const Cover& cover) {
  return static_cast<u32>(cover.is_partition() ? cover.labels.size() : cover.node_labels.size() - 1);
}

u32 first_label(const Cover& cover, NodeId node) {
  const std::span<const u32> labels = labels_of(cover, node);
  return labels.empty() ? kNone : labels[0];
}

double pairs_within(const std::vector<u32>& sizes) {
  u64 pairs = 0;
  for (const u64 size : sizes) pairs += size * (size - 1) / 2;
  return static_cast<double>(pairs);
}

}  // namespace

Cover make_cover(u32 nodes, std::span<const Members> communities) {
  Cover cover;
  std::vector<u32> next(std::size_t{nodes} + 1);
  bool overlaps = false;
  for (const Members& members : communities) {
    cover.sizes.push_back(static_cast<u32>(members.size()));
    for (const NodeId node : members) overlaps |= ++next[node] > 1;
  }
  if (overlaps) {
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
    cover.node_labels = next;
  }
  cover.labels.assign(overlaps ? next.back() : nodes, kNone);
  for (u32 label = 0; label < cover.count(); ++label) {
    for (const NodeId node : communities[label]) cover.labels[overlaps ? next[node]++ : node] = label;
  }
  return cover;
}

std::span<const u32> labels_of(const Cover& cover, NodeId node) {
  const u32* labels = cover.labels.data();
  if (cover.is_partition()) return {labels + node, labels[node] == kNone ? 0U : 1U};
  return {labels + cover.node_labels[node], labels + cover.node_labels[node + 1]};
}

std::vector<Members> members_of(const Cover& cover) {
  std::vector<Members> communities(cover.count());
  for (u32 label = 0; label < cover.count(); ++label) communities[label].reserve(cover.sizes[label]);
  for (NodeId node = 0, nodes = node_count(cover); node < nodes; ++node) {
    for (const u32 label : labels_of(cover, node)) communities[label].push_back(node);
  }
  return communities;
}

Cover without_overlaps(const Cover& cover) {
  Cover partition{std::vector<u32>(cover.count()), {}, std::vector<u32>(node_count(cover))};
  for (NodeId node = 0; node < partition.labels.size(); ++node) {
    const u32 label = partition.labels[node] = first_label(cover, node);
    if (label != kNone) ++partition.sizes[label];
  }
  return partition;
}

bool is_larger(const Members& a, const Members& b) {
  return a.size() != b.size() ? a.size() > b.size() : a < b;
}

double edge_agreement(const Graph& graph, const Cover& a, const Cover& b) {
  const std::vector<u32> label_a = without_overlaps(a).labels;
  const std::vector<u32> label_b = without_overlaps(b).labels;
  u64 all = 0, in_a = 0, in_b = 0, in_both = 0;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1] && graph.arc_target[arc] < node;
         ++arc) {
      const u64 weight = graph.weight(arc);
      const u64 by_a = u64{label_a[graph.arc_target[arc]] == label_a[node]} * u64{label_a[node] != kNone};
      const u64 by_b = u64{label_b[graph.arc_target[arc]] == label_b[node]} * u64{label_b[node] != kNone};
      all += weight;
      in_a += weight * by_a;
      in_b += weight * by_b;
      in_both += weight * by_a * by_b;
    }
  }
  if (in_both == 0 || in_both == all) return in_both == 0 ? 0 : 1;
  const double chance = static_cast<double>(in_a * in_b) / static_cast<double>(all);
  return (static_cast<double>(in_both) - chance) / (static_cast<double>(in_a + in_b) / 2 - chance);
}

Likeness compare(const Cover& a, const Cover& b) {
  const u32 nodes = node_count(a);
  std::vector<u32> sizes_a(a.count());
  std::vector<u32> sizes_b(b.count());
  double counted = 0;
  for (NodeId node = 0; node < nodes; ++node) {
    const u32 in_a = first_label(a, node);
    const u32 in_b = first_label(b, node);
    if (in_a != kNone) ++sizes_a[in_a];
    if (in_b != kNone) ++sizes_b[in_b];
    if (in_a != kNone || in_b != kNone) ++counted;
  }

  // The labels in b, grouped by the label in a, give the contingency table row by row.
  std::vector<u32> next(a.count());
  std::exclusive_scan(sizes_a.begin(), sizes_a.end(), next.begin(), 0U);
  std::vector<u32> grouped(nodes);
  for (NodeId node = 0; node < nodes; ++node) {
    const u32 in_a = first_label(a, node);
    if (in_a != kNone) grouped[next[in_a]++] = std::min(first_label(b, node), b.count());
  }
  std::vector<u32> row(b.count() + 1);
  u64 pairs_in_both = 0;
  for (u32 label = 0; label < a.count(); ++label) {
    const std::span<const u32> group(grouped.data() + next[label] - sizes_a[label], sizes_a[label]);
    for (const u32 in_b : group) pairs_in_both += in_b < b.count() ? row[in_b]++ : 0;
    for (const u32 in_b : group) row[in_b] = 0;
  }

  const double pairs_a = pairs_within(sizes_a);
  const double pairs_b = pairs_within(sizes_b);
  const double pairs = counted * (counted - 1) / 2;
  if (pairs_a == 0 || pairs_b == 0) return {};
  if (pairs_a == pairs || pairs_b == pairs) return {pairs_a == pairs_b ? 1.0 : 0.0, 1};
  const double chance = pairs_a * pairs_b / pairs;
  const double excess = static_cast<double>(pairs_in_both) - chance;
  return {excess / ((pairs_a + pairs_b) / 2 - chance), excess / (std::min(pairs_a, pairs_b) - chance)};
}

}  // namespace stratawalk::hidden
