#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>

#include "host/io/text/byte_source.hpp"
#include "stratawalk/error.hpp"
#include "stratawalk/input.hpp"

namespace stratawalk::reading {

/// Bytes that may be read past the end of a chunk, so that scanning needs no bounds checks.
inline constexpr std::size_t kPadding = 64;

class LineError : public InputError {
 public:
  LineError(std::string_view file, std::uint64_t number, std::string_view message);
  std::uint64_t line;
};

/// Whole lines. Each ends in `\n`, perhaps after `\r`.
struct Chunk {
  std::string buffer;
  std::size_t size = 0;
  std::uint64_t first_line = 1;

  std::string_view text() const { return {buffer.data(), size}; }
};

/// A text file as UTF-8, a chunk at a time, so that memory does not grow with a file that is not UTF-16.
class TextInput {
 public:
  /// Refuses a file that is empty or is not text.
  explicit TextInput(const Input& input);

  /// The first lines, from which to tell how the file is laid out. `next` gives them too.
  const Chunk& head() const { return head_; }
  bool head_is_all() const { return head_is_all_; }
  bool next(Chunk& chunk);
  /// In place of `next`, for formats in which lines mean nothing. Empty at the end.
  std::string next_bytes();

  bool is_in_memory() const { return !source_; }
  bool was_utf16() const { return source_ && decoded_; }
  const std::string& path() const { return path_; }
  /// The file's name in lower case, less any `.gz`, ends in `extension`.
  bool has_extension(std::string_view extension) const;
  [[noreturn]] void fail(std::uint64_t line, std::string_view message) const;
  [[noreturn]] void fail(std::string_view message) const;

 private:
  void decode_utf16();
  /// Reads up to `count` more bytes to `buffer` at `size`; returns the new size.
  std::size_t append(std::string& buffer, std::size_t size, std::size_t count);
  void refuse_binary() const;

  std::string path_;
  std::optional<ByteSource> source_;
  std::optional<std::stringbuf> decoded_;  ///< All of a UTF-16 file or of a table in memory.
  bool ended_ = false;
  std::string pending_;
  std::uint64_t next_line_ = 1;
  Chunk head_;
  bool head_is_all_ = false;
};

/// Takes the first line off `text`, and returns it without its end.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line.ends_with('\r') ? line.substr(0, line.size() - 1) : line;
}

}  // namespace stratawalk::reading
