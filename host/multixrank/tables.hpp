// MultiXrank's tables of results, from the scores of the states.
#pragma once

#include "host/multixrank/networks.hpp"
#include "stratawalk/multixrank.hpp"

namespace stratawalk::multixrank {

struct Row {
  u32 multiplex, node, layer;  ///< The layer has a meaning only where copies are kept apart.
  float score;
};

/// The configuration, the networks and the scores must outlive it, and it the tables that it makes.
class Tables {
 public:
  Tables(const Config& config, const Networks& networks, const std::vector<float>& scores);

  /// In the order of the states.
  std::vector<Row> copies() const;
  /// Those of one multiplex by falling score, then by name; the first `top` unless that is 0.
  std::vector<Row> ranked(u32 multiplex, Aggregation aggregation, u32 top) const;

  ResultTable table_of(const std::vector<Row>& rows, bool has_layers) const;
  /// A row for each layer of each of the rows, with the node's degrees there.
  ResultTable table_with_degrees(const std::vector<Row>& rows, bool has_layers) const;
  /// A line for each edge that has an end among the rows' nodes.
  std::string sif_around(const std::vector<Row>& rows) const;

 private:
  const EdgeFile& file_of(const Row& row) const {
    return config_.multiplexes[row.multiplex].layers[row.layer];
  }
  void add_names(const std::vector<Row>& rows, Table& table) const;
  void add_layers(const std::vector<Row>& rows, Table& table) const;

  const Config& config_;
  const Networks& networks_;
  const std::vector<float>& scores_;
  Words multiplex_names_, node_names_, layer_keys_;  // The last two for all multiplexes, one after another.
  std::vector<u32> first_node_, first_layer_;
};

}  // namespace stratawalk::multixrank
