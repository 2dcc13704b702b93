#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Names each node of a closed file by its label, where it has one. Distinct nodes stay distinct: those
/// that share a label become `label (id)`.
void apply_labels(FileReading& file, std::vector<std::string> labels);

/// Stores the label of `node` for `apply_labels`, refusing one that cannot be a name.
void set_label(const FileReading& file, std::vector<std::string>& labels, NodeId node, std::string_view label,
               std::uint64_t line);

}  // namespace stratawalk::reading
