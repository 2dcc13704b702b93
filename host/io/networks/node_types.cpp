#include "host/io/networks/node_types.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "host/core/words.hpp"
#include "host/io/networks/selection.hpp"

namespace stratawalk::reading {
namespace {

/// A bit for each type, or for each of the layers that are compared.
using Bits = std::uint64_t;
static_assert(kMostTypes <= 64 && kMostLayersCompared <= 64);

Bits bit(std::size_t number) {
  return Bits{1} << number;
}

/// Those of `among` that `first` reaches, where `neighbours` has each one's.
Bits reached_from(Bits first, Bits among, const std::vector<Bits>& neighbours) {
  Bits reached = first;
  for (Bits before = 0; std::exchange(before, reached) != reached;) {
    for (std::size_t at = 0; at < neighbours.size(); ++at)
      reached |= (reached & bit(at)) != 0 ? neighbours[at] & among : 0;
  }
  return reached;
}

std::vector<std::string> names_of_types(const std::vector<LayerTypes>& given) {
  std::set<std::string> names;
  for (const LayerTypes& types : given) names.insert({types.source, types.target});
  if (names.size() > kMostTypes)
    throw InputError(fmt::format("{} types of node are more than the limit of {}", names.size(), kMostTypes));
  std::set<std::string> spellings;
  for (const std::string& name : names) {
    if (name_problem(name) != nullptr || contains(name, ":"))
      throw InputError(
          fmt::format("{} cannot name a type; use a word such as gene, without a colon", shown(name)));
    if (!spellings.insert(lowered(name)).second)
      throw InputError(
          fmt::format("the type {} is also given in another letter case; use one spelling", name));
  }
  return {names.begin(), names.end()};
}

class Typing {
 public:
  Typing(std::vector<FileEdges>& files, const std::vector<LayerTypes>& given, std::size_t names)
      : types_(names_of_types(given)), held_(names) {
    for (const LayerTypes& types : given)
      require_layer(types.layer, files, types.source == types.target ? "‹node_type›" : "‹bipartite›");
    for (FileEdges& file : files) {
      for (LayerEdges& layer : file.layers) {
        if (!layer.edges.empty()) layers_.push_back({file, layer, kind_given(file, layer, given)});
      }
    }
    check_types_are_joined();
    // The names within types are the evidence for a bipartite layer's columns, and both for the other layers.
    for (Layer& layer : layers_) {
      if (layer.kind && !layer.is_bipartite()) hold(layer);
    }
    for (Layer& layer : layers_) {
      if (layer.is_bipartite()) check_columns(layer);
    }
    for (Layer& layer : layers_) {
      if (layer.is_bipartite()) hold(layer);
    }
    std::vector<Layer*> inferred;
    for (Layer& layer : layers_) {
      if (!layer.kind) infer_type(*inferred.emplace_back(&layer));
    }
    for (Layer* layer : inferred) hold(*layer);
  }

  NodeTypes renumber(std::vector<std::string>& names) {
    NodeTypes types{types_, {}};
    std::vector<std::string> typed_names;
    std::vector<NodeId> first_node;
    for (std::size_t name = 0; name < names.size(); ++name) {
      first_node.push_back(static_cast<NodeId>(typed_names.size()));
      // A node that is listed without any edge needs a type too.
      for (Bits left = std::max<Bits>(held_[name], 1); left != 0; left &= left - 1) {
        typed_names.push_back(names[name]);
        types.of_node.push_back(static_cast<TypeId>(std::countr_zero(left)));
      }
    }
    const auto node_of = [&](NodeId name, TypeId type) {
      return first_node[name] + static_cast<NodeId>(std::popcount(held_[name] & (bit(type) - 1)));
    };
    for (const Layer& layer : layers_) {
      for (Edge& edge : layer.edges.edges)
        edge = {node_of(edge.source, layer.kind->source_type), node_of(edge.target, layer.kind->target_type)};
    }
    names = std::move(typed_names);
    return types;
  }

 private:
  struct Layer {
    FileEdges& file;
    LayerEdges& edges;
    std::optional<LayerKind> kind;

    bool is_bipartite() const { return kind && kind->source_type != kind->target_type; }
  };

  TypeId number_of(const std::string& type) const {
    return static_cast<TypeId>(std::ranges::lower_bound(types_, type) - types_.begin());
  }

  int holds(NodeId name, TypeId type) const { return (held_[name] & bit(type)) != 0 ? 1 : 0; }

  std::optional<LayerKind> kind_given(const FileEdges& file, const LayerEdges& layer,
                                      const std::vector<LayerTypes>& given) const {
    std::optional<LayerKind> kind;
    for (const LayerTypes& types : given) {
      if (!names_layer(types.layer, file, layer)) continue;
      const LayerKind own{number_of(types.source), number_of(types.target)};
      if (kind.value_or(own) != own)
        throw InputError(fmt::format("the layer {} is given types twice; name it once", shown(layer.name)));
      kind = own;
    }
    return kind;
  }

