// Seed lists and reference sets. They are small, so a file is held whole while its shape is told.
#include <fmt/format.h>

#include <unordered_map>
#include <utility>

#include "host/io/tables/tool_output.hpp"
#include "host/io/text/column_choice.hpp"
#include "host/io/text/column_values.hpp"
#include "host/io/text/name_table.hpp"
#include "stratawalk/sets.hpp"

namespace stratawalk {
namespace {

using namespace reading;

constexpr std::size_t kMostTitleRows = 10;

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find_first_of(separators));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    if (!trimmed(part).empty()) parts.emplace_back(trimmed(part));
  }
  return parts;
}

std::vector<std::size_t> columns_named(const SavedRow& row, std::initializer_list<std::string_view> names) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : names) {
    if (const std::optional<std::size_t> column = find_column(row.fields, name)) columns.push_back(*column);
  }
  return columns;
}

std::vector<std::size_t> member_columns(const SavedRow& row) {
  return columns_named(row, {"node", "member",  "orf",    "genesymbol", "symbol",    "hgncsymbol", "genename",
                             "gene", "protein", "geneid", "nodeid",     "proteinid", "actor",      "vertex",
                             "name", "id",      "seed",   "seeds",      "genes",     "nodes"});
}

std::vector<std::size_t> list_columns(const SavedRow& row) {
  return columns_named(row, {"subunitsgenename", "members", "subunits", "genes", "proteins", "nodes"});
}

std::vector<std::size_t> set_columns(const SavedRow& row) {
  return columns_named(
      row, {"complex", "complexname", "set",       "setname",   "geneset",     "gsname", "community",
            "cluster", "module",      "group",     "pathway",   "term",        "block",  "class",
            "label",   "membership",  "complexid", "clusterid", "communityid", "seed"});
}

void drop_repeated_members(std::vector<NamedSet>& sets) {
  NameTable names;
  std::vector<const NamedSet*> last_in;
  for (NamedSet& set : sets) {
    const std::vector<std::uint32_t> numbers = names.add_all(set.members);
    last_in.resize(names.size());
    std::size_t kept = 0;
    for (std::size_t at = 0; at < numbers.size(); ++at) {
      if (std::exchange(last_in.at(numbers[at]), &set) != &set) set.members[kept++].swap(set.members[at]);
    }
    set.members.resize(kept);
  }
}

/// `found` keeps only the broadest level of a nested scan's table, and `levels` keeps all.
enum class Role { sets, seeds, found, levels };

class SetReader {
 public:
  SetReader(TextInput& input, const Network* network) : input_(input), network_(network) {
    gmt_ = input_.has_extension(".gmt");
    const std::string_view head = input_.head().text();
    // Lines may hold one name or many, so any tab, or else any other separator, is the separator.
    dialect_ = {gmt_ || contains(head, "\t") ? '\t' : detect_separator(input_.head()), !gmt_, !gmt_};
    for (const char separator : {';', ','}) {
      const auto has_it = [&](const SavedRow& row) { return row.fields.size() > 1; };
      if (dialect_.separator == ' ' && !gmt_ && network_ == nullptr &&
          std::ranges::none_of(first_rows(input_.head(), {' '}, 1000), has_it) &&
          contains(head, {&separator, 1})) {
        dialect_.separator = separator;
      }
    }
    for (Chunk chunk; input_.next(chunk);) {
      for (Rows rows(chunk, dialect_); rows.next();) save(rows);
    }
    if (rows_.empty()) input_.fail("there are no names; list one a line");
  }

  std::vector<NamedSet> read(Role role) {
    role_ = role;
    if (gmt_ || looks_like_gmt()) {
      read_gmt();
    } else if (!read_long_table() && !read_pairs()) {
      if (role == Role::seeds) {
        read_seed_list();
      } else {
        read_one_a_line();
      }
    }
    if (sets_.empty()) input_.fail("there are no names, only a header; list one a line");
    drop_repeated_members(sets_);
    return std::move(sets_);
  }

