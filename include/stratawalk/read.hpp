// Files in users' formats, to one network; and a network back to a plain edge list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/input.hpp"
#include "stratawalk/name_map.hpp"
#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

enum class InputFormat { table, matrix, sif, pajek, multinet, matrix_market, gml, xml, json };

inline Choices<InputFormat> choices_of(InputFormat) {
  return {{"table", InputFormat::table}, {"matrix", InputFormat::matrix}, {"sif", InputFormat::sif},
          {"pajek", InputFormat::pajek}, {"mpx", InputFormat::multinet},  {"mtx", InputFormat::matrix_market},
          {"gml", InputFormat::gml},     {"graphml", InputFormat::xml},   {"json", InputFormat::json}};
}

enum class WeightUse { use, ignore, abs };

inline Choices<WeightUse> choices_of(WeightUse) {
  return {{"use", WeightUse::use}, {"ignore", WeightUse::ignore}, {"abs", WeightUse::abs}};
}

/// Keeps the rows whose `column` (a name, or a number from 1) holds `value`, in any letter case.
/// Filters on one column are alternatives; those on different columns must all hold.
struct RowFilter {
  std::string column;
  std::string value;
};

/// What to do with a node such as `NA` or `1-Mar` that joins many gene symbols.
enum class LostNames { refuse, drop, keep };

inline Choices<LostNames> choices_of(LostNames) {
  return {{"refuse", LostNames::refuse}, {"drop", LostNames::drop}, {"keep", LostNames::keep}};
}

/// The types of a layer's nodes, in the order of its columns. They are the same unless it is bipartite.
struct LayerTypes {
  std::string layer;  ///< Or a file, for all its layers.
  std::string source, target;
};

struct ReadOptions {
  std::vector<ForFile<InputFormat>> formats = {};  ///< By default, told from the content and the extension.
  ColumnRoles columns = {};                        ///< Of the networks and the maps.
  /// On the file's own scale. Files without weights are kept whole.
  std::vector<ForFile<double>> min_weights = {};
  std::vector<ForFile<WeightUse>> weights = {};
  std::vector<ForFile<RowFilter>> filters = {};  ///< One for all applies to the files that have its column.
  std::vector<std::string> layers = {};          ///< The layers to keep; all where empty.
  std::vector<std::string> maps = {};            ///< Files that give nodes other names.
  int threads = 0;                               ///< 0: every core.
  std::vector<ForFile<LostNames>> lost_names = {};
  std::vector<std::string> set_files = {};  ///< That the run reads later, and that `columns` may be for.
  /// The layers, or files, whose edges walks follow from source to target; or `all`.
  std::vector<std::string> directed = {};
  bool reverse = false;  ///< Turns those edges round.
  /// Empty if nodes have no types. A layer that is left out gets the one type whose names it has.
  std::vector<LayerTypes> layer_types = {};
};

/// The files that may be read with `path`: those in which muxViz keeps its names.
std::vector<std::string> files_beside(const std::string& path);

/// Listed edges that the network lacks, by cause.
struct Dropped {
  std::uint64_t self_loops = 0;
  std::uint64_t repeats = 0;
  std::uint64_t zero_weight = 0;
  std::uint64_t below_min_weight = 0;
  std::uint64_t filtered = 0;
  std::uint64_t other_layers = 0;
  std::uint64_t between_layers = 0;
  std::uint64_t unnamed = 0;
  std::uint64_t denied = 0;  ///< Rows that state no interaction, such as MITAB's negative ones.

  Dropped& operator+=(const Dropped& other);
};

struct FileReport {
  std::string path;
  std::string format = {};
  std::vector<std::string> notes = {};  ///< How it was read: its header, the roles of its columns, and so on.
  bool directed = false;                ///< The file declares directed edges, or its headings imply them.
  std::vector<std::string> layers = {};
  Dropped dropped = {};  ///< Repeats are counted for the whole network only, since files may share a layer.
  bool loses_direction = false;  ///< Some such edges were read as undirected.
};

inline constexpr std::size_t kMostLayersCompared = 32;

struct LayerReport {
  std::string name;
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  bool weighted = false;
  double largest_weight = 1;    ///< What the network's weights in this layer were divided by.
  std::uint64_t own_nodes = 0;  ///< In no other layer.
  /// Its nodes in each layer. Empty where there are more than `kMostLayersCompared`.
  std::vector<std::uint64_t> shared_nodes = {};
  bool directed = false;
  std::vector<std::string> types = {};  ///< None, one, or those of its sources and its targets.
};

struct ReadReport {
  std::uint64_t nodes = 0;  ///< With an edge.
  std::uint64_t isolated_nodes = 0;
  std::uint64_t edges = 0;
  std::vector<FileReport> files;    ///< Those that are no networks have no layers.
  std::vector<LayerReport> layers;  ///< In the network's order.
  Dropped dropped;
  std::optional<MapReport> map;
  std::vector<std::string> warnings;  ///< What the user should see even in a quiet run.
  std::vector<std::pair<std::string, std::uint64_t>> nodes_by_type = {};
  std::uint64_t repeated_names = 0;  ///< Nodes that have the name of a node of an earlier type.

  /// Names the files whose direction is not used, and the remedy. Empty if there are none.
  std::string advice_on_direction() const;
  /// Each layer's `largest_weight`.
  std::vector<double> largest_weights() const;
  /// One line, without its end.
  std::string summary() const;
  std::string text() const;
  std::string json(const RunRecord& record) const;
};

struct ReadResult {
  Network network;
  ReadReport report;
  NameMap names = {};  ///< The maps, for whatever else the run names.
};

/// Reads each file as a layer named after it, unless it names layers itself. `-` is standard input.
ReadResult read_network(const std::vector<std::string>& paths, const ReadOptions& options = {});

/// What a file lists, going by its first lines. What may be a network is one, and so is a pipe.
TableKind kind_of(const std::string& path, const ReadOptions& options = {});

/// Writes `source`, `target` and, where needed, `weight` (on the files' scale) and `layer`, separated by
/// tabs or commas. Reading that back gives the same edges and weights. The caller commits the file.
void write_edge_list(const ReadResult& read, OutputFile& file, char separator = '\t');
/// The same for any network. `largest_weights` are its layers' scales, or empty for 1.
void write_edge_list(OutputFile& file, Format format, const Network& network,
                     std::span<const double> largest_weights = {}, int threads = 0);

}  // namespace stratawalk
