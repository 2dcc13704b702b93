// The NETWORK... argument and the flags that say how to read it.
#pragma once

#include <string>
#include <vector>

#include "console.hpp"
#include "flags.hpp"
#include "stratawalk/read.hpp"

namespace stratawalk::cli {

struct NetworkFlags {
  std::vector<std::string> paths;

  /// Every file that is read.
  std::vector<std::string> inputs() const;
};

void add_network_flags(CLI::App& app, NetworkFlags& flags);

/// Reads the network, and says in one line how.
Network load_network(const NetworkFlags& flags, const CommonFlags& common, Console& console);

/// A record of the inputs, the reading options and the random seed, to which a command adds its own.
RunRecord run_record(std::string command, const NetworkFlags& flags, const CommonFlags& common);

}  // namespace stratawalk::cli
