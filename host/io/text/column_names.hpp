// The usual names of an edge table's columns.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace stratawalk::reading {

using Header = std::span<const std::string>;
using ColumnPair = std::pair<std::size_t, std::size_t>;

/// The two columns whose names say that they hold an edge's ends.
std::optional<ColumnPair> node_columns(Header header);
/// The first two columns named alike but for a final 1 and 2, or A and B.
std::optional<ColumnPair> twin_columns(Header header);
std::optional<std::size_t> weight_column(Header header);
std::optional<std::size_t> layer_column(Header header);
/// A column that is known to hold neither weights nor layers, such as a note or a p-value.
bool is_annotation(std::string_view name);

}  // namespace stratawalk::reading
