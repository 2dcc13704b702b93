// TSV and CSV, where a set has a line for each member; and GMT, where it has one line.
#include <utility>

#include "host/io/write/layout.hpp"

namespace stratawalk {
namespace {

char separator_of(Format format) {
  return format == Format::csv ? ',' : '\t';
}

std::string delimited_heading(const ShownTable& shown, const RunRecord&) {
  ShownTable::Columns all = shown.columns;
  all.insert(all.begin() + 1, shown.member_columns.begin(), shown.member_columns.end());
  std::string out;
  for (const Column* column : all) (out += column->name) += separator_of(shown.format);
  out.back() = '\n';
  return out;
}

void append_fields(std::string& out, std::span<const Column* const> columns, std::size_t row, Format format) {
  for (const Column* column : columns) append_cell(out += separator_of(format), *column, row, format);
}

void delimited_row(std::string& out, const ShownTable& shown, std::size_t row, Written&) {
  const auto others = std::span(shown.columns).subspan(1);
  if (!shown.table.has_sets()) {
    append_cell(out, *shown.columns[0], row, shown.format);
    append_fields(out, others, row, shown.format);
    out += '\n';
    return;
  }
  std::string name, rest;
  append_cell(name, *shown.columns[0], row, shown.format);
  append_fields(rest, others, row, shown.format);
  for (std::size_t member = shown.table.first_member[row]; member < shown.table.first_member[row + 1];
       ++member) {
    append_fields(out += name, shown.member_columns, member, shown.format);
    (out += rest) += '\n';
  }
}

void gmt_row(std::string& out, const ShownTable& shown, std::size_t row, Written&) {
  append_cell(out, *shown.columns[0], row, Format::gmt);
  char before = '\t';
  for (const Column* column : std::span(shown.columns).subspan(1)) {
    out.append(1, std::exchange(before, shown.table.description_separator)).append(column->name).append("=");
    append_cell(out, *column, row, Format::gmt);
  }
  for (std::size_t member = shown.table.first_member[row]; member < shown.table.first_member[row + 1];
       ++member)
    append_cell(out += '\t', *shown.member_columns[0], member, Format::gmt);
  out += '\n';
}

constexpr auto kNothing = [](const auto&...) { return std::string(); };

}  // namespace

const Layout kDelimited{delimited_heading, delimited_row, kNothing};
const Layout kGmt{kNothing, gmt_row, kNothing};

}  // namespace stratawalk
