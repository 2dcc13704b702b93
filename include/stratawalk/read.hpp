// Files in users' formats, to one network; and a network back to a plain edge list.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

enum class InputFormat { table, matrix, sif, pajek, multinet, matrix_market, gml, xml };

inline Choices<InputFormat> choices_of(InputFormat) {
  return {{"table", InputFormat::table}, {"matrix", InputFormat::matrix}, {"sif", InputFormat::sif},
          {"pajek", InputFormat::pajek}, {"mpx", InputFormat::multinet},  {"mtx", InputFormat::matrix_market},
          {"gml", InputFormat::gml},     {"graphml", InputFormat::xml}};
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

/// A setting for the files that `file` names (see `names_file`), or for all where it is empty.
/// One for a file overrides one for all.
template <class Value>
struct ForFile {
  std::string file;
  Value value;
};

struct ReadOptions {
  std::vector<ForFile<InputFormat>> formats = {};  ///< By default, told from the content and the extension.
  /// Roles by position (`source,target,-,layer`), or by column name (`source=bait,weight=cor`).
  std::vector<ForFile<std::string>> columns = {};
  /// On the file's own scale. Files without weights are kept whole.
  std::vector<ForFile<double>> min_weights = {};
  std::vector<ForFile<WeightUse>> weights = {};
  std::vector<ForFile<RowFilter>> filters = {};  ///< One for all applies to the files that have its column.
  std::vector<std::string> layers = {};          ///< The layers to keep; all where empty.
  std::vector<std::string> maps = {};            ///< Files that give nodes other names.
  int threads = 0;                               ///< 0: every core.
};

/// Whether `name` is the path, its last part, or that without extensions.
bool names_file(std::string_view name, std::string_view path);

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

  Dropped& operator+=(const Dropped& other);
};

struct FileReport {
  std::string path;
  std::string format;
  std::vector<std::string> notes;  ///< How it was read: its header, the roles of its columns, and so on.
  bool directed = false;           ///< The file declares directed edges; they were read as undirected.
  std::vector<std::string> layers;
  Dropped dropped;  ///< Repeats are counted for the whole network only, since files may share a layer.
};

struct LayerReport {
  std::string name;
  std::uint64_t nodes = 0;
  std::uint64_t edges = 0;
  bool weighted = false;
  double largest_weight = 1;  ///< What the network's weights in this layer were divided by.
};

/// Counts of distinct names in the network's files.
struct MapReport {
  std::uint64_t renamed = 0;
  std::uint64_t merged = 0;     ///< Names that became one with another of the same file.
  std::uint64_t unmapped = 0;   ///< Neither a source nor a target of any map; they keep their names.
  std::uint64_t ambiguous = 0;  ///< Of the unmapped, those with several targets.
  std::vector<std::string> unmapped_examples;
};

struct ReadReport {
  std::uint64_t nodes = 0;  ///< With an edge.
  std::uint64_t isolated_nodes = 0;
  std::uint64_t edges = 0;
  std::vector<FileReport> files;
  std::vector<LayerReport> layers;  ///< In the network's order.
  Dropped dropped;
  std::optional<MapReport> map;
  std::vector<std::string> warnings;  ///< What the user should see even in a quiet run.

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
};

/// Reads each file as a layer named after it, unless it names layers itself. `-` is standard input.
ReadResult read_network(const std::vector<std::string>& paths, const ReadOptions& options = {});

/// Writes `source`, `target` and, where needed, `weight` (on the files' scale) and `layer`, separated by
/// tabs or commas. Reading that back gives the same edges and weights. The caller commits the file.
void write_edge_list(const ReadResult& read, OutputFile& file, char separator = '\t');
/// The same for any network. `largest_weights` are its layers' scales, or empty for 1.
void write_edge_list(OutputFile& file, Format format, const Network& network,
                     std::span<const double> largest_weights = {}, int threads = 0);

}  // namespace stratawalk
