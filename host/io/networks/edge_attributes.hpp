// Edges that carry named attributes, as in GraphML, GML and multinet.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Picks each edge's weight and layer from its attributes, and applies the filters to them.
class AttributedEdges {
 public:
  explicit AttributedEdges(FileReading& file);

  /// Gives the next edge an attribute.
  void set(std::string_view name, std::string_view value);
  void add(std::string_view source, std::string_view target, std::uint64_t line);
  /// Flushes the edges and closes the file.
  void close();

  Dropped& dropped() { return sink_.dropped; }

  /// Otherwise, a layer's edges must all have a weight, or all lack one.
  bool weighs_one_by_default = false;

 private:
  // Of an edge's attributes that could serve, the one with the lowest rank does.
  static constexpr int kUnranked = 100;
  struct Use {
    int weight_rank = kUnranked;
    int layer_rank = kUnranked;
    std::vector<std::size_t> filters;
    std::string name;
    bool gave_weight = false;
    bool gave_layer = false;
  };
  struct Pick {
    Use* use = nullptr;
    std::string value;
  };
  Use& use_of(std::string_view name);
  void forget_edges();
  void check_like_others(const Use* weight, std::string_view layer, std::uint64_t line);

  FileReading& file_;
  EdgeSink sink_;
  std::map<std::string, Use, std::less<>> uses_;
  std::map<std::string, const Use*, std::less<>> weight_of_layer_;
  Pick weight_;
  Pick layer_;
  std::vector<std::string> filter_columns_;
  std::vector<bool> filter_applies_;
  std::vector<bool> passed_;
  std::uint64_t kept_ = 0;
};

}  // namespace stratawalk::reading
