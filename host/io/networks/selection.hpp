// The user's choice of files' settings, layers and edges, and the checks that it has done what was meant.
#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Refuses a setting for a file that is not among `paths`.
std::vector<FileSettings> settings_of(const std::vector<std::string>& paths, const ReadOptions& options);

/// Gives each file's own layer its name, keeps the chosen layers, and refuses a filter that matches no
/// column or leaves nothing.
void select_layers(std::vector<FileEdges>& files, const std::vector<FileSettings>& settings,
                   const ReadOptions& options);

}  // namespace stratawalk::reading
