#pragma once

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Makes a node of each name in each type that has it, once the files' nodes are joined, and renumbers
/// `names` and the edges. Without `given` types it does nothing.
NodeTypes give_types(std::vector<FileEdges>& files, const std::vector<LayerTypes>& given,
                     std::vector<std::string>& names);

/// Adds the types to a report that has its layers' counts, or advice if the network seems to need some.
void report_types(const Network& network, ReadReport& report);

}  // namespace stratawalk::reading
