// A MultiXrank configuration, with the defaults that need no file filled in.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stratawalk::multixrank {

struct EdgeFile {
  std::string key;  ///< The path as the configuration has it, which names the layer in results.
  std::filesystem::path path;
  bool directed = false, weighted = false;
};

struct MultiplexConfig {
  std::string name;
  std::vector<EdgeFile> layers;
  double delta;             ///< The coupling of a node's copies.
  std::vector<double> tau;  ///< Each layer's share of the restarts.
};

struct BipartiteConfig {
  EdgeFile file;
  std::size_t source, target;  ///< Multiplexes.
};

struct Config {
  std::filesystem::path path;
  std::optional<std::filesystem::path> seeds;
  double restart;
  bool keeps_loops;  ///< Loops are never walked, so this keeps only their nodes.
  std::vector<MultiplexConfig> multiplexes;
  std::vector<BipartiteConfig> bipartites;
  std::vector<double> eta;  ///< Each multiplex's share of the restarts. Empty unless it is given.
  std::vector<std::vector<double>> lamb;  ///< `lamb[b][a]` is the chance of a jump from a to b.
  std::vector<std::string> warnings;

  /// Every file of the job.
  std::vector<std::string> inputs() const;
};

/// `wdir` is as in MultixrankJob.
Config read_config(const std::filesystem::path& path, const std::filesystem::path& wdir);

}  // namespace stratawalk::multixrank
