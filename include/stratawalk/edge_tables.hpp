// Edges that are already in memory, read by the rules for files.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "stratawalk/read.hpp"

namespace stratawalk {

/// Takes the place of a file. Its columns have an entry for each edge, and must last until it is read.
struct EdgeTable {
  std::string name;            ///< For messages and ReadOptions; also its layer, unless it has `layers`.
  std::string kind = "table";  ///< For the report.
  std::vector<std::string> node_names;
  std::span<const NodeId> sources, targets;  ///< Positions in `node_names`.
  std::span<const double> weights;           ///< May be empty.
  std::vector<std::string> layer_names;
  std::span<const LayerId> layers;  ///< Positions in `layer_names`. May be empty.
  bool directed = false;
  bool undirected =
      false;  ///< The order of an edge's ends means nothing, as in a library's undirected graph.
  bool lists_nodes = true;          ///< Whether a node stays even if all its edges are dropped.
  std::optional<std::string> text;  ///< In place of the columns: the whole table, as for an `Input`.
};

/// Of the options, `formats`, `columns` and `filters` apply only to tables given as text.
ReadResult read_tables(const std::vector<EdgeTable>& tables, const ReadOptions& options = {});

struct EdgeColumns {
  std::size_t source = 0, target = 1;
  std::optional<std::size_t> weight = {}, layer = {};
  bool suffice = false;  ///< Otherwise its cells need parsing, or all rows must be seen: give it as text.
};

/// The roles of a table's columns, going by its header and first rows as in a file.
EdgeColumns edge_columns(const Input& top, const ColumnRoles& roles = {});

/// Which of the names of edges' attributes is the usual one for weights, or for layers.
std::optional<std::size_t> usual_attribute(std::span<const std::string> names, bool of_layers);

}  // namespace stratawalk
