// JSON: the run's record, the facts about the whole, and then an object on a line of its own for each row.
#include "host/io/write/layout.hpp"

namespace stratawalk {
namespace {

void append_member(std::string& out, const Column& column, std::size_t row) {
  out.append("\"").append(column.name).append("\":");
  append_cell(out, column, row, Format::json);
}

/// Leaves the object open.
void open_object(std::string& out, const ShownTable::Columns& columns, std::size_t row) {
  for (const Column* column : columns) append_member(out += column == columns[0] ? '{' : ',', *column, row);
}

/// Rows [first, last) as a list of objects, or with `bare`, of their only values.
void append_list(std::string& out, const ShownTable::Columns& columns, std::size_t first, std::size_t last,
                 bool bare) {
  out += '[';
  for (std::size_t row = first; row < last; ++row) {
    if (row > first) out += ',';
    if (bare) {
      append_cell(out, *columns[0], row, Format::json);
    } else {
      open_object(out, columns, row);
      out += '}';
    }
  }
  out += ']';
}

std::string heading(const ShownTable& shown, const RunRecord& record) {
  const ResultTable& table = shown.table;
  std::string out = '{' + json_members(record);
  for (const Column& fact : table.about.columns) append_member(out += ",\n", fact, 0);
  for (const auto& [name, annex] : table.annexes)
    append_list(out += ",\n\"" + name + "\":", columns_in(annex, Format::json), 0, annex.rows(), false);
  if (table.name.empty()) return out;
  return out + (table.about.columns.empty() ? ",\"" : ",\n\"") + table.name + "\":[";
}

void object_of_row(std::string& out, const ShownTable& shown, std::size_t row, Written& before) {
  const ResultTable& table = shown.table;
  if (table.name.empty()) return;
  open_object(out += before.rows == 0 ? "\n" : ",\n", shown.columns, row);
  if (table.has_sets()) {
    append_list(out += ",\"members\":", shown.member_columns, table.first_member[row],
                table.first_member[row + 1], shown.member_columns.size() == 1);
  }
  out += '}';
}

std::string ending(const ShownTable& shown) {
  return shown.table.name.empty() ? "}\n" : "\n]}\n";
}

}  // namespace

const Layout kJson{heading, object_of_row, ending};

}  // namespace stratawalk
