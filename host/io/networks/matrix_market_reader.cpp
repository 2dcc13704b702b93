// Matrix Market, in its coordinate and array forms. Nodes are named by their numbers.
#include <fmt/format.h>

#include <atomic>

#include "host/io/networks/formats.hpp"

namespace stratawalk::reading {
namespace {

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(FileReading& file) : file_(file) {
    read_banner();
    read_size();
  }

  void read() {
    const std::uint64_t found = coordinate_ ? read_coordinates() : read_array();
    if (found != entries_) {
      file_.input.fail(size_line_, fmt::format("this line promises {} entries, but {} follow; download the "
                                               "file again, or correct the count",
                                               entries_, found));
    }
    file_.add_numbered_nodes(size_);
    file_.close();
    file_.result.report.format = "Matrix Market";
  }

 private:
  void read_banner() {
    const std::vector<SavedRow> rows = first_rows(file_.input.head(), {' ', false, false}, 1);
    const auto word = [&](std::size_t i) { return rows.empty() ? "" : lowered(rows[0].at(i)); };
    coordinate_ = word(2) == "coordinate";
    pattern_ = word(3) == "pattern";
    symmetry_ = word(4);
    if (word(1) != "matrix" || (!coordinate_ && (word(2) != "array" || pattern_)) ||
        !is_one_of(word(3), {"real", "double", "integer", "pattern"}) ||
        !is_one_of(symmetry_, {"general", "symmetric", "skew-symmetric"})) {
      file_.input.fail(1,
                       "a network needs a real, integer or pattern matrix; the line should be like "
                       "\"%%MatrixMarket matrix coordinate real symmetric\"");
    }
    file_.result.report.directed = symmetry_ != "symmetric";
    file_.result.has_undirected_edges = symmetry_ == "symmetric";
  }

  void read_size() {
    const std::vector<SavedRow> rows = first_rows(file_.input.head(), {' '}, 1);
    if (rows.empty()) file_.input.fail("the line with the matrix's size is missing; download the file again");
    size_line_ = rows[0].line;
    size_ = file_.declared_count(rows[0].at(0), kMostNodes, "rows", size_line_);
    if (file_.declared_count(rows[0].at(1), kMostNodes, "columns", size_line_) != size_) {
      file_.input.fail(size_line_, "the matrix is not square; a network has the same nodes down and across");
    }
    if (coordinate_) {
      entries_ = file_.declared_count(rows[0].at(2), kMostEdges, "entries", size_line_);
    } else {
      entries_ = symmetry_ == "general" ? size_ * size_ : size_ * (size_ + 1) / 2 - first_row(0) * size_;
    }
  }

  std::uint64_t read_coordinates() {
    std::atomic<std::uint64_t> found = 0;
    parse_in_parallel(file_, [&](const Chunk& chunk, EdgeSink& sink) {
      std::uint64_t count = 0;
      for (Rows rows(chunk, {' ', false}); rows.next();) {
        if (rows.line() <= size_line_) continue;
        const Fields fields = rows.fields();
        EdgeText edge{file_.numbered_node(fields[0], 1, size_, rows.line()),
                      file_.numbered_node(field_at(fields, 1), 1, size_, rows.line())};
        if (!pattern_) edge.weight = field_at(fields, 2);
        sink.add(edge, rows.line());
        ++count;
      }
      sink.flush();
      found += count;
    });
    return found;
  }

  // Arrays go by columns, and hold only the lower triangle where that is enough.
  std::uint64_t first_row(std::uint64_t column) const {
    return symmetry_ == "general" ? 0 : column + (symmetry_ == "symmetric" ? 0 : 1);
  }

  std::uint64_t read_array() {
    EdgeSink sink(file_);
    std::uint64_t found = 0;
    std::uint64_t column = 0;
    std::uint64_t row = first_row(0);
    for_each_row(file_.input, {' ', false}, [&](Fields fields, std::uint64_t line) {
      if (line <= size_line_) return;
      for (const std::string_view cell : fields) {
        if (found++ >= entries_) return;
        if (row != column && parse_number(cell) != 0.0) {
          sink.add_copy({std::to_string(row + 1), std::to_string(column + 1), cell}, line);
        }
        if (++row == size_) row = first_row(++column);
      }
    });
    sink.flush();
    return found;
  }

  FileReading& file_;
  bool coordinate_ = true;
  bool pattern_ = false;
  std::string symmetry_;
  std::uint64_t size_line_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t entries_ = 0;
};

}  // namespace

void read_matrix_market(FileReading& file) {
  MatrixMarketReader(file).read();
}

}  // namespace stratawalk::reading