 private:
  bool is_found() const { return role_ == Role::found || role_ == Role::levels; }

  bool is_node(std::string_view name) const {
    return network_ != nullptr && network_->find_node(without_formula_guard(name));
  }

  // A whole line that names a node is one name, whatever separators it holds.
  void save(const Rows& rows) {
    SavedRow& row = rows_.emplace_back(SavedRow{rows.line(), {rows.fields().begin(), rows.fields().end()}});
    const std::string_view whole = trimmed(rows.text());
    if (row.fields.size() > 1 && is_node(whole)) row.fields = {std::string(whole)};
    // GMT has no quoting, but R's write.table quotes every field.
    const auto is_quoted = [](const std::string& field) {
      return field.empty() || field == "NA" ||
             (field.size() > 1 && field.starts_with('"') && field.ends_with('"'));
    };
    if (!gmt_ || !whole.starts_with('"') || !std::ranges::all_of(row.fields, is_quoted)) return;
    for (std::string& field : row.fields)
      field = field.starts_with('"') ? field.substr(1, field.size() - 2) : "";
  }

  std::size_t nodes_in(std::size_t column) const {
    return std::ranges::count_if(rows_, [&](const SavedRow& row) { return is_node(row.at(column)); });
  }

  std::size_t best_of(const std::vector<std::size_t>& columns) const {
    return std::ranges::max(columns, {}, [&](std::size_t column) { return nodes_in(column); });
  }

  void add(std::string_view set, std::string_view member, std::uint64_t line) {
    if (member.empty()) return;
    for (const std::string_view name : {member, set}) {
      if (const char* problem = name_problem(name))
        input_.fail(line, fmt::format("the name {} {}", shown(name), problem));
    }
    const auto entry = position_.try_emplace(std::string(without_formula_guard(set)), sets_.size());
    if (entry.second) sets_.push_back({entry.first->first, {}});
    sets_[entry.first->second].members.emplace_back(gmt_ ? member : without_formula_guard(member));
  }

  // The second field is a description where it is an address, a placeholder or a phrase.
  bool looks_like_gmt() const {
    return dialect_.separator == '\t' && std::ranges::all_of(rows_, [&](const SavedRow& row) {
             const std::string_view text = row.at(1);
             const bool phrase =
                 (contains(text, " ") || contains(text, "=")) && !contains(row.at(2), " ") && !is_node(text);
             return row.fields.size() > 2 && !is_node(text) &&
                    (text.starts_with("http") || text == "na" || is_missing(text) || phrase ||
                     (is_node(row.at(2)) && !is_node(row.at(0))));
           });
  }

  // Two lines of one name stay two sets.
  void read_gmt() {
    for (const SavedRow& row : rows_) {
      if (row.fields.size() == 1 && row.fields[0].starts_with('#')) continue;
      if (row.fields.size() == 1 && contains(row.fields[0], " ") && rows_.size() == 1) refuse_gmt(row);
      position_.clear();
      for (std::size_t i = 2; i < row.fields.size(); ++i) add(row.fields[0], row.fields[i], row.line);
    }
    if (sets_.empty()) refuse_gmt(rows_[0]);
  }

  [[noreturn]] void refuse_gmt(const SavedRow& row) const {
    input_.fail(row.line,
                "a GMT line has a name, a description and members, separated by tabs; add what is "
                "missing, or rename a plain list to end in .txt");
  }

