// From names to numbers, and the choice of what counts.
#include <fmt/format.h>

#include "host/core/hiddenness.hpp"
#include "host/core/words.hpp"
#include "host/evaluate/measures.hpp"
#include "host/io/text/name_table.hpp"
#include "stratawalk/graph.hpp"

namespace stratawalk {
namespace {

using namespace evaluation;

using Numbering = reading::NameTable;

Members numbers_of(std::span<const std::string> names, Numbering& numbering) {
  Members nodes = numbering.add_all(names);
  const auto refused = std::ranges::find(nodes, Numbering::kRefused);
  if (refused == nodes.end()) return nodes;
  const std::string& name = names[refused - nodes.begin()];
  throw InputError(fmt::format("the name {} {}", shown(name), name_problem(name)));
}

/// The members whose numbers are below `known`; where that is unset, all.
Members members_of(const NamedSet& set, Numbering& numbering,
                   std::optional<std::size_t> known = std::nullopt) {
  Members nodes = numbers_of(set.members, numbering);
  if (known) std::erase_if(nodes, [&](NodeId node) { return node >= *known; });
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  return nodes;
}

bool holds_its_name(const NamedSet& set) {
  return std::ranges::find(set.members, set.name) != set.members.end();
}

Protocol choose_protocol(std::span<const NamedSet> found, Protocol asked) {
  const auto other = std::ranges::find_if_not(found, holds_its_name);
  if (asked == Protocol::seeds && other != found.end()) {
    throw InputError(
        fmt::format("‹as› seeds needs each community to be named after its seed, but {} is not one "
                    "of its own members; give the output of `scan`, or use ‹as› sets",
                    other->name));
  }
  if (asked != Protocol::automatic) return asked;
  return other == found.end() && !found.empty() ? Protocol::seeds : Protocol::sets;
}

/// Whether every reference node that the communities reach is a seed too. Those that they do not reach are
/// then not in the network.
bool scans_all(std::span<const NamedSet> reference, std::span<const NodeId> seeds, Numbering& numbering) {
  std::vector<bool> is_seed(numbering.size());
  for (const NodeId seed : seeds) is_seed[seed] = true;
  return std::ranges::all_of(reference, [&](const NamedSet& set) {
    return std::ranges::all_of(members_of(set, numbering, is_seed.size()),
                               [&](NodeId node) { return bool{is_seed[node]}; });
  });
}

void add_hiddenness(const Network& network, Sets reference, int threads, Evaluation& evaluation) {
  const Graph graph = sum_layers(network, threads);
  double total = 0;
  for (u32 arc = 0; arc < graph.arc_target.size(); ++arc) total += graph.weight(arc);
  std::vector<double> modularity;
  std::vector<const Members*> last_in(graph.node_count());
  for (const Members& members : reference) {
    for (const NodeId node : members) last_in[node] = &members;
    double inner = 0, volume = 0;
    for (const NodeId node : members) {
      for (u32 arc = graph.node_arcs[node]; arc < graph.node_arcs[node + 1]; ++arc) {
        volume += graph.weight(arc);
        inner += last_in[graph.arc_target[arc]] == &members ? graph.weight(arc) : 0;
      }
    }
    modularity.push_back(inner / total - (volume / total) * (volume / total));
  }
  SetIndex index = index_of(reference, graph.node_count());
  for (std::size_t set = 0; set < reference.size(); ++set) {
    evaluation.references[set].hiddenness =
        stratawalk::hiddenness(reference[set], modularity[set], index, modularity);
  }
}

std::string_view first_member(std::span<const NamedSet> sets) {
  const auto set = std::ranges::find_if(sets, [](const NamedSet& each) { return !each.members.empty(); });
  return set == sets.end() ? std::string_view("nothing") : set->members[0];
}

[[noreturn]] void refuse_names(std::span<const NamedSet> reference, std::string_view other,
                               std::string_view example) {
  throw InputError(
      fmt::format("the reference, with names such as {}, shares none with {}, with names such as "
                  "{}; use one kind of name in both, as ‹map› does for a network",
                  first_member(reference), other, example));
}

}  // namespace

Measures Evaluation::measures() const {
  return protocol == Protocol::seeds ? seed_measures.named() : set_measures.named();
}

Evaluation evaluate(std::span<const NamedSet> found, std::span<const NamedSet> reference,
                    const Network* network, const EvaluateOptions& options) {
  options.check();
  if (network != nullptr && network->edge_count() == 0) throw InputError("the network has no edges");
  Evaluation evaluation;
  evaluation.protocol = choose_protocol(found, options.protocol);
  const bool by_seed = evaluation.protocol == Protocol::seeds;
  Numbering numbering;
  std::optional<std::size_t> known;
  if (network != nullptr) {
    numbers_of(network->node_names, numbering);
    known = numbering.size();
  }

  std::vector<Members> predictions;
  std::vector<std::string_view> names;
  std::vector<NodeId> seeds;
  for (const NamedSet& set : found) {
    if (options.top > 0 && predictions.size() == options.top) break;
    Members members = members_of(set, numbering);
    if (!by_seed && members.size() < options.min_size) continue;
    predictions.push_back(std::move(members));
    names.emplace_back(set.name);
    if (by_seed) seeds.push_back(numbering.add(set.name));
  }
  const std::size_t reached = numbering.size();
  if (known && reached > *known) {
    evaluation.warnings.push_back(
        fmt::format("{} of the found sets' names are not in the network; is it the one they came from?",
                    reached - *known));
  }
  if (by_seed && !known && scans_all(reference, seeds, numbering)) known = reached;
  if (by_seed && network == nullptr && seeds.size() < reached) {
    evaluation.warnings.emplace_back(
        "not every node has a community, so the network's size is a guess, and with it specificity, "
        "accuracy, "
        "MCC and NMI; give ‹network›");
  }

  std::vector<Members> truths;
  bool shares_a_name = predictions.empty() && !known;
  for (const NamedSet& set : reference) {
    Members members = members_of(set, numbering, known);
    shares_a_name = shares_a_name || (!members.empty() && members[0] < reached);
    if (members.size() < options.min_size) continue;
    ReferenceScore& score = evaluation.references.emplace_back();
    score.name = set.name;
    score.size = members.size();
    truths.push_back(std::move(members));
  }
  if (!shares_a_name && network != nullptr) refuse_names(reference, "the network", network->node_names[0]);
  if (!shares_a_name) {
    if (by_seed) refuse_names(reference, "the found sets", first_member(found));
    evaluation.warnings.push_back(
        fmt::format("no found set, with names such as {}, meets the reference, with names such as {}",
                    first_member(found), first_member(reference)));
  }
  if (truths.empty()) {
    throw InputError(fmt::format("no reference set has {} members{}; lower ‹min_size›, or check the file",
                                 options.min_size, known ? " in the network" : ""));
  }

  const std::size_t nodes = known ? reached : numbering.size();
  if (by_seed) {
    score_seeds(predictions, seeds, truths, nodes, evaluation);
    if (evaluation.found == 0)
      throw InputError("no seed lies in a reference set; scan the reference's nodes, or use ‹as› sets");
  } else {
    score_sets(predictions, names, truths, nodes, options, evaluation);
  }
  if (network != nullptr) add_hiddenness(*network, truths, options.threads, evaluation);
  return evaluation;
}

}  // namespace stratawalk
