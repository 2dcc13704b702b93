// muxViz and its data sets keep the names of nodes and layers in files beside the edges.
#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

bool is_named_as_muxviz(const std::string& path);

/// Replaces the numbers in a closed file by their names, where the files with those exist.
void apply_muxviz_names(FileReading& file);

}  // namespace stratawalk::reading
