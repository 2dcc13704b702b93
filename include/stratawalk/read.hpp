// Files in users' formats, to one network.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "stratawalk/network.hpp"

namespace stratawalk {

struct ReadOptions {
  int threads = 0;  ///< 0: every core.
};

struct ReadReport {};

struct ReadResult {
  Network network;
  ReadReport report;
};

/// Reads each file as a layer named after it, unless it names layers itself. `-` is standard input.
ReadResult read_network(const std::vector<std::string>& paths, const ReadOptions& options = {});

}  // namespace stratawalk
