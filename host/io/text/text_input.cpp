#include "host/io/text/text_input.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <utility>

#include "host/core/words.hpp"

namespace stratawalk::reading {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t kChunkBytes = 1 << 17;
constexpr std::size_t kLargestHead = 1 << 23;
constexpr std::size_t kLongestLine = 1 << 26;

// Sums in bytes, which the compiler vectorises several times better than std::count.
std::size_t count_of(std::string_view text, char wanted) {
  constexpr std::size_t kBlock = 240;
  std::size_t total = 0;
  for (; text.size() >= kBlock; text.remove_prefix(kBlock)) {
    std::uint8_t count = 0;
    for (std::size_t i = 0; i < kBlock; ++i) count += text[i] == wanted ? 1 : 0;
    total += count;
  }
  return total + std::ranges::count(text, wanted);
}

// The length of the whole lines in `text`. A final `\r` may be half of a line end, so it waits.
std::size_t whole_lines(std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
  return text.rend() - std::find_if(text.rbegin(), text.rend(), is_line_end);
}

// Moves a cut back over a few lines, where it would fall in a quoted field that holds line ends.
std::size_t cut_outside_quotes(std::string_view text) {
  constexpr int kMostLinesInField = 200;
  if (text.find('"') == std::string_view::npos || count_of(text, '"') % 2 == 0) return text.size();
  std::size_t cut = text.size();
  for (int lines = 0; lines < kMostLinesInField && cut > 0; ++lines) {
    const std::size_t earlier = whole_lines(text.substr(0, cut - 1));
    if (earlier > 0 && count_of(text.substr(earlier, cut - earlier), '"') % 2 == 1) return earlier;
    cut = earlier;
  }
  return text.size();
}

// Ends the last line, turns each lone `\r` into `\n`, and blanks the byte-order marks that cat leaves.
void seal(Chunk& chunk) {
  char* const bytes = chunk.buffer.data();
  if (bytes[chunk.size - 1] != '\n') bytes[chunk.size++] = '\n';
  for (std::size_t at = 0; (at = chunk.text().find(kByteOrderMark, at)) != std::string_view::npos; ++at) {
    if (at == 0 || bytes[at - 1] == '\n') std::fill_n(bytes + at, kByteOrderMark.size(), ' ');
  }
  if (chunk.text().find('\r') == std::string_view::npos) return;
  for (std::size_t i = 0, last = chunk.size - 1; i < last; ++i) {
    const bool lone = (bytes[i] == '\r') & (bytes[i + 1] != '\n');
    bytes[i] = lone ? '\n' : bytes[i];
  }
}

}  // namespace

LineError::LineError(std::string_view file, std::uint64_t number, std::string_view message)
    : InputError(fmt::format("{}, line {}: {}", file, number, message)), line(number) {}

TextInput::TextInput(const Input& input) : path_(input.path) {
  if (input.text) {
    decoded_.emplace(*input.text);
  } else {
    source_.emplace(path_);
  }
  pending_.resize(append(pending_, 0, kByteOrderMark.size()));
  if (pending_ == kByteOrderMark) pending_.clear();
  if (pending_.starts_with("\xFF\xFE") || pending_.starts_with("\xFE\xFF")) decode_utf16();
  // However wide a table is, its head has a header and some rows.
  constexpr std::size_t kHeadLines = 1000, kLeastHeadLines = 3;
  for (std::size_t more = 1 << 16; !ended_; more = std::min(pending_.size(), kLargestHead)) {
    pending_.resize(append(pending_, pending_.size(), more));
    const std::size_t lines = std::max(count_of(pending_, '\n'), count_of(pending_, '\r'));
    if (lines >= (pending_.size() < kLargestHead ? kHeadLines : kLeastHeadLines)) break;
    if (pending_.size() - whole_lines(pending_) > kLongestLine) break;
  }
  if (trimmed(pending_).empty() && ended_) fail("the file is empty; check the step that wrote it");
  refuse_binary();

  head_is_all_ = ended_;
  head_.buffer = pending_ + std::string(1 + kPadding, '\0');
  head_.size = ended_ ? 0 : cut_outside_quotes({pending_.data(), whole_lines(pending_)});
  if (head_.size == 0) head_.size = pending_.size();
  seal(head_);
}

