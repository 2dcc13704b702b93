// What every format's reader works with: the text, the user's settings, and a place to put edges.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "host/io/networks/weights.hpp"
#include "host/io/text/column_choice.hpp"
#include "host/io/text/name_table.hpp"
#include "host/io/text/text_input.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk::reading {

struct FileSettings {
  std::optional<InputFormat> format;
  ColumnChoice columns;
  WeightRule weights;
  bool weights_expected = false;  ///< The user spoke of this very file's weights.
  std::vector<RowFilter> filters;
  LostNames lost_names = LostNames::refuse;
  bool only_file = true;
  int threads = 1;
};

/// One file's edges, among its own names.
struct FileEdges {
  std::vector<std::string> names;
  bool names_repeat = false;
  bool is_curated = false;         ///< A database wrote it, so `NA` is the gene of that name.
  std::vector<LayerEdges> layers;  ///< One without a name is the file's own. Filters may have emptied some.
  FileReport report;
  /// The format says that edges have no direction, so the order of their ends means nothing: some of any
  /// layer, or all of these.
  bool has_undirected_edges = false;
  std::set<std::string> undirected_layers;
  std::vector<std::string> warnings;
  bool has_weights = false;
  double largest_weight = -std::numeric_limits<double>::infinity();  ///< Before filters.
  std::set<std::string> columns;                                     ///< Those that a filter could name.
  std::set<std::string> filter_columns_found;

  /// Forgets the names that no edge uses, as if the dropped lines had never been there.
  void prune_names();
};

struct FileReading {
  FileReading(const Input& from, const FileSettings& user_settings);

  void note(std::string_view text) { result.report.notes.emplace_back(text); }
  void warn(std::string_view text);
  /// Adds a node that may have no edge.
  NodeId add_node(std::string_view name, std::uint64_t line);
  /// Adds nodes numbered from 1 until there are `count`, unless that is too many to take a header's word for.
  void add_numbered_nodes(std::uint64_t count);
  /// Refuses a header's count that is no number or is past `most`.
  std::uint64_t declared_count(std::string_view text, std::uint64_t most, std::string_view what,
                               std::uint64_t line) const;
  /// The name of a node given by its number, which must lie from `least` to `most`.
  std::string_view numbered_node(std::string_view text, std::uint64_t least, std::uint64_t most,
                                 std::uint64_t line) const;
  /// Moves the names of nodes and layers to `result`, after the last edge.
  void close();

  TextInput input;
  const FileSettings& settings;
  FileEdges result;
  std::optional<NameTable> nodes{std::in_place};
  NameTable layers;
  WeightParser weight_marks{input};
  bool decimal_commas_expected = false;

  /// While it is open whether a column holds weights or layers, its numbers are kept as they are.
  bool keep_raw_weights = false;
  std::uint64_t first_negative_line = ~std::uint64_t{0};

  std::mutex mutex;
  std::uint64_t listed_edges = 0;
  std::optional<LayerEdges> own_layer;
};

struct EdgeText {
  std::string_view source;
  std::string_view target;
  std::optional<std::string_view> weight = std::nullopt;
  std::optional<std::string_view> layer = std::nullopt;
};

/// One thread's way to add edges to a file's result.
class EdgeSink {
 public:
  explicit EdgeSink(FileReading& file) : file_(file), parser_(file.input) {}

  /// The names must be fields of a chunk (see `Rows`), and last until `flush`.
  void add(const EdgeText& edge, std::uint64_t line) {
    const std::uint32_t layer = edge.layer ? layer_number(*edge.layer, line) : kOwnLayer;
    double weight = 1;
    if (edge.weight && !take_weight(*edge.weight, line, weight)) return;
    names_[2 * waiting_] = edge.source;
    names_[2 * waiting_ + 1] = edge.target;
    rest_[waiting_++] = {weight, line, layer};
    if (waiting_ == rest_.size()) number_names();
  }
  /// For names from anywhere.
  void add_copy(EdgeText edge, std::uint64_t line);
  void flush();

  Dropped dropped;

 private:
  static constexpr std::uint32_t kOwnLayer = ~std::uint32_t{0};
  struct Waiting {
    double weight;
    std::uint64_t line;
    std::uint32_t layer;
  };
  struct Run {
    std::uint32_t layer;
    std::uint32_t end;
  };

  bool take_weight(std::string_view text, std::uint64_t line, double& weight) {
    has_weights_ = true;
    const WeightRule& rule = file_.settings.weights;
    if (!rule.needs_values() && !file_.keep_raw_weights) return true;
    weight = parser_.parse(text, line);
    largest_ = std::max(largest_, rule.use == WeightUse::abs ? std::abs(weight) : weight);
    if (file_.keep_raw_weights) {
      if (weight < 0) first_negative_ = std::min(first_negative_, line);
      return true;
    }
    const WeightRule::Verdict verdict = rule.judge(weight, dropped);
    if (verdict == WeightRule::Verdict::negative) refuse_negative_weight(file_.input, line);
    return verdict == WeightRule::Verdict::keep;
  }
  std::uint32_t layer_number(std::string_view name, std::uint64_t line);
  void number_names();
  void append(LayerEdges& layer, std::size_t begin, std::size_t end) const;

  FileReading& file_;
  WeightParser parser_;
  bool has_weights_ = false;
  double largest_ = -std::numeric_limits<double>::infinity();
  std::uint64_t first_negative_ = ~std::uint64_t{0};
  std::string last_layer_name_;
  std::uint32_t last_layer_ = 0;

  std::size_t waiting_ = 0;
  std::array<std::string_view, NameTable::kBatch> names_;
  std::array<Waiting, NameTable::kBatch / 2> rest_;
  std::vector<std::string> copies_;

  std::vector<Edge> edges_;
  std::vector<double> weights_;
  std::vector<Run> runs_;
};

/// Hands the file's chunks to `parse` on the file's threads, in any order. `parse` flushes the sink while
/// its fields last. Of several errors, the one on the first line is thrown.
void parse_in_parallel(FileReading& file, const std::function<void(const Chunk&, EdgeSink&)>& parse);

}  // namespace stratawalk::reading
