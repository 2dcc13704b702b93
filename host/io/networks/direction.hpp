#pragma once

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Marks the layers that the options make directed, and turns their edges round if asked. Each file's report
/// says whether it has a direction that is not used.
void direct_layers(std::vector<FileEdges>& files, const ReadOptions& options);

}  // namespace stratawalk::reading
