#include <fmt/format.h>

#include "host/io/write/layout.hpp"
#include "kernels/common/parallel.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/run.hpp"

namespace stratawalk {
namespace {

/// A thread formats about so many lines at a time.
constexpr std::size_t kLinesInPiece = 1024;
constexpr std::size_t kPiecesAtOnce = 32;

const Layout& layout_of(Format format) {
  if (format == Format::gmt) return kGmt;
  if (format == Format::json) return kJson;
  if (format == Format::cx2) return kCx2;
  return format == Format::graphml ? kGraphml : kDelimited;
}

bool is_graph(Format format) {
  return format == Format::graphml || format == Format::cx2;
}

/// The row after the piece that starts at `first`.
std::size_t end_of_piece(const ResultTable& table, std::size_t first) {
  if (!table.has_sets()) return std::min(table.rows.rows(), first + kLinesInPiece);
  const auto& begins = table.first_member;
  return std::lower_bound(begins.begin(), begins.end() - 1, begins[first] + kLinesInPiece) - begins.begin();
}

}  // namespace

ShownTable::Columns columns_in(const Table& table, Format format) {
  ShownTable::Columns columns;
  for (const Column& column : table.columns) {
    if (column.is_in(format)) columns.push_back(&column);
  }
  return columns;
}

ShownTable::ShownTable(const ResultTable& whole, Format shown_in)
    : table(whole),
      format(shown_in),
      columns(columns_in(whole.rows, format)),
      member_columns(columns_in(whole.members, format)) {}

struct TableWriter::State {
  OutputFile& file;
  Format format;
  int threads;
  std::function<void(ResultTable&)> annotate;
  std::string ending = {};
  Written written = {};

  /// The batch itself, or its annotated copy.
  const ResultTable& annotated(const ResultTable& batch, std::optional<ResultTable>& copy) const {
    if (!annotate) return batch;
    annotate(copy.emplace(batch));
    return *copy;
  }

  void write_rows(const ShownTable& shown);
};

TableWriter::TableWriter(OutputFile& file, Format format, const ResultTable& first, const RunRecord& record,
                         int threads) {
  if ((format == Format::gmt && !first.has_sets()) || (is_graph(format) && first.network == nullptr))
    throw InputError(
        fmt::format("this result cannot be written as {}; use tsv, csv or json", name_of(format)));
  state_ = std::make_unique<State>(State{file, format, thread_count(threads), record.annotate});
  std::optional<ResultTable> copy;
  const ShownTable shown(state_->annotated(first, copy), format);
  state_->ending = layout_of(format).ending(shown);
  file.write(layout_of(format).heading(shown, record));
  state_->write_rows(shown);
}

TableWriter::~TableWriter() = default;

void TableWriter::add(const ResultTable& batch) {
  std::optional<ResultTable> copy;
  state_->write_rows(ShownTable(state_->annotated(batch, copy), state_->format));
}

void TableWriter::State::write_rows(const ShownTable& shown) {
  const ResultTable& batch = shown.table;
  const Layout& layout = layout_of(format);
  // A graph numbers its edges through the file, so its pieces go one after another.
  const std::size_t at_once = is_graph(format) ? 1 : kPiecesAtOnce;
  std::vector<std::string> pieces(at_once);
  for (std::size_t done = 0; done < batch.rows.rows();) {
    std::vector<std::size_t> bounds{done};
    while (bounds.size() <= at_once && bounds.back() < batch.rows.rows())
      bounds.push_back(end_of_piece(batch, bounds.back()));
    std::vector<Written> after(bounds.size() - 1);
    parallel_for(threads, after.size(), 1, [&](std::size_t piece, int) {
      std::string text = std::move(pieces[piece]);  // On this thread's stack, it shares no cache line.
      text.clear();
      Written before = written;
      before.rows += bounds[piece] - done;
      for (std::size_t row = bounds[piece]; row < bounds[piece + 1]; ++row, ++before.rows)
        layout.row(text, shown, row, before);
      pieces[piece] = std::move(text);
      after[piece] = before;
    });
    for (std::size_t piece = 0; piece < after.size(); ++piece) file.write(pieces[piece]);
    written = after.back();
    done = bounds.back();
  }
}

void TableWriter::finish() {
  state_->file.write(state_->ending);
}

void write_table(OutputFile& file, Format format, const ResultTable& table, const RunRecord& record,
                 int threads) {
  TableWriter(file, format, table, record, threads).finish();
}

}  // namespace stratawalk
