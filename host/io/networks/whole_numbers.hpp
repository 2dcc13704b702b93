// A column of whole numbers without a telling name may hold weights or layers. The whole file decides.
#pragma once

#include "host/io/networks/file_reading.hpp"
#include "host/io/networks/table_layout.hpp"

namespace stratawalk::reading {

/// Gives the layout's open column its role, in `layout` and in the closed file, or refuses the file.
void settle_whole_numbers(FileReading& file, const TableHead& head, TableLayout& layout);

}  // namespace stratawalk::reading
