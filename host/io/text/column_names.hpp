// The usual headings of columns. Each list is for `matches`, on plain words, and has the likeliest first.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stratawalk::reading {

using Header = std::span<const std::string>;
using Columns = std::vector<std::size_t>;
using ColumnPair = std::pair<std::size_t, std::size_t>;

inline constexpr const char* kWeightHeadings =
    "weight|weights|edgeweight|combinedscore|stringdbscore|score|confidence|confidencescore|correlation|cor|"
    "corr|pcc|rho|similarity|strength|probability|importance|value|count|frequency|freq";
inline constexpr const char* kLayerHeadings =
    "layer|layers|layername|layerid|network|interactiontype|edgetype|interaction|relation|relationship|type|"
    "tissue";
inline constexpr const char* kAliasHeadings = "prev*symbol*|alias*symbol*|*synonym|*synonyms|alias|aliases";
/// What R and pandas write where a column has no name.
inline constexpr const char* kMadeUpHeadings = "|x|[0-9]|[vx][0-9]|col[0-9]|column[0-9]|unnamed[0-9]";

/// The headings as they are compared.
std::vector<std::string> plain_words(Header header);
/// The columns whose headings fit `patterns`, in the order of those. A number stands for that column.
Columns find_headings(Header header, std::string_view patterns);

/// The two columns whose headings say that they hold an edge's ends, such as `from` and `to`, or `Gene A` and
/// `Gene B`. With `any_twins`, what they share need not be a word for nodes.
std::optional<ColumnPair> node_columns(Header header, bool any_twins = false);
/// Whether the headings say that the nodes of one column act on those of the other.
bool implies_direction(Header header, std::size_t source, std::size_t target);
/// Whether a heading has only words for nodes, as `Target gene` does.
bool names_nodes(std::string_view heading);

bool names_identifiers(std::string_view heading);
bool names_positions(std::string_view heading);
/// A result of a test, or a summary of other columns.
bool names_statistic(std::string_view heading);
/// Any of those three, or a note or a flag: nothing that weighs or groups the rows.
bool is_annotation(std::string_view heading);

}  // namespace stratawalk::reading
