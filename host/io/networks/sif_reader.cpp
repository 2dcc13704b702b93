// Cytoscape's simple interaction format: `node type node...`, or a node alone. The type is the layer.
#include "host/io/networks/formats.hpp"

namespace stratawalk::reading {

bool is_sif(const TableHead& head) {
  if (head.data.empty()) return false;
  // By the letter of SIF, a last column of numbers has nodes. Among names, it has weights.
  const ColumnValues last(head.data, head.width - 1);
  if (head.width > 2 && last.only_numbers() &&
      (last.fractions > 0 || ColumnValues(head.data, 0).only_words()) && last.size() == head.data.size())
    return false;
  // SIF has no header, but Pathway Commons and some scripts write one.
  if (head.input.has_extension(".sif"))
    return !node_columns(head.header.fields) || head.header.at(0).size() <= 2;
  if (head.has_header()) return false;
  const auto has_usual_type = [](const SavedRow& row) {
    return row.fields.size() == 1 ||
           (row.fields.size() > 2 && is_one_of(row.at(1), {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp",
                                                           "interacts", "interacts with", "interacts-with"}));
  };
  return head.width > 2 && std::ranges::all_of(head.data, has_usual_type) &&
         ColumnValues(head.data, 1).shared_with(ColumnValues(head.data, 0)) == 0;
}

void read_sif(FileReading& file) {
  // By the format's rule, names may hold spaces only in a file that has tabs.
  const Syntax syntax{contains(file.input.head().text(), "\t") ? '\t' : ' ', false};
  parse_in_parallel(file, [&](const Chunk& chunk, EdgeSink& sink) {
    for (Rows rows(chunk, syntax); rows.next();) {
      const Fields fields = rows.fields();
      if (fields.size() == 1) file.add_node(fields[0], rows.line());
      if (fields.size() == 2) {
        file.input.fail(rows.line(),
                        "a SIF line has a node, an interaction type and more nodes, but this has two fields; "
                        "for a plain edge list, use ‹input_format› table");
      }
      for (std::size_t i = 2; i < fields.size(); ++i) {
        if (!fields[i].empty()) sink.add({fields[0], fields[i], std::nullopt, fields[1]}, rows.line());
      }
    }
    sink.flush();
  });
  file.close();
  file.result.report.format = "SIF";
  file.note("layers from the interaction types");
}

}  // namespace stratawalk::reading
