#pragma once

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Selects layers, joins nodes and builds the network, once each file has been read to its own edges.
ReadResult build_network(std::vector<FileEdges> files, const std::vector<FileSettings>& settings,
                         const ReadOptions& options);

}  // namespace stratawalk::reading
