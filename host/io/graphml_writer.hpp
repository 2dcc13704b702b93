#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

/// Streams communities as GraphML. Cytoscape and Gephi open one flat graph a file, so each community is a
/// separate piece of that graph: a node in two communities appears twice, told apart by `community`.
/// Nodes also have `name` and `label`; edges have `layer` and `weight`.
class GraphmlWriter {
 public:
  enum class Type { real, integer, boolean };
  struct Attribute {
    std::string name;
    Type type = Type::real;
  };

  GraphmlWriter(OutputFile& file, const Network& network, std::vector<Attribute> attributes);

  /// Writes distinct members and the edges among them. `values` has each member's attributes, member after
  /// member; NaN leaves one out.
  void add(std::string_view community, std::span<const NodeId> members, std::span<const double> values);
  /// Ends the document. The caller commits the file.
  void finish();

 private:
  void add_edges(std::span<const NodeId> members);

  OutputFile& file_;
  const Network& network_;
  std::vector<Attribute> attributes_;
  std::string text_;
  std::size_t communities_ = 0;
  std::size_t edges_ = 0;
};

}  // namespace stratawalk
