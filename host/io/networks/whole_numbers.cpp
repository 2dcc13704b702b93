#include "host/io/networks/whole_numbers.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "kernels/adjacency/radix_sort.hpp"

namespace stratawalk::reading {
namespace {

using Open = TableLayout::Open;

// Whether some pair of nodes comes with two values. `for_each(visit)` calls `visit(edge, value)` on every
// edge; a part of the pairs is sorted at a time, to spare memory.
template <class ForEach>
bool a_pair_returns(const ForEach& for_each) {
  struct Item {
    std::uint64_t key;
    double value;
  };
  constexpr int kPartBits = 3;
  std::vector<Item> items;
  for (std::uint64_t part = 0; part < (1 << kPartBits); ++part) {
    items.clear();
    for_each([&](Edge edge, double value) {
      const std::uint64_t key =
          std::uint64_t{std::min(edge.source, edge.target)} << 32 | std::max(edge.source, edge.target);
      const bool in_part = key * 0x9E3779B97F4A7C15 >> (64 - kPartBits) == part;
      if (in_part && edge.source != edge.target) items.push_back({key, value});
    });
    radix_sort<Item>(items, HostArray<Item>(items.size()).data());
    const auto differ = [](const Item& a, const Item& b) { return a.key == b.key && a.value != b.value; };
    if (std::ranges::adjacent_find(items, differ) != items.end()) return true;
  }
  return false;
}

struct Values {
  std::unordered_map<double, std::size_t> counts;
  double least = 1;
  double most = 1;
  bool could_be_layers = true;  // Few enough, whole and not negative.

  explicit Values(const std::vector<double>& weights) {
    for (const double value : weights) {
      ++counts[value];
      could_be_layers = value >= 0 && value == std::floor(value) && counts.size() <= kMostLayers;
      if (!could_be_layers) return;
    }
    if (weights.empty()) return;
    least = std::ranges::min(weights);
    most = std::ranges::max(weights);
  }

  // As layers are numbered: from 0 or 1, without a gap.
  bool numbered() const { return least <= 1 && most - least + 1 == static_cast<double>(counts.size()); }
};

void split_into_layers(FileEdges& result, const Values& values) {
  const LayerEdges all = std::move(result.layers[0]);
  result.layers.clear();
  std::unordered_map<double, std::size_t> position;
  for (const auto& entry : values.counts) {
    position[entry.first] = result.layers.size();
    result.layers.push_back({fmt::format("{:.0f}", std::abs(entry.first)), {}, {}});
    result.layers.back().edges.reserve(entry.second);
  }
  for (std::size_t i = 0; i < all.edges.size(); ++i) {
    result.layers[position[all.weights[i]]].edges.push_back(all.edges[i]);
  }
  result.has_weights = false;
}

void apply_weight_rule(FileReading& file) {
  LayerEdges& layer = file.result.layers[0];
  const WeightRule& rule = file.settings.weights;
  if (rule.least) layer.weights.resize(layer.edges.size(), 1);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < layer.weights.size(); ++i) {
    const WeightRule::Verdict verdict = rule.judge(layer.weights[i], file.result.report.dropped);
    if (verdict == WeightRule::Verdict::negative)
      refuse_negative_weight(file.input, file.first_negative_line);
    if (verdict != WeightRule::Verdict::keep) continue;
    layer.edges[kept] = layer.edges[i];
    layer.weights[kept++] = layer.weights[i];
  }
  if (kept == layer.weights.size()) return;
  layer.edges.resize(kept);
  layer.weights.resize(kept);
  file.result.prune_names();
}

[[noreturn]] void refuse(const TableHead& head, const TableLayout& layout, std::size_t column) {
  const std::optional<std::size_t> weight = layout.open == Open::layer ? layout.weight : std::nullopt;
  head.ask(head.name_of(column) + " holds whole numbers, which may be layers, weights or neither",
           {reading_of(head, layout, weight, column), reading_of(head, layout, column, {}),
            reading_of(head, layout, weight, {})});
}

void settle_weight_or_layer(FileReading& file, const TableHead& head, TableLayout& layout) {
  const std::size_t column = *layout.weight;
  const LayerEdges& all = file.result.layers[0];
  const Values values(all.weights);
  if (values.could_be_layers && values.most == 0) {
    file.result.layers[0].weights.clear();
    file.result.has_weights = false;
    layout.weight.reset();
    return;
  }
  if (values.could_be_layers && values.counts.size() > 1) {
    // A heading that says neither leaves only a returning pair to go by.
    const bool has_zero = values.least == 0 && !is_headed(head, column);
    const bool layers = has_zero || a_pair_returns([&](const auto& visit) {
                          for (std::size_t i = 0; i < all.edges.size(); ++i)
                            visit(all.edges[i], all.weights[i]);
                        });
    // Scores and counts also hold a zero or a repeated pair now and then, but they take many scattered
    // values.
    constexpr std::size_t kFewValues = 32;
    if (layers && (values.numbered() || values.counts.size() <= kFewValues)) {
      file.note(has_zero ? "whole numbers with a 0, which is no weight"
                         : "whole numbers, and a pair returns with another");
      split_into_layers(file.result, values);
      layout.layer = std::exchange(layout.weight, std::nullopt);
      return;
    }
    if (layers || values.numbered() || is_headed(head, column)) refuse(head, layout, column);
    file.warn(
        fmt::format("the whole numbers in {} were read as weights; if they are layers, use ‹columns› {}",
                    head.name_of(column), columns_flag(layout, {}, column)));
  }
  apply_weight_rule(file);
}

void confirm_layers(const FileReading& file, const TableHead& head, const TableLayout& layout) {
  const std::vector<LayerEdges>& layers = file.result.layers;
  // Beside weights, 0 and 1 alone are as likely a flag.
  if (layers.size() != 2 && std::ranges::count(layers, "0", &LayerEdges::name) > 0) return;
  const bool returns = a_pair_returns([&](const auto& visit) {
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      for (const Edge edge : layers[layer].edges) visit(edge, static_cast<double>(layer));
    }
  });
  if (!returns) refuse(head, layout, *layout.layer);
}

}  // namespace

void settle_whole_numbers(FileReading& file, const TableHead& head, TableLayout& layout) {
  if (file.result.layers.empty()) return;
  if (layout.open == Open::weight_or_layer) settle_weight_or_layer(file, head, layout);
  if (layout.open == Open::layer) confirm_layers(file, head, layout);
}

}  // namespace stratawalk::reading