  bool read_long_table() {
    for (std::size_t top = 0; top < std::min(rows_.size(), kMostTitleRows); ++top) {
      const SavedRow& header = rows_[top];
      std::vector<std::size_t> sets = set_columns(header);
      const std::vector<std::size_t> lists = list_columns(header);
      if (sets.empty() && !lists.empty()) sets = columns_named(header, {"name", "id"});
      std::vector<std::size_t> members = lists.empty() ? member_columns(header) : lists;
      if (!sets.empty()) std::erase(members, sets[0]);
      if (sets.empty() || members.empty() || is_node(header.at(members[0]))) continue;
      const std::size_t member = best_of(members);
      // R's write.table puts no heading over its row names.
      const bool shifted = dialect_.separator != ',' &&
                           rows_.back().fields.size() == header.fields.size() + 1 &&
                           parse_count(rows_.back().at(0));
      // A nested scan's levels are communities of their own, named as in its other formats.
      const std::vector<std::size_t> levels = columns_named(header, {"level"});
      const bool nested = is_found() && header.at(sets[0]) == "seed" && !levels.empty();
      for (const SavedRow& row : std::span(rows_).subspan(top + 1)) {
        std::string set(row.at(sets[0] + (shifted ? 1 : 0)));
        const std::string_view level = nested ? row.at(levels[0] + (shifted ? 1 : 0)) : "";
        if (nested && role_ == Role::levels) set.append("/").append(level);
        if (nested && role_ == Role::found && level != "1") continue;
        const std::string_view cell = row.at(member + (shifted ? 1 : 0));
        if (is_missing(set) && !is_node(set) && header.at(sets[0]) != "seed") continue;
        if (lists.empty()) add(set, cell, row.line);
        if (lists.empty()) continue;
        for (const std::string& name : split(cell, contains(cell, ";") ? ";" : ",| "))
          add(set, name, row.line);
      }
      return true;
    }
    return false;
  }

  // `node label` or `label node`: labels recur and are not nodes, which sets of two cannot say of a column.
  bool read_pairs() {
    if (!std::ranges::all_of(rows_, [](const SavedRow& row) { return row.fields.size() == 2; })) return false;
    const ColumnValues left(rows_, 0);
    const ColumnValues right(rows_, 1);
    const std::size_t known_left = nodes_in(0);
    const std::size_t known_right = nodes_in(1);
    const bool by_network = std::min(known_left, known_right) == 0 && known_left != known_right;
    const bool label_first = by_network ? known_left == 0 : left.distinct.size() < right.distinct.size();
    const ColumnValues& labels = label_first ? left : right;
    const ColumnValues& nodes = label_first ? right : left;
    const bool partition = nodes.all_distinct() && 2 * labels.distinct.size() <= rows_.size();
    const bool both_nodes = !by_network && known_left > 0 && !labels.numeric();
    if (labels.all_distinct() || labels.fractions > 0 || both_nodes ||
        (!partition && left.shared_with(right) > 0))
      return false;

    const std::size_t label = label_first ? 0 : 1;
    const auto is_headed = [&](const ColumnValues& values, std::size_t column) {
      return values.words == 1 && values.whole > 1 && !looks_numeric(rows_[0].at(column));
    };
    const bool header = !is_node(rows_[0].at(1 - label)) &&
                        (is_headed(left, 0) || is_headed(right, 1) ||
                         (!member_columns(rows_[0]).empty() && rows_[0].at(label) != rows_[1].at(label)));
    for (const SavedRow& row : std::span(rows_).subspan(header ? 1 : 0))
      add(row.at(label), row.at(1 - label), row.line);
    return true;
  }

  void read_one_a_line() {
    for (const SavedRow& row : rows_) {
      const std::string name =
          is_found() ? fmt::format("line {}", row.line) : std::to_string(sets_.size() + 1);
      for (const std::string& member : row.fields) add(name, member, row.line);
    }
  }

