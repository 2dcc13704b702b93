// The user's choice of files' settings, layers and edges, and the checks that it has done what was meant.
#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"

namespace stratawalk::reading {

/// Whether `name` is the layer's, or its file's.
bool names_layer(const std::string& name, const FileEdges& file, const LayerEdges& layer);
/// Refuses a name, given for `option`, that is no layer's and no file's.
void require_layer(const std::string& name, const std::vector<FileEdges>& files, std::string_view option);

/// Refuses a setting for a file that is not among `paths`.
std::vector<FileSettings> settings_of(const std::vector<std::string>& paths, const ReadOptions& options);

/// Gives each file's own layer its name, keeps the chosen layers, and refuses a filter that matches no
/// column or leaves nothing.
void select_layers(std::vector<FileEdges>& files, const std::vector<FileSettings>& settings,
                   const ReadOptions& options);

}  // namespace stratawalk::reading
