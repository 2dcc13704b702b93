#include "host/multixrank/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "host/io/write/fields.hpp"

namespace stratawalk::multixrank {
namespace {

/// A node that some layer's walk never reaches gets 0 by any of them, as in MultiXrank.
double aggregate(std::span<const double> copies, Aggregation aggregation) {
  double sum = 0;
  for (const double score : copies) {
    if (score == 0) return 0;
    sum += aggregation == Aggregation::gmean   ? std::log(score)
           : aggregation == Aggregation::hmean ? 1 / score
                                               : score;
  }
  const double mean = sum / static_cast<double>(copies.size());
  if (aggregation == Aggregation::gmean) return std::exp(mean);
  return aggregation == Aggregation::hmean ? 1 / mean : aggregation == Aggregation::mean ? mean : sum;
}

template <class PositionOf>
Texts texts_among(const Words& words, const std::vector<Row>& rows, const PositionOf& position_of) {
  Texts texts = Texts::among(words);
  for (const Row& row : rows) texts.positions.push_back(static_cast<std::int32_t>(position_of(row)));
  return texts;
}

}  // namespace

Tables::Tables(const Config& config, const Networks& networks, const std::vector<float>& scores)
    : config_(config), networks_(networks), scores_(scores) {
  for (std::size_t at = 0; at < config.multiplexes.size(); ++at) {
    multiplex_names_.push_back(config.multiplexes[at].name);
    first_node_.push_back(static_cast<u32>(node_names_.size()));
    first_layer_.push_back(static_cast<u32>(layer_keys_.size()));
    node_names_.insert(node_names_.end(), networks.multiplexes[at].nodes.begin(),
                       networks.multiplexes[at].nodes.end());
    for (const EdgeFile& layer : config.multiplexes[at].layers) layer_keys_.push_back(layer.key);
  }
}

std::vector<Row> Tables::copies() const {
  std::vector<Row> rows;
  for (u32 at = 0; at < networks_.multiplexes.size(); ++at) {
    const Multiplex& multiplex = networks_.multiplexes[at];
    for (u32 layer = 0; layer < multiplex.layers.size(); ++layer) {
      for (u32 node = 0; node < multiplex.nodes.size(); ++node)
        rows.push_back({at, node, layer, scores_[rows.size()]});
    }
  }
  return rows;
}

std::vector<Row> Tables::ranked(u32 number, Aggregation aggregation, u32 top) const {
  const Multiplex& multiplex = networks_.multiplexes[number];
  std::vector<Row> rows;
  std::vector<double> copies(multiplex.layers.size());
  for (u32 node = 0; node < multiplex.nodes.size(); ++node) {
    for (u32 layer = 0; layer < copies.size(); ++layer) {
      copies[layer] = scores_[multiplex.state(layer, node)];
      if (aggregation == Aggregation::nomean)
        rows.push_back({number, node, layer, static_cast<float>(copies[layer])});
    }
    if (aggregation != Aggregation::nomean)
      rows.push_back({number, node, 0, static_cast<float>(aggregate(copies, aggregation))});
  }
  std::ranges::stable_sort(rows, std::greater<>(), &Row::score);
  if (top > 0 && top < rows.size()) rows.resize(top);
  return rows;
}

void Tables::add_names(const std::vector<Row>& rows, Table& table) const {
  table.add("multiplex", texts_among(multiplex_names_, rows, [](const Row& row) { return row.multiplex; }));
  table.add("node", texts_among(node_names_, rows,
                                [&](const Row& row) { return first_node_[row.multiplex] + row.node; }));
}

void Tables::add_layers(const std::vector<Row>& rows, Table& table) const {
  table.add("layer", texts_among(layer_keys_, rows,
                                 [&](const Row& row) { return first_layer_[row.multiplex] + row.layer; }));
}

ResultTable Tables::table_of(const std::vector<Row>& rows, bool has_layers) const {
  ResultTable table{"ranking"};
  add_names(rows, table.rows);
  if (has_layers) add_layers(rows, table.rows);
  table.rows.add("score", rows, &Row::score);
  return table;
}

ResultTable Tables::table_with_degrees(const std::vector<Row>& rows, bool has_layers) const {
  std::vector<u32> out(scores_.size()), in(scores_.size());
  std::array<bool, 2> has_kind{};  // Whether any layer is undirected, and whether any is directed.
  for (std::size_t at = 0; at < networks_.multiplexes.size(); ++at) {
    const Multiplex& multiplex = networks_.multiplexes[at];
    for (std::size_t layer = 0; layer < multiplex.layers.size(); ++layer) {
      has_kind[config_.multiplexes[at].layers[layer].directed ? 1 : 0] = true;
      for (const Link& link : multiplex.layers[layer]) {
        ++out[multiplex.state(layer, link.source)];
        ++in[multiplex.state(layer, link.target)];
      }
    }
  }
  std::vector<Row> by_layer;
  for (const Row& row : rows) {
    const std::size_t first = by_layer.size();
    for (u32 layer = 0; layer < networks_.multiplexes[row.multiplex].layers.size(); ++layer) {
      if (!has_layers || layer == row.layer) by_layer.push_back({row.multiplex, row.node, layer, row.score});
    }
    std::ranges::stable_sort(std::span(by_layer).subspan(first), {},
                             [&](const Row& one) { return file_of(one).directed; });
  }
  ResultTable table = table_of(by_layer, false);
  add_layers(by_layer, table.rows);
  const auto add_degrees = [&](const char* name, bool of_directed, bool counts_out, bool counts_in) {
    if (!has_kind[of_directed ? 1 : 0]) return;
    Column& column = table.rows.add(name, by_layer, [&](const Row& row) -> std::optional<double> {
      const u32 state = networks_.multiplexes[row.multiplex].state(row.layer, row.node);
      if (file_of(row).directed != of_directed) return std::nullopt;
      return (counts_out ? out[state] : 0) + (counts_in ? in[state] : 0);
    });
    column.print = [values = std::get<Column::Doubles>(column.values)](std::string& text, std::size_t row,
                                                                       Format) {
      text += std::isnan(values[row]) ? "NA" : fmt::to_string(values[row]);
    };
  };
  add_degrees("degree", false, true, true);
  add_degrees("indegree", true, false, true);
  add_degrees("outdegree", true, true, false);
  return table;
}

std::string Tables::sif_around(const std::vector<Row>& rows) const {
  std::vector<bool> is_chosen(node_names_.size());
  std::set<std::string_view> chosen_names;
  for (const Row& row : rows) {
    is_chosen[first_node_[row.multiplex] + row.node] = true;
    chosen_names.insert(node_names_[first_node_[row.multiplex] + row.node]);
  }
  std::string text;
  const auto add_line = [&](std::string_view source, std::string_view key, std::string_view target) {
    for (const std::string_view field : {source, key, target}) {
      append_text(text, field, Format::gmt);  // Which, like SIF, has no quotes.
      text += '\t';
    }
    text.back() = '\n';
  };
  const auto add = [&](const std::vector<Link>& links, const EdgeFile& file, std::size_t sources,
                       std::size_t targets) {
    for (const Link& link : links) {
      const u32 source = first_node_[sources] + link.source, target = first_node_[targets] + link.target;
      if (is_chosen[source] || is_chosen[target])
        add_line(node_names_[source], file.key, node_names_[target]);
    }
  };
  for (std::size_t at = 0; at < networks_.multiplexes.size(); ++at) {
    for (std::size_t layer = 0; layer < networks_.multiplexes[at].layers.size(); ++layer)
      add(networks_.multiplexes[at].layers[layer], config_.multiplexes[at].layers[layer], at, at);
  }
  for (std::size_t at = 0; at < config_.bipartites.size(); ++at) {
    const BipartiteConfig& bipartite = config_.bipartites[at];
    add(networks_.bipartites[at], bipartite.file, bipartite.source, bipartite.target);
    // MultiXrank draws the lines that it could not walk too.
    for (const auto& stray : std::set(networks_.strays[at].begin(), networks_.strays[at].end())) {
      if (chosen_names.contains(stray.first) || chosen_names.contains(stray.second))
        add_line(stray.first, bipartite.file.key, stray.second);
    }
  }
  return text;
}

}  // namespace stratawalk::multixrank