  // A table, such as a differential expression's results, has its names in one column.
  std::optional<std::size_t> seed_column() const {
    const std::size_t width = usual_width(rows_);
    const auto fits = [&](const SavedRow& row) { return row.fields.size() == width; };
    if (width == 1 || rows_.size() < 2 ||
        2 * static_cast<std::size_t>(std::ranges::count_if(rows_, fits)) < rows_.size()) {
      return std::nullopt;
    }
    std::vector<std::size_t> columns;
    const bool row_numbers = ColumnValues(std::span(rows_).subspan(1), 0).only_whole() &&
                             rows_[1].at(0) == "1" &&
                             (rows_[0].at(0).empty() || rows_[0].fields.size() < width);
    for (std::size_t column = row_numbers ? 1 : 0; column < width; ++column) {
      if (nodes_in(column) > 0) columns.push_back(column);
    }
    const bool header =
        std::ranges::none_of(rows_[0].fields, [&](const std::string& name) { return is_node(name); });
    if (columns.empty() || (columns.size() > 1 && !header)) return std::nullopt;
    const std::vector<std::size_t> named = member_columns(rows_[0]);
    if (header && !named.empty() && rows_[0].fields.size() == width && nodes_in(best_of(named)) > 0)
      return best_of(named);
    return columns.size() == 1 ? std::optional(columns[0]) : std::nullopt;
  }

  void read_seed_list() {
    const std::optional<std::size_t> column = seed_column();
    const auto has_node = [&](const SavedRow& row) {
      return std::ranges::any_of(row.fields, [&](const std::string& name) { return is_node(name); });
    };
    const bool heads_numbers = column && std::ranges::none_of(rows_[0].fields, looks_numeric) &&
                               std::ranges::any_of(rows_[1].fields, looks_numeric);
    const bool named =
        !member_columns(rows_[0]).empty() || is_one_of(rows_[0].fields.back(), {"x", "V1"});  // As by R.
    if (!has_node(rows_[0]) && (heads_numbers || named)) rows_.erase(rows_.begin());
    for (SavedRow& row : rows_) {
      if (column) {
        row.fields = {std::string(row.at(*column))};
      } else if (!has_node(row)) {
        resplit(row);
      }
    }
    const auto several =
        std::ranges::count_if(rows_, [](const SavedRow& row) { return row.fields.size() > 1; });
    if (rows_.size() > 1 && 2 * static_cast<std::size_t>(several) >= rows_.size() &&
        dialect_.separator != ',')
      return read_one_a_line();
    for (const SavedRow& row : rows_) {
      for (const std::string& name : row.fields) add(name, name, row.line);
    }
  }

  // A row with no known name may be a list with another separator, or one unknown name with spaces.
  void resplit(SavedRow& row) const {
    std::string whole;
    for (const std::string& field : row.fields) whole.append(whole.empty() ? 0 : 1, ' ').append(field);
    std::vector<std::string> parts = split(whole, ",; ");
    if (std::ranges::any_of(parts, [&](const std::string& name) { return is_node(name); })) {
      row.fields = std::move(parts);
    } else if (dialect_.separator == ' ' && rows_.size() > 1) {
      row.fields = {whole};
    }
  }

  TextInput& input_;
  Role role_ = Role::sets;
  const Network* network_;
  bool gmt_ = false;
  Dialect dialect_;
  std::vector<SavedRow> rows_;
  std::vector<NamedSet> sets_;
  std::unordered_map<std::string, std::size_t> position_;
};

}  // namespace

std::vector<NamedSet> read_sets(const std::string& path) {
  TextInput input(path);
  return SetReader(input, nullptr).read(Role::sets);
}

std::vector<NamedSet> read_sets(const std::string& path, const Network& network) {
  TextInput input(path);
  return SetReader(input, &network).read(Role::sets);
}

static std::vector<NamedSet> read_output(const std::string& path, const Network* network, Role role) {
  TextInput input(path);
  if (std::optional<std::vector<NamedSet>> sets = read_tool_output(input)) return std::move(*sets);
  return SetReader(input, network).read(role);
}

std::vector<NamedSet> read_found(const std::string& path, const Network* network) {
  return read_output(path, network, Role::found);
}

std::vector<NamedSet> reading::read_every_level(const std::string& path, const Network* network) {
  return read_output(path, network, Role::levels);
}

std::vector<NamedSet> read_seeds(const std::string& path, const Network& network) {
  TextInput input(path);
  return SetReader(input, &network).read(Role::seeds);
}

}  // namespace stratawalk
