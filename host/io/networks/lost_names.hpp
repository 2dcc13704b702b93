// A failed lookup, or a spreadsheet, gives many genes one name, and so makes a hub of unrelated edges.
#pragma once

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Refuses or drops such nodes, as each file's settings say. The files' edges are among `names`.
void settle_lost_names(std::vector<FileEdges>& files, const std::vector<FileSettings>& settings,
                       const std::vector<std::string>& names);

}  // namespace stratawalk::reading
