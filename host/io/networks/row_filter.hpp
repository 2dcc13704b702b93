// --where, on a table's rows.
#pragma once

#include <string>
#include <vector>

#include "host/io/networks/file_reading.hpp"
#include "host/io/text/rows.hpp"

namespace stratawalk::reading {

class TableFilter {
 public:
  /// Takes the file's filters whose columns this table has, and records which those are.
  /// With `mitab`, a cell such as `taxid:9606(human)` also matches each of its parts.
  TableFilter(FileReading& file, std::span<const std::string> header, std::size_t width, bool mitab);

  bool keeps(Fields fields) const { return conditions_.empty() || passes(fields); }

 private:
  struct Condition {
    std::size_t column;
    std::vector<std::string> values;
  };
  bool passes(Fields fields) const;

  std::vector<Condition> conditions_;
  bool mitab_;
};

}  // namespace stratawalk::reading
