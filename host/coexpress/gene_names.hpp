#pragma once

#include <string>
#include <vector>

#include "stratawalk/coexpress.hpp"

namespace stratawalk::coexpression {

/// Gives genes the names that other layers use: without Ensembl's versions, and through the maps.
/// Notes what changed in `result`.
void rename_genes(std::vector<std::string>& names, const CoexpressOptions& options, CoexpressResult& result);

}  // namespace stratawalk::coexpression
