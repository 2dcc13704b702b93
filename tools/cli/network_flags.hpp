// The NETWORK... argument and the flags that say how to read it.
#pragma once

#include <string>
#include <vector>

#include "console.hpp"
#include "flags.hpp"
#include "stratawalk/read.hpp"
#include "stratawalk/seeds.hpp"

namespace stratawalk::cli {

/// The flags as typed. Those that take `[FILE:]VALUE` can be split only once the paths are known.
struct NetworkFlags {
  std::vector<std::string> paths;
  std::vector<std::string> columns;
  std::vector<std::string> min_weights;
  std::vector<std::string> weights;
  std::vector<std::string> filters;
  std::vector<std::string> layers;
  std::vector<std::string> maps;
  std::vector<std::string> formats;
  std::vector<std::string> lost_names;
  std::vector<std::string> directed;
  bool reverse = false;
  std::vector<std::string> node_types;
  std::vector<std::string> bipartite;

  /// For one of two networks: without the `FILE:VALUE` settings that name only files of the other.
  NetworkFlags without_settings_of(const std::vector<std::string>& other_paths) const;
  /// Every file that is read.
  std::vector<std::string> inputs() const;
  /// `others` are the command's other files, which --columns may name too.
  ReadOptions options(int threads, const std::vector<std::string>& others = {}) const;
};

/// The values of --columns, for a command that reads these files.
ColumnRoles column_roles(const std::vector<std::string>& typed, const std::vector<std::string>& files);

void add_network_flags(CLI::App& app, NetworkFlags& flags);
/// The same without NETWORK, for a command that takes its files by a flag.
void add_reading_flags(CLI::App& app, NetworkFlags& flags);

/// A run's network, if its flags name one, and the reader of its seeds and sets.
class RunInputs {
 public:
  /// Reads the network and the maps, and says in one line how. `others` are the files that `sets` will read.
  RunInputs(const NetworkFlags& flags, const CommonFlags& common, Console& console,
            const std::vector<std::string>& others = {});
  RunInputs(const RunInputs&) = delete;

  /// Those of a file that are in the network.
  std::vector<SeedSet> seeds(const std::string& path, const SeedOptions& options = {}) const;
  /// One set of the names that were typed, all of which must be in the network.
  SeedSet typed_seeds(const std::vector<std::string>& names, const SeedOptions& options = {}) const;
  std::vector<NamedSet> references(const std::vector<std::string>& paths) const;

  ReadReport report;
  Network network;
  SetReader sets;

 private:
  void warn_of_shared_names(std::span<const SeedSet> seeds) const;
};

/// A record of the inputs, the reading options and the random seed, to which a command adds its own.
RunRecord run_record(std::string command, const NetworkFlags& flags, const CommonFlags& common);

}  // namespace stratawalk::cli