  // A misspelt type would otherwise cut the network in two without a word.
  void check_types_are_joined() const {
    std::vector<Bits> neighbours(types_.size());
    for (const Layer& layer : layers_) {
      if (!layer.kind) continue;
      neighbours[layer.kind->source_type] |= bit(layer.kind->target_type);
      neighbours[layer.kind->target_type] |= bit(layer.kind->source_type);
    }
    const auto apart = static_cast<std::size_t>(std::countr_one(reached_from(1, ~Bits{0}, neighbours)));
    if (apart >= types_.size()) return;
    throw InputError(
        fmt::format("no layer joins the types {} and {}; check their spelling, or name the layer that does "
                    "with ‹bipartite›",
                    types_[0], types_[apart]));
  }

  void hold(const Layer& layer) {
    for (const Edge edge : layer.edges.edges) {
      held_[edge.source] |= bit(layer.kind->source_type);
      held_[edge.target] |= bit(layer.kind->target_type);
    }
  }

  void check_columns(Layer& layer) const {
    const TypeId source = layer.kind->source_type, target = layer.kind->target_type;
    std::size_t in_order = 0, swapped = 0;
    for (Edge& edge : layer.edges.edges) {
      const int as_given = holds(edge.source, source) + holds(edge.target, target);
      const int turned = holds(edge.source, target) + holds(edge.target, source);
      if (turned > as_given && layer.file.has_undirected_edges) {
        std::swap(edge.source, edge.target);
      } else if (turned != as_given) {
        ++(turned > as_given ? swapped : in_order);
      }
    }
    // Where types share many names, as numbers do, some rows look swapped by chance.
    constexpr std::size_t kClearMajority = 10;
    if (swapped <= kClearMajority * in_order) return;
    throw InputError(
        fmt::format("{0}: the first column has names of the type {2}, or the second of {1}; give ‹bipartite› "
                    "the types in "
                    "the order of the columns: {3}={2},{1}",
                    display_name(layer.file.report.path), types_[source], types_[target], layer.edges.name));
  }

  void infer_type(Layer& layer) const {
    Bits met = 0;
    for (const Edge edge : layer.edges.edges) met |= held_[edge.source] | held_[edge.target];
    const auto is_known_as = [&](NodeId name) { return held_[name] != 0; };
    const bool meets_at_both_ends = std::ranges::any_of(layer.edges.edges, is_known_as, &Edge::source) &&
                                    std::ranges::any_of(layer.edges.edges, is_known_as, &Edge::target);
    if (std::popcount(met) != 1 || !meets_at_both_ends) {
      throw InputError(
          fmt::format("the layer {0} has no type, and its names do not settle it; give ‹node_type› TYPE={1} "
                      "or ‹bipartite› "
                      "{1}=TYPE,TYPE",
                      shown(layer.edges.name), layer.edges.name));
    }
    const auto type = static_cast<TypeId>(std::countr_zero(met));
    layer.kind = {type, type};
    layer.file.report.notes.push_back(fmt::format("of the type {}, by its names", types_[type]));
  }

  std::vector<std::string> types_;
  std::vector<Bits> held_;  // For each name, the types that have it.
  std::vector<Layer> layers_;
};

/// Layers that share no node, and that only one other layer links, are most likely of different types.
void advise_on_types(ReadReport& report) {
  constexpr std::uint64_t kLeastNodes = 20;
  const std::vector<LayerReport>& layers = report.layers;
  if (layers.size() < 3 || layers.size() > kMostLayersCompared) return;
  std::vector<Bits> neighbours(layers.size());
  Bits large = 0;
  for (std::size_t one = 0; one < layers.size(); ++one) {
    large |= layers[one].nodes >= kLeastNodes ? bit(one) : 0;
    for (std::size_t other = 0; other < layers.size(); ++other)
      neighbours[one] |= layers[one].shared_nodes[other] > 0 ? bit(other) : 0;
  }
  for (std::size_t link = 0; link < layers.size(); ++link) {
    const Bits linked = neighbours[link] & large & ~bit(link);
    const Bits apart = linked & ~reached_from(linked & -linked, ~bit(link), neighbours);
    if (apart == 0) continue;
    report.warnings.push_back(fmt::format(
        "the layers {0} and {1} share no name, and only {2} links them; if they hold different types of "
        "node, "
        "such as genes and drugs, say so with ‹bipartite› {2}=TYPE,TYPE, so that walks and cuts go by type",
        layers[std::countr_zero(linked)].name, layers[std::countr_zero(apart)].name, layers[link].name));
    return;
  }
}

}  // namespace

NodeTypes give_types(std::vector<FileEdges>& files, const std::vector<LayerTypes>& given,
                     std::vector<std::string>& names) {
  return given.empty() ? NodeTypes{} : Typing(files, given, names.size()).renumber(names);
}

void report_types(const Network& network, ReadReport& report) {
  if (!network.has_types()) return advise_on_types(report);
  const std::vector<std::uint32_t> counts = network.connected_nodes_by_type();
  for (std::size_t type = 0; type < counts.size(); ++type)
    report.nodes_by_type.emplace_back(network.type_names[type], counts[type]);
  for (NodeId node = 1; node < network.node_names.size(); ++node)
    report.repeated_names += network.node_names[node] == network.node_names[node - 1] ? 1 : 0;
  for (LayerId layer = 0; layer < report.layers.size(); ++layer) {
    std::vector<std::string>& types = report.layers[layer].types;
    types = {network.type_names[network.kind_of(layer).source_type]};
    if (network.is_bipartite(layer)) types.push_back(network.type_names[network.kind_of(layer).target_type]);
  }
}

}  // namespace stratawalk::reading
