// Every result as typed columns. One writer for each format serves all commands, and Python views the same
// memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "stratawalk/network.hpp"
#include "stratawalk/output.hpp"

namespace stratawalk {

using Words = std::vector<std::string>;

/// Texts as positions in a list of words, so that a name is held once however many rows have it.
struct Texts {
  static constexpr std::int32_t kMissing = -1;
  std::shared_ptr<const Words> words;
  std::vector<std::int32_t> positions;

  /// No rows yet, over words that must outlive it, such as a network's names.
  static Texts among(const Words& words) { return {{std::shared_ptr<void>(), &words}, {}}; }
  std::size_t size() const { return positions.size(); }
  const std::string* at(std::size_t row) const {
    return positions[row] == kMissing ? nullptr : &(*words)[positions[row]];
  }
};

/// A list of texts in each row.
struct TextLists {
  Texts items;
  std::vector<std::size_t> first_item{0};  ///< Row i has items [first_item[i], first_item[i + 1]).
  std::vector<bool> is_missing = {};       ///< Empty if no row is.
  std::string separator = ", ";            ///< Between items, in formats that have no lists.

  std::size_t size() const { return first_item.size() - 1; }
  bool lacks(std::size_t row) const { return !is_missing.empty() && is_missing[row]; }
};

struct Column {
  using Flags = std::vector<std::uint8_t>;
  using Integers = std::vector<std::int64_t>;
  using Floats = std::vector<float>;    ///< Written in the fewest digits that give them back.
  using Doubles = std::vector<double>;  ///< Written to six digits. NaN stands for a missing value.
  using Values = std::variant<Flags, Integers, Floats, Doubles, Texts, TextLists>;
  /// Appends a row's number.
  using Print = std::function<void(std::string& text, std::size_t row, Format format)>;

  std::string name;
  Values values;
  std::vector<Format> left_out_of = {};  ///< TSV stands for CSV too, and JSON for CX2.
  Print print = {};                      ///< For numbers that need other digits.

  std::size_t size() const;
  bool is_in(Format format) const;
  Column& except_in(std::initializer_list<Format> formats);
  Column& only_in(std::initializer_list<Format> formats);
};

struct Table {
  std::vector<Column> columns;

  std::size_t rows() const { return columns.empty() ? 0 : columns[0].size(); }

  /// What these return lasts until the next is called.
  Column& add(std::string name, Column::Values values);
  /// Adds the column of `value_of(item)`: a bool, a number, a text or Words. Any but a bool, an integer or a
  /// float may be optional.
  template <class Items, class ValueOf>
  Column& add(std::string name, const Items& items, const ValueOf& value_of);
  /// Adds the column `node`, and `type` if the network has types. The network must outlive the table.
  void add_nodes(const Network& network, std::vector<std::int32_t> nodes);
  /// Adds to a table of one row.
  template <class Value>
  Column& add_one(std::string name, const Value& value) {
    return add(std::move(name), std::span(&value, 1), std::identity());
  }
};

/// A command's result, or a batch of it.
struct ResultTable {
  std::string name;  ///< The rows' key in JSON. Empty where `about` says all that they do.
  /// Where rows are sets of nodes, the first column that a format has names them.
  Table rows = {};
  Table about = {};  ///< One row of facts about the whole, which only JSON has.
  std::vector<std::pair<std::string, Table>> annexes = {};  ///< Further tables, which only JSON has.

  /// Empty unless rows are sets. Its first column is then the members' names, and it has a row for each.
  Table members = {};
  std::vector<std::size_t> first_member{0};  ///< Set i has members [first_member[i], first_member[i + 1]).
  const Network* network = nullptr;          ///< Whose nodes the members are. GraphML needs it.
  /// Whether CX2 shows the sets as a tree, by their `parents`. It must then be one batch, with parents first.
  bool is_hierarchy = false;
  std::vector<std::optional<std::size_t>> parents = {};
  char description_separator = ';';  ///< Between the fields of a description in GMT.

  bool has_sets() const { return !members.columns.empty(); }
  /// Makes the rows sets, of the nodes `members_of(set)`.
  template <class Sets, class MembersOf, class NodeOf = std::identity>
  void add_members(const Network& of, const Sets& sets, const MembersOf& members_of,
                   const NodeOf& node_of = {});
};

/// Streams the batches of a result to a file. The caller commits that after `finish`.
class TableWriter {
 public:
  /// `first` gives the heading, and may have no rows. Throws InputError for a format that cannot hold it.
  TableWriter(OutputFile& file, Format format, const ResultTable& first, const RunRecord& record = {},
              int threads = 0);
  ~TableWriter();

  /// A batch with the columns of the first.
  void add(const ResultTable& batch);
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void write_table(OutputFile& file, Format format, const ResultTable& table, const RunRecord& record = {},
                 int threads = 0);

Texts texts_of(std::vector<std::optional<std::string>> texts);
TextLists text_lists_of(std::vector<std::optional<Words>> lists);

template <class Items, class ValueOf>
Column& Table::add(std::string name, const Items& items, const ValueOf& value_of) {
  using Value = std::remove_cvref_t<decltype(std::invoke(value_of, *std::begin(items)))>;
  const auto collect = [&](auto values, const auto& convert) {
    values.reserve(std::size(items));
    for (const auto& item : items) values.emplace_back(convert(std::invoke(value_of, item)));
    return values;
  };
  if constexpr (std::is_same_v<Value, bool>) {
    return add(std::move(name), collect(Column::Flags(), std::identity()));
  } else if constexpr (std::is_integral_v<Value>) {
    return add(std::move(name), collect(Column::Integers(), std::identity()));
  } else if constexpr (std::is_same_v<Value, float>) {
    return add(std::move(name), collect(Column::Floats(), std::identity()));
  } else if constexpr (std::is_convertible_v<Value, std::optional<double>>) {
    const auto or_nan = [](std::optional<double> value) { return value.value_or(NAN); };
    return add(std::move(name), collect(Column::Doubles(), or_nan));
  } else if constexpr (std::is_convertible_v<Value, std::optional<Words>>) {
    return add(std::move(name), text_lists_of(collect(std::vector<std::optional<Words>>(), std::identity())));
  } else {
    return add(std::move(name),
               texts_of(collect(std::vector<std::optional<std::string>>(), std::identity())));
  }
}

template <class Sets, class MembersOf, class NodeOf>
void ResultTable::add_members(const Network& of, const Sets& sets, const MembersOf& members_of,
                              const NodeOf& node_of) {
  network = &of;
  std::vector<std::int32_t> nodes;
  for (const auto& set : sets) {
    for (const auto& member : std::invoke(members_of, set))
      nodes.push_back(static_cast<std::int32_t>(std::invoke(node_of, member)));
    first_member.push_back(nodes.size());
  }
  members.add_nodes(of, std::move(nodes));
}

}  // namespace stratawalk
