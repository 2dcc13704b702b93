#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Numbers the nodes of all files as one, after any maps, and returns their names.
/// Refuses files that share no node.
std::vector<std::string> join_nodes(std::vector<FileEdges>& files, const ReadOptions& options,
                                    ReadResult& result);

}  // namespace stratawalk::reading
