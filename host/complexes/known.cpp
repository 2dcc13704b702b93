#include "host/complexes/known.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "host/complexes/patterns.hpp"
#include "host/core/set_index.hpp"
#include "kernels/common/parallel.hpp"
#include "kernels/common/random.hpp"
#include "stratawalk/error.hpp"

namespace stratawalk::complexes {
namespace {

constexpr double kKnownAbove = 0.25;
constexpr std::size_t kLeastExamples = 10;
constexpr std::size_t kDecoys = 4000;
constexpr u32 kDecoysPerRandom = 4;
constexpr u32 kTriesPerMember = 64;

struct Match {
  u32 set = 0;
  double overlap = 0;
};

SetIndex index_of(std::span<const Members> sets, std::size_t nodes) {
  SetIndex index(nodes);
  for (const Members& members : sets) index.add(members);
  return index;
}

/// Of equally near sets, the first.
Match nearest_in(SetIndex& index, std::span<const NodeId> members) {
  Match best;
  index.for_overlaps(members, [&](u32 set, double shared) {
    const double overlap = shared * shared / static_cast<double>(members.size() * index.size_of(set));
    if (overlap > best.overlap || (overlap == best.overlap && set < best.set)) best = {set, overlap};
  });
  return best;
}

/// Grown by random edges of random members. It is smaller than asked where its component is.
Members random_connected(const Graph& graph, std::size_t size, u64 seed, u32 decoy) {
  Members members{graph.arc_target[random_words(seed, decoy, 0, 0, 0).x % graph.arc_target.size()]};
  for (u32 step = 1; members.size() < size && step < kTriesPerMember * size; ++step) {
    const RandomWords words = random_words(seed, decoy, step, 0, 0);
    const NodeId from = members[words.x % members.size()];
    const u32 degree = graph.node_arcs[from + 1] - graph.node_arcs[from];
    const NodeId to = graph.arc_target[graph.node_arcs[from] + words.y % degree];
    if (std::ranges::count(members, to) == 0) members.push_back(to);
  }
  std::ranges::sort(members);
  return members;
}

}  // namespace

std::vector<Members> sets_in(const Network& network, std::span<const NamedSet> sets, std::string_view flag) {
  std::vector<Members> result;
  std::string_view absent;
  for (const NamedSet& set : sets) {
    std::set<NodeId> members;
    for (const std::string& name : set.members) {
      const std::optional<NodeId> node = network.find_node(name);
      if (node && network.has_edge(*node)) members.insert(*node);
      if (absent.empty()) absent = name;
    }
    result.emplace_back(members.begin(), members.end());
  }
  if (!sets.empty() && std::ranges::all_of(result, &Members::empty)) {
    throw InputError(fmt::format(
        "{}: no member of these sets is in the network: they have \"{}\", and it has \"{}\"; if they use "
        "different identifiers, rename the network's nodes with ‹map› FILE",
        flag, absent, network.node_names[network.arc_target[0]]));
  }
  return result;
}

void mark_known(const Network& network, std::span<const NamedSet> named, std::span<const Members> known,
                std::span<Complex> list) {
  SetIndex index = index_of(known, network.node_names.size());
  for (Complex& complex : list) {
    const Match match = nearest_in(index, complex.members);
    if (match.overlap == 0) continue;
    NearestKnown& nearest = complex.nearest.emplace();
    nearest.name = named[match.set].name;
    nearest.overlap = match.overlap;
    std::ranges::set_difference(complex.members, known[match.set], std::back_inserter(nearest.extra));
    for (const std::string& name : named[match.set].members) {
      const std::optional<NodeId> node = network.find_node(name);
      if (!node || !std::ranges::binary_search(complex.members, *node)) nearest.missing.push_back(name);
    }
    // One shared subunit is no match, even with a complex of which the network has nothing else.
    complex.known = nearest.extra.empty() ||
                    (match.overlap > kKnownAbove && nearest.extra.size() + 1 < complex.members.size());
  }
}

std::size_t screen_new(const Graph& graph, const Pool& pool, std::span<const Members> known,
                       std::span<Complex> list, const RunOptions& run) {
  const int threads = thread_count(run.threads);
  const std::vector<u64> strength = strengths(graph);
  const double edge_weight = static_cast<double>(std::accumulate(strength.begin(), strength.end(), u64{0})) /
                             static_cast<double>(graph.arc_target.size());
  const auto describe_all = [&](const std::vector<Members>& sets) {
    std::vector<Features> features(sets.size());
    parallel_for(threads, sets.size(), 16, [&](std::size_t at, int) {
      features[at] = describe(Subgraph(graph, strength, sets[at]), edge_weight);
    });
    return features;
  };

  // A complex whose edges the network lacks shows nothing of what a prediction should look like.
  std::vector<Members> examples;
  for (const Members& members : std::set<Members>(known.begin(), known.end())) {
    if (members.size() < kLeastSize || members.size() > kMostSize) continue;
    if (Subgraph(graph, strength, members).is_connected()) examples.push_back(members);
  }
  if (examples.size() < kLeastExamples || list.empty()) return 0;

  // Every prediction looks unlike a random subgraph, so most decoys are candidates that match nothing known.
  std::vector<Members> decoys;
  SetIndex index = index_of(known, graph.node_count());
  for (u32 decoy = 0; decoy < kDecoys; ++decoy) {
    Members members;
    if (decoy % kDecoysPerRandom == 0) {
      members = random_connected(graph, examples[decoy / kDecoysPerRandom % examples.size()].size(),
                                 run.random_seed, decoy);
    } else {
      const auto grown = pool.members(random_words(run.random_seed, decoy, 0, 1, 0).x % pool.sets().count());
      members.assign(grown.begin(), grown.end());
    }
    if (members.size() >= kLeastSize && nearest_in(index, members).overlap <= kKnownAbove)
      decoys.push_back(members);
  }
  if (decoys.size() < kLeastExamples) return 0;

  const PatternScreen screen(describe_all(examples), describe_all(decoys));
  parallel_for(threads, list.size(), 16, [&](std::size_t at, int) {
    if (list[at].known) return;
    list[at].screening = screen.judge(describe(Subgraph(graph, strength, list[at].members), edge_weight));
  });
  return examples.size();
}

}  // namespace stratawalk::complexes