// What Excel's "Unicode text" and PowerShell's `>` write.
void TextInput::decode_utf16() {
  std::string bytes = std::exchange(pending_, {});
  while (!ended_) bytes.resize(append(bytes, bytes.size(), kLargestHead));
  std::string text(2 * bytes.size(), '\0');
  char *in = bytes.data(), *out = text.data();
  std::size_t in_left = bytes.size(), out_left = text.size();
  const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", "UTF-16"), iconv_close);
  iconv(converter.get(), &in, &in_left, &out, &out_left);
  if (in_left > 0) fail("the UTF-16 text is damaged; save the file as UTF-8");
  text.resize(text.size() - out_left);
  decoded_.emplace(std::move(text));
  ended_ = false;
}

void TextInput::refuse_binary() const {
  if (pending_.starts_with("PK\3\4") && !contains(pending_, "[Content_Types]") && !has_extension(".xlsx")) {
    fail("this is a zip archive; unzip it, and name the file inside");
  }
  if (pending_.starts_with("PK\3\4") || pending_.starts_with("\xD0\xCF\x11\xE0")) {
    fail("this is an Excel workbook; save the sheet as CSV or tab-separated text");
  }
  for (const std::string_view magic : {"BZh9"sv, "\xFD\x37zXZ"sv, "\x28\xB5\x2F\xFD"sv, "\x1F\x8B"sv}) {
    if (pending_.starts_with(magic)) fail("this is compressed, but not by gzip alone; decompress it first");
  }
  const std::size_t zero = pending_.find('\0');
  if (zero != std::string::npos) {
    fail(1 + count_of({pending_.data(), zero}, '\n'),
         "a NUL byte, so this is not plain text; unpack the file, or save it as UTF-8 text");
  }
}

std::size_t TextInput::append(std::string& buffer, std::size_t size, std::size_t count) {
  const std::size_t room = size + count + 1 + 2 * kPadding;
  if (buffer.size() < room) buffer.resize(room);
  if (ended_) return size;
  const std::size_t got = decoded_ ? decoded_->sgetn(&buffer[size], static_cast<std::streamsize>(count))
                                   : source_->read(&buffer[size], count);
  ended_ = got < count;
  return size + got;
}

bool TextInput::next(Chunk& chunk) {
  if (ended_ && pending_.empty()) return false;
  if (chunk.buffer.size() < pending_.size()) chunk.buffer.resize(pending_.size());
  std::size_t size = pending_.copy(chunk.buffer.data(), pending_.size());
  for (chunk.size = 0; chunk.size == 0;) {
    if (size > kLongestLine && whole_lines({chunk.buffer.data(), size}) == 0) {
      fail(next_line_, "the line is longer than the limit of 64 MiB; check that the file has line ends");
    }
    size = append(chunk.buffer, size, ended_ ? 0 : std::clamp(size, kChunkBytes, kLargestHead));
    if (size == 0) return false;
    const std::string_view text(chunk.buffer.data(), size);
    chunk.size = ended_ ? size : cut_outside_quotes(text.substr(0, whole_lines(text)));
  }
  pending_.assign(chunk.buffer, chunk.size, size - chunk.size);
  seal(chunk);
  chunk.first_line = next_line_;
  next_line_ += count_of(chunk.text(), '\n');
  return true;
}

std::string TextInput::next_bytes() {
  std::string bytes = std::exchange(pending_, {});
  bytes.resize(append(bytes, bytes.size(), kChunkBytes));
  return bytes;
}

bool TextInput::has_extension(std::string_view extension) const {
  const std::string name = lowered(path_);
  return std::string_view(name).substr(0, name.size() - (name.ends_with(".gz") ? 3 : 0)).ends_with(extension);
}

void TextInput::fail(std::uint64_t line, std::string_view message) const {
  throw LineError(display_name(path_), line, message);
}

void TextInput::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", display_name(path_), message));
}

}  // namespace stratawalk::reading
